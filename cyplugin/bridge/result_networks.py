"""Open views in Cytoscape, in one collection for their source: all of them, or none."""

import threading
from contextlib import suppress
from dataclasses import dataclass

from cyplugin.base.errors import CytoscapeError
from cyplugin.base.interrupts import uninterrupted
from cyplugin.bridge import styles as looks
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.filter_panel import create_filters
from cyplugin.bridge.network_view import Snapshot
from cyplugin.bridge.results.building import is_our_style
from cyplugin.bridge.results.open_result import OpenResult, open_results, remove
from cyplugin.bridge.results.planning import Plan, Session, plans
from cyplugin.bridge.results.updating import update
from cyplugin.views.view import View

ONE_PUSH = threading.RLock()
"""Two pages of the panel would otherwise choose the same title, or make the same columns."""
_MANY_COLUMNS = 80


@dataclass(frozen=True)
class Opened:
    """One view in Cytoscape."""

    title: str
    suid: int
    new: bool
    """False if an identical run had already made it."""
    replaces: int | None = None
    """The SUID of the earlier view of the same data that it took the place of, often its own."""

    @property
    def outcome(self) -> str:
        """What happened, in a word."""
        return "Updated" if self.replaces else "Opened" if self.new else "Unchanged"


def open_views(cytoscape: Cytoscape, views: list[View], made_from: int | str) -> list[Opened]:
    """Open every view, or none: a failure takes back the networks and styles made so far.

    `made_from` is the source network's SUID, or else its name. Earlier views that these replace
    are updated or removed last.
    """
    with ONE_PUSH:
        styles, earlier = set(cytoscape.get("styles")), open_results(cytoscape, made_from)
        found = Session(cytoscape.names(), cytoscape.current_network(), styles, earlier)
        steps = list(plans(views, made_from, found))
        new = [step for step in steps if isinstance(step, Plan) and step.shift is None]
        updates = [step for step in steps if isinstance(step, Plan) and step not in new]
        steady = [old for old in earlier if all(old is not plan.replaces for plan in updates)]
        try:
            names = _styles(cytoscape, new, steady)  # first, which spares the panels a rebuild
            targets = _start(cytoscape, new, found, made_from)
            opened = [_opened(step, targets) for step in steps]
            _fill(cytoscape, targets, found, front=opened[0].suid)
            _complete(cytoscape, targets, names)
            for plan in reversed(updates):
                update(plan)
        except BaseException:
            with uninterrupted(), suppress(CytoscapeError):
                _take_back(cytoscape, new, found)
            raise
        remove(cytoscape, [plan.replaces for plan in new if plan.replaces])
    return opened


def _opened(step: Plan | OpenResult, targets: dict[Plan, Snapshot]) -> Opened:
    if isinstance(step, OpenResult):
        return Opened(step.name, step.suid, False)
    if step.replaces is None:
        return Opened(step.title, targets[step].network, True)
    target = targets.get(step, step.replaces.snapshot)
    return Opened(step.title, target.network, True, step.replaces.suid)


def _start(
    cytoscape: Cytoscape, new: list[Plan], found: Session, made_from: int | str
) -> dict[Plan, Snapshot]:
    """Make empty networks, in the collection of the source's other results."""
    joined = cytoscape.collection_of(found.earlier[-1].suid) if new and found.earlier else None
    source = made_from if isinstance(made_from, str) else found.names.get(made_from)
    collection, targets = joined or f"CyFlux: {source}", dict[Plan, Snapshot]()
    for plan in new:
        with uninterrupted():  # Cytoscape would make it after CyFlux had tidied up
            exists = bool(joined or targets)
            suid = plan.blueprint.start(cytoscape, plan.title, collection, exists=exists)
        if not (views := cytoscape.views(suid)):  # Cytoscape only logs a failure to draw
            raise CytoscapeError(f"Cytoscape could not draw {plan.title}. Restart it, and retry.")
        targets[plan] = Snapshot(cytoscape, suid, views[0])
    return targets


def _fill(cytoscape: Cytoscape, targets: dict[Plan, Snapshot], found: Session, front: int) -> None:
    """Fill the new networks, of which the last is current, and bring one to the front.

    Cytoscape's panels take 20 ms over each new column of the current network, and most of a second
    to turn to another. So each is filled while they look elsewhere, if that saves time.
    """
    before, after = [*targets][:-1], [*targets][-1:]
    if after and after[0].blueprint.width > _MANY_COLUMNS and found.current in found.names:
        cytoscape.make_current(found.current)
        before, after = [*targets], []
    for plan in before:
        plan.blueprint.fill(targets[plan])
    cytoscape.make_current(front)
    for plan in after:
        plan.blueprint.fill(targets[plan])


def _complete(cytoscape: Cytoscape, targets: dict[Plan, Snapshot], styles: dict[str, str]) -> None:
    """Style the new networks. The one in front comes last, since the panels then take longest."""
    create_filters(cytoscape)
    for plan, target in reversed(targets.items()):
        style = styles[plan.blueprint.style_hash]
        looks.apply_style(target, style)
        plan.sign(target)
        looks.apply_style(target, style)  # Cytoscape may have been applying its default meanwhile
        looks.fit(target)


def _styles(cytoscape: Cytoscape, new: list[Plan], earlier: list[OpenResult]) -> dict[str, str]:
    """Find or make the styles that are needed. Return their names, by their hashes."""
    names = {}
    for wanted, blueprint in {plan.blueprint.style_hash: plan.blueprint for plan in new}.items():
        alike = (result for result in earlier if result.markers.get("style") == wanted)
        there = next((result.style for result in alike if result.is_unchanged), None)
        names[wanted] = there or blueprint.add_style(cytoscape)
    return names


def _take_back(cytoscape: Cytoscape, new: list[Plan], found: Session) -> None:
    """Delete what was made, even if its reply was lost."""
    titles = {plan.title for plan in new}
    for suid, name in cytoscape.names().items():
        if name in titles and suid not in found.names:
            cytoscape.delete("networks", suid)
    for style in set(cytoscape.get("styles")) - found.styles:
        if is_our_style(style):
            cytoscape.delete("styles", style)
    if found.current in found.names:
        cytoscape.make_current(found.current)
