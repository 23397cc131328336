"""What a user does in the panel, and sees there."""

import time
import zipfile
from contextlib import suppress
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect
from requests import HTTPError

from cyplugin.server.runs.uploads import add_files

expect.set_options(timeout=60_000)


def eventually(check):
    """Wait for `check` to hold. Cytoscape answers 404 for a network that it is still adding."""
    deadline = time.monotonic() + 60
    while True:
        with suppress(HTTPError):
            if check():
                return
        assert time.monotonic() < deadline
        time.sleep(0.05)


def set_up(bench, question, *paths, **choices):
    """Fill in the form, with no page."""
    run = bench.runs.new()
    add_files(run, {Path(path).name: Path(path).read_bytes() for path in paths})
    with run.editing() as setup:
        setup.question, setup.choices = question, choices
    return run


def finish(bench, run):
    bench.start(run)
    eventually(lambda: bench.job(run).state != "processing")
    assert bench.job(run).message == "Done"
    return run


def pick(page, button, *paths):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).press("Enter")
    chooser.value.set_files(paths)


def choose(page, control, *options):
    page.get_by_role("button", name=control, exact=True).click()
    for option in options:
        page.get_by_role("option", name=option, exact=True).click()
    page.keyboard.press("Escape")


def in_menu(page, menu, entry):
    page.locator("summary", has_text=menu).click()
    page.get_by_role("button", name=entry).click()


def viewer(page):
    """Return the viewer's frame, once it has drawn, on the tab of its picture."""
    expect(page.frame_locator("#viewer").locator("#caption")).to_contain_text("edge")
    page.frame_locator("#viewer").locator("#picture-tab").click()
    return page.frames[-1]


def table_in(archive, name):
    with zipfile.ZipFile(archive) as files:
        return pd.read_table(files.open(name))
