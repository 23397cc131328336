"""Give a result that the user has not changed new contents, in the network that it has.

Cytoscape takes seconds to turn its panels to another network or style, and to let go of one.
"""

from contextlib import suppress

from cyplugin.base.errors import CytoscapeError
from cyplugin.base.interrupts import uninterrupted
from cyplugin.bridge import styles
from cyplugin.bridge.markers import mark
from cyplugin.bridge.results.open_result import remove
from cyplugin.bridge.results.planning import Plan
from cyplugin.bridge.tables import rename


def update(plan: Plan) -> None:
    """Refill the network that a plan replaces. Half done, it is removed, or else named so."""
    old, shift = plan.replaces, plan.shift
    assert old is not None
    assert shift is not None
    cytoscape, target = old.cytoscape, old.snapshot
    with uninterrupted():
        try:
            rename(cytoscape, old.suid, f"Incomplete: {old.name}")
            mark(cytoscape, old.suid, run="")
            plan.blueprint.refill(target, shift)
            if old.markers["style"] != plan.blueprint.style_hash:
                plan.blueprint.rescale(cytoscape, old.style)
            styles.apply_style(target, old.style)
            plan.sign(target.again())
            rename(cytoscape, old.suid, plan.title)
        except CytoscapeError:
            with suppress(CytoscapeError):
                remove(cytoscape, [old])
            raise
    if plan.markers["layout"] != old.markers.get("layout"):
        styles.fit(target)
