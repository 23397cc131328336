"""What the command line prints. The user's text is never read as markup or control codes."""

import json
import shutil
import sys
import textwrap
import time
from collections.abc import Iterator
from contextlib import contextmanager

from cyplugin.options import Progress

_QUIET_SECONDS = 2.0


def print_lines(lines: list[tuple[str, str]]) -> None:
    """Print headings and sentences in two columns."""
    width = min(shutil.get_terminal_size().columns, 110) if sys.stdout.isatty() else sys.maxsize
    for heading, sentence in lines:
        indents = {"initial_indent": f"{heading:<10}", "subsequent_indent": " " * 10}
        print(textwrap.TextWrapper(width, break_on_hyphens=False, **indents).fill(_plain(sentence)))  # type: ignore[arg-type]


def print_json(data: object) -> None:
    """Print data for a program."""
    print(json.dumps(data, indent=2))


def print_error(message: object) -> None:
    """Print a problem, as one paragraph."""
    print(f"Error: {_plain(str(message))}", file=sys.stderr)


@contextmanager
def progress() -> Iterator[Progress]:
    """Show a bar in a terminal. Elsewhere, name each stage once the work proves long."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, SpinnerColumn, TextColumn, TimeElapsedColumn
        from rich.progress import Progress as Bar

        columns = (
            SpinnerColumn(),
            TextColumn("{task.description}"),
            BarColumn(),
            TimeElapsedColumn(),
        )
        with Bar(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(
                "Starting", total=1.001
            )  # never "finished", which stops the spinner
            yield lambda stage, done: bar.update(task, description=stage, completed=done)
        return
    start, named = time.monotonic(), set[str]()

    def name_stage(stage: str, done: float) -> None:
        if stage not in named and time.monotonic() - start > _QUIET_SECONDS:
            named.add(stage)
            print(f"{stage}...", file=sys.stderr, flush=True)

    yield name_stage


def _plain(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
