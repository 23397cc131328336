"""The options that only a `Result`'s methods take."""

from cyplugin.base.options import Option

SOURCE = Option(
    "source", str, None, "Source", "The name of the measured node that the edge leaves."
)
TARGET = Option("target", str, None, "Target", "The name of the measured node that it reaches.")
COUNT = Option("count", int, 3, "Routes", "How many routes, at most.", at_least=1, at_most=100)
REPLACE = Option(
    "replace",
    bool,
    True,
    "Replace",
    "Whether to replace an earlier result in the folder. If not, the new folder gets a number.",
)
