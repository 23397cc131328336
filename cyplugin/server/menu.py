"""The entries of Cytoscape's Apps menu: the form of each, and the options that its answers set."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

from cyplugin.analyses.explain import ACTIVATED, INHIBITED
from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.base.options import DOWNLOADS, Download, Mention, Option
from cyplugin.base.options.methods import TOP
from cyplugin.base.options.networks import DIRECTION
from cyplugin.base.options.tables import COLUMNS, SCALE
from cyplugin.resources.get import licences_of

VERSION = version("cyflux")

_AUTOMATIC = "automatic"


@dataclass(frozen=True)
class Field:
    """One question of a form. Every answer comes as text."""

    option: Option[Any]
    name: str
    description: str
    widget: dict[str, Any] = field(default_factory=lambda: {"type": "text", "defaultValue": ""})
    parse: Callable[[str], object] = str


@dataclass(frozen=True)
class Entry:
    """One analysis in the menu."""

    name: str
    item: str
    description: str
    fields: tuple[Field, ...]
    writes_columns: bool = False

    def metadata(self) -> dict[str, Any]:
        """Describe the entry as a service app does."""
        actions = ["updateTables", "addNetworks"] if self.writes_columns else ["addNetworks"]
        path = [{"name": name, "gravity": 10} for name in ("CyFlux", self.item)]
        return {
            "name": self.name,
            "version": VERSION,
            "description": self.description,
            "author": "CyFlux",
            "citation": "doi:10.1007/978-3-030-50420-5_40; doi:10.1371/journal.pcbi.1000889",
            "cyWebActions": actions,
            "cyWebAction": actions,  # clients spell it both ways
            "cyWebMenuItem": {"root": "Apps", "path": path},
            "serviceInputDefinition": {
                "type": "network",
                "scope": "all",
                "inputNetwork": {"model": "network", "format": "cx2"},
            },
            "parameters": [
                {"displayName": item.name, "description": item.description, **item.widget}
                for item in self.fields
            ]
            + list(map(_download_offer, DOWNLOADS)),
        }

    def options(self, answers: dict[str, Any]) -> dict[str, Any]:
        """Read a filled form. What was left empty or automatic keeps its default."""
        options = {
            item.option.name: item.parse(str(answer))
            for item in self.fields
            if (answer := answers.get(item.name)) not in (_AUTOMATIC, "", None)
        }
        if COLUMNS.name not in options:
            raise InputError("Choose the node column that holds your values.")
        return options

    def name_of(self, mention: Mention) -> str:
        """Name an option as this form does."""
        labels = {item.option.name: item.name for item in self.fields}
        return f"“{labels.get(mention.name, mention.label)}”"


def _download_offer(download: Download) -> dict[str, Any]:
    """Describe the question whose "yes" is the consent to a download."""
    return {
        "displayName": download.label,
        "description": f"{DOWNLOADS[download]}, download once. Licence: "
        + licences_of(download.name),
        "type": "dropDown",
        "valueList": ["no", "yes"],
        "defaultValue": "no",
    }


def _choice(*values: str) -> dict[str, Any]:
    return {"type": "dropDown", "valueList": [_AUTOMATIC, *values], "defaultValue": _AUTOMATIC}


def _count(text: str) -> int:
    if not text.isdecimal():
        raise InputError(TOP, " must be a whole number.")
    return int(text)


def _genes(text: str) -> list[str]:
    return text.replace(",", " ").split()


_NUMBERS = {"type": "nodeColumn", "columnTypeFilter": "number", "defaultValue": ""}
_USUAL = (
    Field(COLUMNS, "Values", "The node column that holds your measurements", _NUMBERS),
    Field(SCALE, "Scale", "What the numbers are", _choice(*SCALE.choices)),
    Field(
        DIRECTION,
        "Direction",
        "Automatic reads each interaction type",
        _choice("directed", "undirected"),
    ),
)
_HOW_MANY = {
    "type": "text",
    "validationType": "digits",
    "minValue": 1,
    "maxValue": limits.MAX_VIEW_EDGES,
    "validationHelp": f"A whole number from 1 to {limits.MAX_VIEW_EDGES}",
    "defaultValue": str(TOP.default),
}
_TOP = Field(TOP, "Edges to show", "How many of the highest and of the lowest", _HOW_MANY, _count)
_TREATED = (
    Field(option, option.label, f"Genes that the treatment {option.name}, if known", parse=_genes)
    for option in (INHIBITED, ACTIVATED)
)

ENTRIES = {
    "explain": Entry(
        "CyFlux: explain",
        "Explain what changed",
        "Find the regulators and the known links that account for what changed.",
        (*_USUAL, *_TREATED),
    ),
    "reduce": Entry(
        "CyFlux: reduce",
        "Reduce to measured nodes",
        "Make the network of the nodes that have a value.",
        _USUAL,
    ),
    "flux": Entry(
        "CyFlux: edge flux",
        "Score edges by flux",
        "Score every edge, and show the highest and the lowest.",
        (*_USUAL, _TOP),
        writes_columns=True,
    ),
}
"""By the name of the analysis."""
