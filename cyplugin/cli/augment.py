"""`cyflux augment`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from cyplugin import options
from cyplugin.cli import arguments as arg
from cyplugin.cli.job import run

_ADD = "What to add"

Others = Annotated[
    list[Path] | None,
    Option("--with", metavar="FILE", help="Another network. Repeatable.", rich_help_panel=_ADD),
]
Go = Annotated[
    list[Path] | None,
    Option(
        metavar="FILE.gmt",
        help="GO terms. Genes that share specific ones are linked. Repeatable.",
        rich_help_panel=_ADD,
    ),
]
Pathways = Annotated[
    list[Path] | None,
    Option(
        metavar="FILE.gmt",
        help="Pathways. All genes of each one are linked. Repeatable.",
        rich_help_panel=_ADD,
    ),
]
Threshold = Annotated[
    float, Option(help="For GO terms. A lower one links fewer genes.", rich_help_panel=_ADD)
]
AllGenes = Annotated[
    bool,
    Option("--all-genes", help="Also link genes that no network has.", rich_help_panel=_ADD),
]
Gene = Annotated[
    str | None,
    Option(metavar="NAME", help="Show only this node's neighbours.", rich_help_panel="Output"),
]
# Not the usual folder, or the next command would replace the network that it reads.
Out = Annotated[
    Path, Option(metavar="FOLDER", help="Where to save the network.", rich_help_panel="Output")
]


def augment(
    network: arg.Network = None,
    others: Others = None,
    go: Go = None,
    pathways: Pathways = None,
    threshold: Threshold = 0.001,
    all_genes: AllGenes = False,
    direction: arg.Direction = "auto",
    interaction: arg.Interaction = None,
    transcriptional: arg.Transcriptional = None,
    gene: Gene = None,
    figure: arg.Figure = None,
    width: arg.Width = "double",
    excel: arg.Excel = False,
    out: Out = Path("cyflux-widened"),
    push: arg.Push = False,
    url: arg.Url = options.URL,
    as_json: arg.Json = False,
) -> None:
    """Widen a network with others, and with edges between genes of similar function."""
    run("augment", locals())
