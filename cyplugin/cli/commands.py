"""The commands."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import cyplugin
from cyplugin import options
from cyplugin.cli import arguments as arg
from cyplugin.cli import terminal
from cyplugin.cli.augment import augment
from cyplugin.cli.compare import compare
from cyplugin.cli.job import Job, ready, run
from cyplugin.cli.validate import validate
from cyplugin.writers.folder import folder_of

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"cyflux {version('cyflux')}")
        raise typer.Exit


@app.callback()
def cyflux(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Reduce a network to what you measured, and score its edges by your data."""


@app.command()
def demo(
    out: Annotated[Path, typer.Option(help="Where to save the results.")] = Path("cyflux-demo"),
    figure: arg.Figure = "svg",
    url: arg.Url = options.URL,
    as_json: arg.Json = False,
) -> None:
    """Reduce a bundled pathway with invented values, draw it, and open it in Cytoscape."""
    from cyplugin.bridge.client import Cytoscape

    try:
        running = bool(Cytoscape(url))
    except cyplugin.CytoscapeError:
        running = False
    example = Path(cyplugin.__file__).with_name("example")
    Job(example / "growth_and_damage.sif", out, running, url, as_json, figure=figure).run(
        lambda network, progress: cyplugin.reduce(
            network, example / "invented_values.csv", progress=progress
        )
    )
    if not running and not as_json:
        picture = out / f"network.{figure}"
        advice = f"Open {picture}, or start Cytoscape 3.10.2 or later and run this again"
        terminal.print_lines([("Next", advice)])


@app.command()
def reduce(
    network: arg.Network = None,
    data: arg.Data = None,
    column: arg.Column = None,
    key: arg.Key = None,
    sheet: arg.Sheet = None,
    id_map: arg.IdMap = None,
    collapse: arg.Collapse = "auto",
    scale: arg.Scale = None,
    control: arg.Control = None,
    measured: arg.Measured = None,
    selected: arg.Selected = False,
    direction: arg.Direction = "auto",
    interaction: arg.Interaction = None,
    weight: arg.Weight = None,
    method: arg.Method = "passage",
    gamma: arg.Gamma = options.GAMMA,
    restart: arg.Restart = options.RESTART,
    permutations: arg.Permutations = 0,
    seed: arg.Seed = 0,
    show: arg.Show = None,
    out: arg.Out = None,
    figure: arg.Figure = None,
    width: arg.Width = "double",
    excel: arg.Excel = False,
    push: arg.Push = False,
    url: arg.Url = options.URL,
    as_json: arg.Json = False,
) -> None:
    """Make the network of your measured nodes, styled by flux when there are values."""
    run("reduce", locals())


@app.command()
def flux(
    network: arg.Network = None,
    data: arg.Data = None,
    column: arg.Column = None,
    key: arg.Key = None,
    sheet: arg.Sheet = None,
    id_map: arg.IdMap = None,
    collapse: arg.Collapse = "auto",
    scale: arg.Scale = None,
    control: arg.Control = None,
    direction: arg.Direction = "auto",
    interaction: arg.Interaction = None,
    transcriptional: arg.Transcriptional = None,
    weight: arg.Weight = None,
    restart: arg.Restart = options.RESTART,
    permutations: arg.Permutations = 0,
    seed: arg.Seed = 0,
    gene_sets: arg.GeneSets = None,
    top: arg.Top = options.TOP,
    show: arg.Show = None,
    keep_layout: arg.KeepLayout = False,
    out: arg.Out = None,
    figure: arg.Figure = None,
    width: arg.Width = "double",
    excel: arg.Excel = False,
    push: arg.Push = False,
    url: arg.Url = options.URL,
    as_json: arg.Json = False,
) -> None:
    """Score every edge of the network, and show the highest and the lowest."""
    run("flux", locals())


for command in (compare, validate, augment):
    app.command()(command)


@app.command()
def rerun(
    record: Annotated[Path, typer.Argument(help="A result's run.json, or its folder.")],
    allow_changed: Annotated[
        bool, typer.Option("--allow-changed", help="Go on even if an input file has changed.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(help="Where to save. Default: the folder's name with -rerun.")
    ] = None,
    push: arg.Push = False,
    url: arg.Url = options.URL,
    as_json: arg.Json = False,
) -> None:
    """Repeat a saved run, and say whether its tables come out the same."""
    from cyplugin.readers.results import read_outputs

    folder = folder_of(record).resolve()
    out = out or Path(f"{folder.name}-rerun")
    Job(None, out, push, url, as_json, **read_outputs(folder_of(record))).deliver(
        lambda progress: cyplugin.rerun(record, allow_changed=allow_changed, progress=progress)
    )


@app.command()
def doctor(url: arg.Url = options.URL, as_json: arg.Json = False) -> None:
    """Check the connection to Cytoscape, and describe its current network."""
    from cyplugin.bridge.client import Cytoscape

    cytoscape = Cytoscape(url)
    if not as_json:
        terminal.print_lines([("Cytoscape", f"{cytoscape.version} answers at {cytoscape.url}")])
    cytoscape.require_network()

    from cyplugin.bridge.doctor import examine

    report = examine(cytoscape)
    if as_json:
        terminal.print_json(asdict(report))
    else:
        terminal.print_lines(report.lines())


@app.command("filter")
def filter_view(
    rank: Annotated[float | None, typer.Option(help="Show edges up to this rank.")] = None,
    top: Annotated[int | None, typer.Option(help="Keep this many of the highest.")] = None,
    bottom: Annotated[int | None, typer.Option(help="Keep this many of the lowest.")] = None,
    min_flux: Annotated[float | None, typer.Option(help="Relative to the median.")] = None,
    max_flux: Annotated[float | None, typer.Option(help="Relative to the median.")] = None,
    max_fdr: Annotated[float | None, typer.Option(help="After --permutations.")] = None,
    direct: Annotated[
        options.Direct, typer.Option(help="Add all direct edges, or show only those.")
    ] = "by-rank",
    types: Annotated[
        list[str] | None,
        typer.Option("--type", metavar="TYPE", help="An interaction type. Repeatable."),
    ] = None,
    gene: Annotated[str | None, typer.Option(help="Show this node's neighbourhood.")] = None,
    hide_lonely: Annotated[
        bool, typer.Option("--hide-lonely", help="Hide nodes left without edges.")
    ] = False,
    condition: Annotated[str | None, typer.Option(help="Recolour by this condition.")] = None,
    url: arg.Url = options.URL,
) -> None:
    """Change what the result that is open in Cytoscape shows. With no options, reset it."""
    cytoscape = ready(url)
    shown = cyplugin.filter(
        cytoscape,
        rank=rank,
        top=top,
        bottom=bottom,
        min_flux=min_flux,
        max_flux=max_flux,
        max_fdr=max_fdr,
        direct=direct,
        types=types or (),
        gene=gene,
        hide_lonely=hide_lonely,
        condition=condition,
    )
    terminal.print_lines([("Showing", str(shown))])


@app.command()
def serve(
    results: Annotated[Path | None, typer.Argument(help="A result folder to show.")] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="On this computer.")] = options.PORT,
    open_panel: Annotated[bool, typer.Option("--open/--no-open", help="Open the panel.")] = True,
    url: arg.Url = options.URL,
) -> None:
    """Start the panel, and add CyFlux to Cytoscape's Apps menu. Stop it with Ctrl-C."""
    from cyplugin.server import Server

    with Server(port, url, results) as server:
        terminal.print_lines([("Panel", server.address), *server.announce(open_panel=open_panel)])
        print("Leave this window open. Press Ctrl-C to stop.", flush=True)
        server.wait()
