"""Decide what becomes of each view of a push, before anything in Cytoscape is changed."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from cyplugin.bridge.markers import KEPT, layout_hash, mark, source_marker
from cyplugin.bridge.network_view import Snapshot
from cyplugin.bridge.results import fingerprints
from cyplugin.bridge.results.building import Blueprint
from cyplugin.bridge.results.history import History
from cyplugin.bridge.results.notes import Notes
from cyplugin.bridge.results.open_result import OpenResult, styles_in_use
from cyplugin.outputs.cx2.document import to_cx2
from cyplugin.views.view import View


@dataclass(frozen=True, eq=False)
class Plan:
    """A network to build or to refill."""

    title: str
    blueprint: Blueprint
    markers: dict[str, str]
    """Those to set once it is whole."""
    replaces: OpenResult | None
    shift: complex | None
    """Set if it goes into the network that it replaces: how far, to stand beside that legend."""
    is_kept: bool

    def sign(self, target: Snapshot) -> None:
        """Note on the finished network what it shows, and how CyFlux leaves it."""
        left = {} if self.is_kept else dict(fingerprints.take(self.title, target))
        mark(target.cytoscape, target.network, **self.markers, left=json.dumps(left))


@dataclass(frozen=True)
class Session:
    """Cytoscape as a push finds it."""

    names: dict[int, str]
    """Of all networks, by SUID."""
    current: int | None
    """It can be one that was just deleted."""
    styles: set[str]
    earlier: list[OpenResult]
    """The results of the same source."""


def plans(views: list[View], made_from: int | str, found: Session) -> Iterator[Plan | OpenResult]:
    """Give each view a plan, or the result that an identical run has made."""
    free, titles = list(found.earlier), list(found.names.values())
    for view in views:
        history = History(view, list(free))
        if same := history.same:
            free.remove(same)
            yield same
            continue
        if old := history.outdated:
            free.remove(old)
            titles.remove(found.names[old.suid])
        titles.append(_free_title(view, titles))
        positions, is_ours = history.positions(found.current)
        markers = source_marker(made_from)
        markers.update(serial=history.next_serial, title=view.title)
        blueprint, shift = Blueprint.of(to_cx2(view, positions, markers)), None
        if old and is_ours and _can_refill(old, blueprint):
            shift = Notes(old.snapshot.notes).anchor - blueprint.notes.anchor
            positions = positions + np.array([shift.real, shift.imag])
        last = {"run": history.run, "style": blueprint.style_hash, "frame": blueprint.frame}
        last |= {"layout": layout_hash(positions) if is_ours else "", "filter": ""}
        yield Plan(titles[-1], blueprint, last, old, shift, view.kind == KEPT)


def _can_refill(old: OpenResult, blueprint: Blueprint) -> bool:
    """Tell whether the frames agree, and no other view has a style that would be rescaled."""
    if old.markers.get("frame") != blueprint.frame:
        return False
    is_alike = old.markers.get("style") == blueprint.style_hash
    return is_alike or styles_in_use(old.cytoscape).count(old.style) == 1


def _free_title(view: View, taken: Collection[str]) -> str:
    titles = (view.full_title + f" ({copy})" * (copy > 1) for copy in count(1))
    return next(title for title in titles if title not in taken)
