"""`figure`: draw a saved result again, filtered."""

from pathlib import Path
from typing import Literal

from cyplugin.base.options import Option
from cyplugin.base.options.delivery import OF_FIGURES, OUTPUT_GROUP
from cyplugin.base.options.filters import FILTERS

RESULT = Option(
    "result",
    Path,
    None,
    "Result",
    "A result's folder. In Python, also a `Result`.",
    spelling="",
    metavar="RESULTS",
    required=True,
)
FILE = Option(
    "file",
    Path,
    "figure.pdf",
    "File",
    "Where to save the figure. Its name ends in .svg, .pdf or .png.",
    group=OUTPUT_GROUP,
    spelling="--out",
    metavar="FILE",
)
VIEW = Option(
    "view",
    str,
    None,
    "View",
    "Which view to draw, by the name of its .cx2 file. Default: the first.",
    metavar="NAME",
)
ChartName = Literal["regulators", "volcano", "ranking"]
CHART: Option[ChartName | None] = Option(
    "chart",
    ChartName,
    None,
    "Chart",
    "Draw a chart in place of a view: the ranked regulators, the measurements, or the ranking of "
    "pathways. It takes a condition, a title and a width.",
)
OVERWRITE = Option(
    "overwrite",
    bool,
    False,
    "Overwrite",
    "Replace a file of that name. Without this, the new one gets a number.",
    group=OUTPUT_GROUP,
)
OPTIONS = (RESULT, FILE, VIEW, CHART, *FILTERS, *OF_FIGURES, OVERWRITE)
