"""What the command line prints. The user's text is never read as markup or control codes."""

import json
import shutil
import sys
import textwrap
import time
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from cyplugin.base.arrows import with_drawn_arrows
from cyplugin.base.errors import FigureWarning
from cyplugin.base.options import Command, Download, Mention, Progress
from cyplugin.base.wording import Line, worded

_QUIET_SECONDS = 2.0


def name_of(mention: Mention) -> str:
    """Name an option or a command as it is typed."""
    if isinstance(mention, Command):
        return f"`cyflux {mention.name}`"
    if isinstance(mention, Download):
        return f"`cyflux get {mention.name}`"
    flag = mention.flag or str(mention.metavar)
    if isinstance(mention.value, bool):
        return flag if mention.value else str(mention.negation)
    value = f'"{mention.value}"' if " " in str(mention.value) else mention.value
    return flag if mention.value is None else f"{flag} {value}"


def print_lines(lines: list[Line]) -> None:
    """Print headings and sentences in two columns. A person gets the arrows of the report."""
    if sys.stdout.isatty() and sys.stdout.encoding.lower().startswith("utf"):
        lines = [(heading, with_drawn_arrows(worded(its, name_of))) for heading, its in lines]
    width = min(shutil.get_terminal_size().columns, 110) if sys.stdout.isatty() else sys.maxsize
    for heading, sentence in lines:
        wrapper = textwrap.TextWrapper(
            width, f"{heading:<10}", " " * 10, break_long_words=False, break_on_hyphens=False
        )  # which would cut an address or a path
        print(wrapper.fill(_plain(worded(sentence, name_of))))


def print_json(data: object) -> None:
    """Print data for a program."""
    print(json.dumps(data, indent=2))


def print_error(message: str, heading: str = "Error") -> None:
    """Print a problem, as one paragraph."""
    print(f"{heading}: {_plain(worded(message, name_of))}", file=sys.stderr)


def is_interactive() -> bool:
    """Return True if a person is there to see a question and to answer it."""
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


def confirm(question: str) -> bool:
    """Ask a question on standard error. Only a typed yes counts as one."""
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


@contextmanager
def notes_at_the_end() -> Iterator[None]:
    """Keep warnings until all else is printed, and word CyFlux's own as notes."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", FigureWarning)
            yield
    finally:
        sys.stdout.flush()
        for one in caught:
            if isinstance(one.message, FigureWarning):
                print(f"Note: {_plain(worded(one.message.args[0], name_of))}", file=sys.stderr)
            else:
                warnings.showwarning(one.message, one.category, one.filename, one.lineno)


def progress() -> AbstractContextManager[Progress]:
    """Show a bar in a terminal. Elsewhere, name each stage once the work proves long."""
    return _bar() if sys.stderr.isatty() else nullcontext(_stage_names())


@contextmanager
def _bar() -> Iterator[Progress]:
    from rich import progress as rich
    from rich.console import Console

    stage = rich.TextColumn("{task.description}")
    columns = rich.SpinnerColumn(), stage, rich.BarColumn(), rich.TimeElapsedColumn()
    with rich.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1.001)  # never "finished", which stops the spinner
        yield lambda stage, done: bar.update(task, description=stage, completed=done)


def _stage_names() -> Progress:
    start, named = time.monotonic(), set[str]()

    def name_stage(stage: str, done: float) -> None:
        if stage not in named and time.monotonic() - start > _QUIET_SECONDS:
            named.add(stage)
            print(f"{stage}...", file=sys.stderr, flush=True)

    return name_stage


def _plain(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
