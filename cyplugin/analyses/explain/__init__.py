"""`explain`: what changed, and which known links account for it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from cyplugin.base.limits import MAX_VIEW_EDGES
from cyplugin.base.options import Command, Option, delivery, methods, networks, tables

_KNOWN = "What you know"


def _treated(name: str) -> Option[None]:
    help = f"A protein that the treatment {name}. CONDITION=GENE says so of one condition."
    return Option(name, list[str], None, name.title(), help, group=_KNOWN, metavar="GENE")


def _end(name: str, word: str, help: str) -> Option[None]:
    label, flag = f"Routes {word}", f"--{word}"
    return Option(name, list[str], None, label, help, group=_KNOWN, spelling=flag, metavar="GENE")


INHIBITED, ACTIVATED = _treated("inhibited"), _treated("activated")
SOURCES = _end("sources", "from", "Also draw the best routes that begin at these genes.")
TARGETS = _end("targets", "to", "The genes at which those routes end.")
PROTEIN_NORMALISED: Option[bool | None] = Option(
    "protein_normalised",
    bool,
    None,
    "Sites are normalised to their proteins",
    "Whether the proteins' changes have been taken out of the sites' already. Default: no, but "
    "CyFlux asks if it looks so.",
    group=_KNOWN,
)
TOP = Option(
    "top",
    int,
    None,
    "Links to draw",
    "How many links each picture draws. Default: as many as one page holds.",
    group=delivery.OUTPUT_GROUP,
    metavar="N",
    at_least=1,
    at_most=MAX_VIEW_EDGES,
)
SHOW = replace(
    delivery.SHOW,
    help="The condition to draw and to describe. Default: the one that the network explains best "
    "and, of equals, the one in which most changed.",
)


def _load() -> Callable[..., Any]:
    from cyplugin.analyses.explain.run import explain

    return explain


EXPLAIN = Command(
    "explain",
    "Explain what changed",
    "Find the regulators and the known links that account for what changed.",
    (
        networks.NETWORK,
        tables.VALUES,
        *tables.OF_CONDITIONS,
        *tables.OF_ROWS,
        INHIBITED,
        ACTIVATED,
        SOURCES,
        TARGETS,
        PROTEIN_NORMALISED,
        *networks.OF_EDGES,
        methods.SEED,
        TOP,
        SHOW,
        delivery.KEEP_LAYOUT,
    ),
    _load,
    with_companions=True,
    question="What changed, and which known links account for it?",
)
