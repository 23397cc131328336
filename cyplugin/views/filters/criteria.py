"""The single tests that a filter puts to a view's nodes and edges."""

from collections.abc import Sequence

import numpy as np

from cyplugin.base.errors import InputError
from cyplugin.base.options.methods import PERMUTATIONS
from cyplugin.base.wording import listing
from cyplugin.model.cells import text
from cyplugin.views.view import View
from engine.base import Bools


def types_of(view: View) -> list[str]:
    """List the interaction types in a view."""
    cells = set(text(view.edges["type"])) if "type" in view.edges else set()
    return sorted({kind for cell in cells for kind in cell.split("|") if kind})


def changed_nodes(view: View) -> Bools | None:
    """Mark the nodes that changed in the shown condition, if the view knows that."""
    condition = view.condition
    flags = view.nodes.get(condition.column("changed")) if condition else None
    return view.changed(condition) if condition and flags is not None and flags.count() else None


def named(view: View, gene: str) -> Bools:
    """Mark the nodes that go by a name, a label, or a label's first word.

    A drawing's captions and shapes have no label, and go by nothing.
    """
    wanted = gene.strip().casefold()
    found = np.array(
        [
            wanted in (name.casefold(), label.casefold(), label.casefold().partition(" ")[0])
            for name, label in zip(text(view.nodes["name"]), text(view.nodes["label"]), strict=True)
        ]
    )
    found &= text(view.nodes["label"]) != ""
    if not found.any():
        raise InputError(f"The view has no node called {gene!r}.")
    return found


def touching(view: View, centre: Bools) -> Bools:
    """Mark the edges of some nodes and, in a drawing, of the groups that those are in."""
    found = np.asarray(centre[view.pairs].any(axis=1))
    if "members" in view.edges:
        names = set(view.nodes["label"][centre])
        found |= [not names.isdisjoint(cell.split("|")) for cell in text(view.edges["members"])]
    return found


def of_types(view: View, types: Sequence[str]) -> Bools:
    """Mark the edges of some interaction types."""
    known = {kind.casefold() for kind in types_of(view)}
    wanted = {kind.strip().casefold() for kind in ([types] if isinstance(types, str) else types)}
    if unknown := wanted - known:
        types = listing(types_of(view), 30)
        raise InputError(f"The view has no type {listing(unknown)}. Its types are: {types}.")
    cells = text(view.edges["type"])
    fitting = {cell for cell in set(cells) if wanted.intersection(cell.casefold().split("|"))}
    return np.array([cell in fitting for cell in cells], dtype=bool)


def significant(view: View, max_fdr: float) -> Bools:
    """Mark the edges that are significant in the shown condition."""
    if "fdr" not in view.edges:
        raise InputError(
            "The view has no FDR to filter by. Run it again with replicates, or with ",
            PERMUTATIONS.set_to(500),
            ".",
        )
    return view.edges["fdr"].to_numpy(dtype=float) <= max_fdr


def changed(view: View) -> Bools:
    """Mark the nodes that changed, or refuse."""
    if (found := changed_nodes(view)) is None:
        raise InputError("The view does not say which nodes changed. Run it again with values.")
    return found
