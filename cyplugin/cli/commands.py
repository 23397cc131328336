"""Every `cyflux` command: the analyses, `get`, and those that work with Cytoscape."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import cyplugin
from cyplugin import example
from cyplugin.analyses import ANALYSES
from cyplugin.analyses.figure import OPTIONS as OF_A_FIGURE
from cyplugin.analyses.rerun import ALLOW_CHANGED, RECORD
from cyplugin.base.options import Command, Option, Progress
from cyplugin.base.options.delivery import (
    EXCEL,
    FIGURE,
    FOLDER,
    JSON,
    OF_FIGURES,
    OUTPUTS,
    PORT,
    PUSH,
    URL,
    USUAL_FOLDER,
    VERBOSE,
    Format,
    Outputs,
)
from cyplugin.base.options.filters import FILTERS
from cyplugin.base.options.networks import NETWORK
from cyplugin.base.wording import Line
from cyplugin.cli import terminal
from cyplugin.cli.delivery import Delivery, require_cytoscape
from cyplugin.cli.typer_app import Subcommand, subcommand
from cyplugin.resources import GET


@subcommand(FOLDER, FIGURE.defaulting_to("svg"), URL, JSON)
def demo(folder: Path | None, figure: Format, url: str | None, as_json: bool) -> None:
    """Reduce a bundled pathway with invented values, draw it, and open it in Cytoscape."""
    from cyplugin.bridge.client import Cytoscape

    try:
        running = bool(Cytoscape(url))
    except cyplugin.CytoscapeError:
        running = False
    saved = Delivery(folder, Path("cyflux-demo"), running, url, as_json, {"figure": figure}).run(
        lambda progress: cyplugin.reduce(example.PATHWAY, example.VALUES, progress=progress)
    )
    if saved and not running and not as_json:
        picture = saved / f"network.{figure}"
        advice = f"Open {picture}, or start Cytoscape 3.10.2 or later and run this again"
        terminal.print_lines([("Next", advice)])


def _analyse(
    analysis: Command,
    *,
    folder: Path | None,
    push: bool,
    url: str | None,
    as_json: bool,
    verbose: bool,
    **given: Any,
) -> None:
    """Run an analysis on a file or on Cytoscape's network, and deliver the result."""
    outputs = cast("Outputs", {option.name: given.pop(option.name) for option in OUTPUTS})
    pulls = NETWORK.name in given and given[NETWORK.name] is None
    if pulls:
        require_cytoscape(url)

    def compute(progress: Progress) -> "cyplugin.Result":
        pulled = {NETWORK.name: cyplugin.pull(url)} if pulls else {}
        result: cyplugin.Result = analysis.load()(**given | pulled, progress=progress)
        return result

    wants_files = outputs["figure"] or outputs["excel"] or not pulls
    unnamed = analysis.folder or (Path(USUAL_FOLDER) if wants_files else None)
    Delivery(folder, unnamed, push or pulls, url, as_json, outputs, verbose).run(compute)


def analysis_command(analysis: Command) -> Subcommand:
    """Make the command of an analysis: its own options, and those for saving and pushing."""
    figure = FIGURE.defaulting_to(analysis.figure)
    options = (*analysis.options, FOLDER, figure, *OF_FIGURES, EXCEL, PUSH, URL, VERBOSE, JSON)
    return Subcommand(analysis.name, analysis.help, options, partial(_analyse, analysis))


@subcommand(*OF_A_FIGURE)
def figure(**given: Any) -> None:
    """Draw a saved result for a paper, with any of the filters of `filter`."""
    terminal.print_lines([("Saved", str(cyplugin.figure(**given)))])


@subcommand(RECORD, ALLOW_CHANGED, FOLDER, PUSH, URL, JSON)
def rerun(
    record: Path,
    allow_changed: bool,
    folder: Path | None,
    push: bool,
    url: str | None,
    as_json: bool,
) -> None:
    """Repeat a saved run into its folder's name with -rerun, and fail if its tables differ."""
    from cyplugin.outputs.folder.reading import read_outputs
    from cyplugin.outputs.folder.writing import folder_of

    unnamed = Path(f"{folder_of(record).resolve().name}-rerun")
    Delivery(folder, unnamed, push, url, as_json, read_outputs(folder_of(record))).run(
        lambda progress: cyplugin.rerun(record, allow_changed=allow_changed, progress=progress)
    )


if TYPE_CHECKING:
    from cyplugin.resources.get import Status


def _get(names: list[str] | None, update: bool, remove: bool, as_json: bool) -> None:
    """Print what was done or, if nothing was asked, what there is."""
    with terminal.progress() as progress:
        statuses = cyplugin.get(names, update=update, remove=remove, progress=progress)
    if as_json:
        terminal.print_json(list(map(asdict, statuses)))
    elif names or update:
        terminal.print_lines(_outcome(statuses, update))
    else:
        print(_catalogue(statuses))


get = Subcommand(GET.name, GET.help, (*GET.options, JSON), _get)


def _catalogue(statuses: list["Status"]) -> str:
    """Format the table of all resources, with the date and size of those in the cache."""
    from cyplugin.resources import cache
    from cyplugin.resources.catalogue import GROUPS

    rows = [("Name", "Fetched", "Size", "")]
    for status in statuses:
        held = (status.version.date, _size(status)) if status.version else ("no", "")
        rows.append((status.name, *held, status.about))
    rows += [(name, "", "", f"Short for {', '.join(g.members)}") for name, g in GROUPS.items()]
    rows.append(("WP707, a UUID", "", "", "Any pathway of WikiPathways, or network of NDEx"))
    width = max(len(row[0]) for row in rows)
    lines = (f"{name:<{width}}  {day:<10}  {size:>8}  {about}" for name, day, size, about in rows)
    return "\n".join([*map(str.rstrip, lines), "", f"They are kept in {cache.root()}"])


def _outcome(statuses: list["Status"], update: bool) -> list[Line]:
    """Describe what happened to each resource, with the licence of any that is new."""
    lines = []
    for status in statuses:
        if (version := status.version) is None:
            lines.append(("Removed" if status.changed else "Not here", status.name))
        elif status.changed:
            lines.append(("Fetched", f"{status.name}: {version.title}, {_size(status)}"))
            lines.append(("", f"Licence: {version.licence}. Cite {version.citation}"))
        else:
            heading = "Unchanged" if update else "Have"
            lines.append((heading, f"{status.name}, fetched {version.date}"))
    return lines or [("Note", "Nothing has been fetched yet")]


def _size(status: "Status") -> str:
    return f"{max(status.bytes / 1e6, 0.1):.1f} MB"


RESULTS = Option(
    "results", Path, None, "Result", "A result folder to show.", spelling="", metavar="RESULTS"
)
OPEN = Option("open_panel", bool, True, "Open", "Open the panel.", spelling="--open")
SHORTCUT = Option(
    "shortcut", bool, False, "Launcher", "Put a launcher for the panel on the desktop, and stop."
)


@subcommand(URL, JSON)
def doctor(url: str | None, as_json: bool) -> None:
    """Check the connection to Cytoscape, and describe its current network."""
    from cyplugin.bridge.client import Cytoscape

    cytoscape = Cytoscape(url)
    if not as_json:
        terminal.print_lines([("Cytoscape", f"{cytoscape.version} answers at {cytoscape.url}")])
    cytoscape.require_network()

    from cyplugin.bridge.doctor import examine

    diagnosis = examine(cytoscape)
    if as_json:
        terminal.print_json(asdict(diagnosis))
    else:
        terminal.print_lines(diagnosis.lines())


@subcommand(*FILTERS, URL)
def filter(url: str | None, **wanted: Any) -> None:
    """Change what the result that is open in Cytoscape shows. With no options, reset it."""
    require_cytoscape(url)
    terminal.print_lines([("Showing", str(cyplugin.filter(url, **wanted)))])


@subcommand(URL, JSON)
def clean(url: str | None, as_json: bool) -> None:
    """Remove from Cytoscape the CyFlux results that you have not changed, with their styles."""
    cleaned = cyplugin.clean(url)
    if as_json:
        terminal.print_json(asdict(cleaned))
    else:
        terminal.print_lines(cleaned.lines())


@subcommand(RESULTS, PORT, OPEN, SHORTCUT, URL)
def serve(
    results: Path | None, port: int, open_panel: bool, shortcut: bool, url: str | None
) -> None:
    """Start the panel, and add CyFlux to Cytoscape's Apps menu. Stop it with Ctrl-C."""
    from cyplugin.server import Server, show_running
    from cyplugin.server.shortcut import make_shortcut

    PORT.check(port)
    if shortcut:
        launcher = make_shortcut([PORT.flag, str(port), *([URL.flag, url] if url else [])])
        terminal.print_lines([("Launcher", f"Double-click {launcher} to start the panel")])
        return
    if lines := show_running(port, results, open_panel=open_panel):
        terminal.print_lines(lines)
        return
    with Server(port, url, results) as server:
        terminal.print_lines(
            [("Panel", server.first_page), *server.announce(open_panel=open_panel)]
        )
        print("Leave this window open. Press Ctrl-C to stop.", flush=True)
        server.wait()


COMMANDS = (
    demo,
    *map(analysis_command, ANALYSES.values()),
    figure,
    rerun,
    get,
    doctor,
    filter,
    clean,
    serve,
)
"""In the order of `--help`."""
