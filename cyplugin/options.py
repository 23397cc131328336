"""The choices, defaults and limits of a run. The command line loads this before anything heavy."""

from collections.abc import Callable
from typing import Literal, get_args

from cyplugin.errors import InputError, listing

Direction = Literal["auto", "directed", "undirected"]
Method = Literal["passage", "shortest-path", "connectivity", "direct"]
Scale = Literal["log2", "log10", "ln", "ratio"]
Collapse = Literal["auto", "mean", "strongest", "site"]
Direct = Literal["by-rank", "all", "only"]
Format = Literal["svg", "pdf", "png"]
Width = Literal["single", "double"]
Progress = Callable[[str, float], None]

GAMMA = 0.99
RESTART = 0.01
TOP = 100
COLUMN_MM = {"single": 85, "double": 180}
URL = "http://127.0.0.1:1234/v1"
PORT = 8765
OUT = "cyflux-results"

MAX_FILE_BYTES = 500_000_000
MAX_UPLOAD_BYTES = 100_000_000
MAX_EDGES = 15_000_000
MAX_PATHWAY_EDGES = 2_000_000
MAX_MEASURED = 5_000
MAX_LINKED_PAIRS = 5_000_000
MAX_CONDITIONS = 50
MAX_VIEW_EDGES = 5_000


def check_choice(name: str, value: object, choices: object) -> None:
    """Refuse a value that is not among those of a `Literal` type."""
    if value not in get_args(choices):
        raise InputError(f"{name} must be one of {listing(get_args(choices))}, not {value!r}.")
