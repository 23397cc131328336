"""`cyflux compare`."""

from typing import Annotated

from typer import Option

from cyplugin import options
from cyplugin.cli import arguments as arg
from cyplugin.cli.job import run

_PANEL = "Comparison"

Top = Annotated[
    int,
    Option(
        help="How many highest and lowest edges to take from each condition, and the most that a "
        "view shows.",
        rich_help_panel=_PANEL,
    ),
]
Clusters = Annotated[int, Option(help="How many clusters to cut.", rich_help_panel=_PANEL)]
Contrast = Annotated[
    tuple[str, str] | None,
    Option(metavar="A B", help="Also show condition A minus B.", rich_help_panel=_PANEL),
]


def compare(
    network: arg.Network = None,
    data: arg.Data = None,
    column: arg.Column = None,
    key: arg.Key = None,
    sheet: arg.Sheet = None,
    id_map: arg.IdMap = None,
    collapse: arg.Collapse = "auto",
    scale: arg.Scale = None,
    control: arg.Control = None,
    top: Top = options.TOP,
    clusters: Clusters = 6,
    contrast: Contrast = None,
    gene_sets: arg.GeneSets = None,
    direction: arg.Direction = "auto",
    interaction: arg.Interaction = None,
    transcriptional: arg.Transcriptional = None,
    weight: arg.Weight = None,
    restart: arg.Restart = options.RESTART,
    out: arg.Out = None,
    figure: arg.Figure = "svg",
    width: arg.Width = "double",
    excel: arg.Excel = False,
    push: arg.Push = False,
    url: arg.Url = options.URL,
    as_json: arg.Json = False,
) -> None:
    """Cluster edges by how their flux changes across conditions, and draw the heatmap."""
    run("compare", locals())
