"""The options that narrow down a view."""

from typing import Literal

from cyplugin.base.options import Option

Direct = Literal["by-rank", "all", "only"]
Changed = Literal["either", "both"]

RANK = Option("rank", float, None, "Detail (rank)", "Show edges up to this rank.", at_least=0)
HIGHEST = Option(
    "top",
    int,
    None,
    "Only the highest",
    "Of the edges that pass the other filters, keep this many of the highest.",
    at_least=0,
)
LOWEST = Option(
    "bottom", int, None, "Only the lowest", "Likewise, keep this many of the lowest.", at_least=0
)
MIN_FLUX = Option("min_flux", float, None, "Flux from", "The least flux, relative to the median.")
MAX_FLUX = Option("max_flux", float, None, "Flux up to", "The most flux, relative to the median.")
MAX_FDR = Option(
    "max_fdr",
    float,
    None,
    "FDR at most",
    "Keep the edges that are significant at this level in the shown condition.",
    at_least=0,
    at_most=1,
)
MIN_PAPERS = Option(
    "min_papers",
    int,
    None,
    "Papers at least",
    "Keep the edges that this many distinct papers support, at every step of their route.",
    metavar="N",
    at_least=0,
)
DIRECT: Option[Direct] = Option(
    "direct", Direct, "by-rank", "Direct edges", "Add all direct edges, or show only those."
)
TYPES = Option(
    "types",
    list[str],
    None,
    "Interaction types",
    "Keep the edges of these interaction types.",
    spelling="--type",
    metavar="TYPE",
)
GENE = Option(
    "gene", str, None, "Around one gene", "Show all of this node's edges.", metavar="NAME"
)
CHANGED: Option[Changed | None] = Option(
    "changed",
    Changed,
    None,
    "Ends that changed",
    "Keep the edges of which either end, or both, changed in the shown condition.",
)
HIDE_LONELY = Option(
    "hide_lonely", bool, False, "Hide nodes left without edges", "Hide nodes left without edges."
)
CONDITION = Option("condition", str, None, "Condition", "Show this condition.", metavar="NAME")

FILTERS = (
    RANK,
    HIGHEST,
    LOWEST,
    MIN_FLUX,
    MAX_FLUX,
    MAX_FDR,
    MIN_PAPERS,
    DIRECT,
    TYPES,
    GENE,
    CHANGED,
    HIDE_LONELY,
    CONDITION,
)
