"""What a user does in the panel, and sees there."""

import re
import time
from pathlib import Path

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def eventually(check):
    deadline = time.monotonic() + 30
    while not check():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def drop(page, role, path):
    page.set_input_files(f"#{role}-file input", path)
    expect(page.locator(f"#{role}-file .held")).to_contain_text(Path(path).stem)


def choose(page, control, option):
    page.click(control)
    page.get_by_role("option", name=option, exact=True).click()
    page.keyboard.press("Escape")


def slide(page, control, key, handle=0):
    page.locator(f"#{control} [role=slider]").nth(handle).press(key)


def run(page):
    expect(page.locator("#preview")).to_contain_text("Matched")
    page.click("#run")
    expect(page.locator("#count")).to_contain_text("edge")


def shows(page, count):
    expect(page.locator("#count")).to_have_text(re.compile(f"^{count} of"))
    assert page.evaluate("cy.edges().length") == count


def click_edge(page, source, target):
    page.evaluate(
        "([a, b]) => { cy.edges().filter(e => e.source().data('label') === a"
        " && e.target().data('label') === b).emit('tap') }",
        [source, target],
    )
