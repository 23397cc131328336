"""The options that say what becomes of a result."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypedDict

from cyplugin.base.options import Option

Format = Literal["svg", "pdf", "png"]
Width = Literal["single", "double", "readable"]
Stripes = Literal["auto", "sites", "conditions", "none"]

COLUMN_MM = {"single": 85, "double": 180}
LOCAL_CYTOSCAPE = "http://127.0.0.1:1234/v1"
JUPYTER_BRIDGE = "jupyter-bridge"
ALL, NONE = "all", "none"
USUAL_FOLDER = "cyflux-results"
OUTPUT_GROUP = "Output"

SHOW = Option(
    "show",
    str,
    None,
    "Condition",
    "The condition that colours the views. Default: the first, but the one in which most changed "
    "if it is a time course or nothing changed in the first.",
    group=OUTPUT_GROUP,
    metavar="CONDITION",
)
KEEP_LAYOUT: Option[bool | None] = Option(
    "keep_layout",
    bool,
    None,
    "Paint the network's own drawing",
    "Whether the first view is the network's own drawing. Default: if it has one that can be read.",
    group=OUTPUT_GROUP,
)
FOLDER = Option(
    "folder",
    Path,
    None,
    "Folder",
    "Where to save the results, in place of any earlier result there. Without it, "
    "the command line makes a new folder.",
    group=OUTPUT_GROUP,
    spelling="--out",
    metavar="FOLDER",
)
FIGURE = Option(
    "figure",
    Format,
    None,
    "Figure",
    "Draw figures for a paper, in this format.",
    group=OUTPUT_GROUP,
)
WIDTH: Option[Width] = Option(
    "width",
    Width,
    "double",
    "Width",
    "The figures' journal columns: 85 or 180 mm. readable is wider where labels of 6 points need "
    "that.",
    group=OUTPUT_GROUP,
)
TITLE = Option(
    "title",
    str,
    None,
    "Title",
    "The figures' title. Default: the name of the experiment.",
    group=OUTPUT_GROUP,
    metavar="TEXT",
)
PANELS = Option(
    "panels",
    list[str],
    None,
    "Conditions in the figure",
    f"Give this condition a panel in the figures, or {ALL} of them. Default: the shown one, "
    "or up to six if their labels stay readable.",
    group=OUTPUT_GROUP,
    spelling="--panel",
    metavar="CONDITION",
)
STRIPES: Option[Stripes] = Option(
    "stripes",
    Stripes,
    "auto",
    "Stripes",
    "What a node has a stripe for. auto: the time points of a short course, or else its sites.",
    group=OUTPUT_GROUP,
)
ZOOM = Option(
    "zoom",
    list[str],
    None,
    "Enlarge around",
    f"In the figure of a painted drawing, enlarge the part around this gene, or {NONE}. Default: "
    "the part that responded, if the whole has labels under 6 points.",
    group=OUTPUT_GROUP,
    metavar="GENE",
)
PLAIN_LINES = Option(
    "plain_lines",
    bool,
    False,
    "Plain lines",
    "Draw the figures' lines in grey, without the colours of flux.",
    group=OUTPUT_GROUP,
)
EXCEL = Option(
    "excel", bool, False, "Workbook", "Save the tables as a workbook too.", group=OUTPUT_GROUP
)
PUSH = Option(
    "push",
    bool,
    False,
    "Open the result in Cytoscape too",
    "Open a file's results in Cytoscape too.",
    group=OUTPUT_GROUP,
)
URL = Option(
    "url",
    str,
    None,
    "Cytoscape's address",
    f"Where Cytoscape is. Default: {LOCAL_CYTOSCAPE}, or where the network came from.",
    group=OUTPUT_GROUP,
    metavar="ADDRESS",
)
JSON = Option(
    "as_json",
    bool,
    False,
    "JSON",
    "Print the summary as JSON.",
    group=OUTPUT_GROUP,
    spelling="--json",
)
VERBOSE = Option(
    "verbose",
    bool,
    False,
    "Verbose",
    "Print how the inputs were read and what each step did, before the findings.",
    group=OUTPUT_GROUP,
)
PORT = Option(
    "port",
    int,
    8765,
    "Port",
    "Where the panel listens, on this computer.",
    at_least=1,
    at_most=65535,
)

OF_FIGURES = (WIDTH, TITLE, PANELS, STRIPES, ZOOM, PLAIN_LINES)
OUTPUTS = (FIGURE, *OF_FIGURES, EXCEL)


class Outputs(TypedDict, total=False):
    """What to add to a result folder."""

    figure: Format | None
    width: Width
    title: str | None
    panels: str | Sequence[str] | None
    stripes: Stripes
    zoom: str | Sequence[str] | None
    plain_lines: bool
    excel: bool
