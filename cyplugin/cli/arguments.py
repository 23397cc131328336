"""The command line's arguments, each declared once."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cyplugin import options

_VALUES, _NODES, _EDGES, _METHOD, _OUTPUT = "Values", "Measured nodes", "Edges", "Method", "Output"

Network = Annotated[
    Path | None,
    Argument(help="A network or pathway file. Leave out to use Cytoscape's current network."),
]
Data = Annotated[
    Path | None, Option(metavar="TABLE", help="Your measurements.", rich_help_panel=_VALUES)
]
Key = Annotated[
    str | None,
    Option(metavar="COLUMN", help="The table's identifier column.", rich_help_panel=_VALUES),
]
Column = Annotated[
    list[str] | None,
    Option(
        metavar="NAME",
        help="A condition: a column of the table or, with no table, of the nodes. Repeatable.",
        rich_help_panel=_VALUES,
    ),
]
Scale = Annotated[
    options.Scale | None,
    Option(case_sensitive=False, help="What the numbers are.", rich_help_panel=_VALUES),
]
Control = Annotated[
    str | None,
    Option(metavar="COLUMN", help="A column to compare the others with.", rich_help_panel=_VALUES),
]
Sheet = Annotated[
    str | None, Option(metavar="NAME", help="The workbook's sheet.", rich_help_panel=_VALUES)
]
IdMap = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="A table of aliases or antibodies that translates identifiers.",
        rich_help_panel=_VALUES,
    ),
]
Collapse = Annotated[
    options.Collapse,
    Option(
        case_sensitive=False,
        help="Which of a node's antibodies or sites to use. auto takes the total protein, else "
        "the site that changes most.",
        rich_help_panel=_VALUES,
    ),
]
Measured = Annotated[
    Path | None,
    Option(
        metavar="LIST",
        help="A file that names the measured nodes. Default: the nodes with a value.",
        rich_help_panel=_NODES,
    ),
]
Selected = Annotated[
    bool, Option("--selected", help="Use the nodes selected in Cytoscape.", rich_help_panel=_NODES)
]
Direction = Annotated[
    options.Direction,
    Option(case_sensitive=False, help="auto reads types and headers.", rich_help_panel=_EDGES),
]
Transcriptional = Annotated[
    bool | None,
    Option(
        help="Whether directed edges lead from a transcription factor to its target. "
        "Default: by their type.",
        rich_help_panel=_EDGES,
    ),
]
Interaction = Annotated[
    list[str] | None,
    Option(
        metavar="TYPE=HOW",
        help="How to read one type: directed, undirected, activates, inhibits, unsigned, "
        "transcriptional or not-transcriptional. Repeatable.",
        rich_help_panel=_EDGES,
    ),
]
Weight = Annotated[
    str | None, Option(metavar="COLUMN", help="An edge column of weights.", rich_help_panel=_EDGES)
]
Method = Annotated[
    options.Method,
    Option(case_sensitive=False, help="The others are for comparison.", rich_help_panel=_METHOD),
]
Gamma = Annotated[
    float, Option(help="The chance that a measured node holds the walker.", rich_help_panel=_METHOD)
]
Restart = Annotated[
    float, Option(help="The chance that the flux walk restarts.", rich_help_panel=_METHOD)
]
Top = Annotated[
    int, Option(help="How many highest and lowest edges to show.", rich_help_panel=_OUTPUT)
]
KeepLayout = Annotated[
    bool,
    Option(
        "--keep-layout", help="Also paint a copy of the network's drawing.", rich_help_panel=_OUTPUT
    ),
]
Show = Annotated[
    str | None,
    Option(
        metavar="CONDITION",
        help="The condition that colours the views. Default: the first.",
        rich_help_panel=_OUTPUT,
    ),
]
Out = Annotated[
    Path | None,
    Option(
        metavar="FOLDER",
        help=f"Where to save the results. Default for a network file: {options.OUT}.",
        rich_help_panel=_OUTPUT,
    ),
]
Push = Annotated[
    bool, Option("--push", help="Open a file's results in Cytoscape too.", rich_help_panel=_OUTPUT)
]
Url = Annotated[str, Option(metavar="ADDRESS", help="Where Cytoscape is.", rich_help_panel=_OUTPUT)]
Json = Annotated[bool, Option("--json", help="Print the summary as JSON.", rich_help_panel=_OUTPUT)]
Permutations = Annotated[
    int,
    Option(
        metavar="N",
        help="Shuffle the values N times, for a p-value and FDR on each edge.",
        rich_help_panel=_METHOD,
    ),
]
Seed = Annotated[int, Option(help="Makes the shuffles repeatable.", rich_help_panel=_METHOD)]
Figure = Annotated[
    options.Format | None,
    Option(case_sensitive=False, help="Draw figures for a paper.", rich_help_panel=_OUTPUT),
]
Width = Annotated[
    options.Width,
    Option(
        case_sensitive=False,
        help="The figures' journal columns: 85 or 180 mm.",
        rich_help_panel=_OUTPUT,
    ),
]
Excel = Annotated[
    bool, Option("--excel", help="Save the tables as a workbook too.", rich_help_panel=_OUTPUT)
]
GeneSets = Annotated[
    Path | None,
    Option(metavar="FILE.gmt", help="Gene sets to test for enrichment.", rich_help_panel=_METHOD),
]
