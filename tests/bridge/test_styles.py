"""A view that is built by requests looks as its CX2 does. Only real Cytoscape can tell."""

import os
import re
from dataclasses import replace

import pytest

import cyplugin
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.result_networks import open_views
from cyplugin.outputs.cx2.document import to_cx2
from cyplugin.views.filters import apply
from tests.samples import PATHWAY, VALUES

pytestmark = pytest.mark.skipif("CYFLUX_CYTOSCAPE" not in os.environ, reason="needs Cytoscape")

UNUSED = re.compile(r"NODE_SIZE|NODE_CUSTOMGRAPHICS_SIZE_\d|EDGE_LABEL_FONT_FACE")
"""An import takes these from the default style. Computed views use none of them."""
SITES = {"AKT1_pT308": -2.0, "AKT1_pS473": -0.1, "GSK3B_pS9": -1.0, "TP53": 1.0, "MDM2": 1.0}
VIEWS = {
    "reduced": lambda _: cyplugin.reduce(PATHWAY, VALUES).views[0],
    "highest": lambda _: apply(cyplugin.flux(PATHWAY, VALUES, top=9).views[0], {}).as_view(),
    "explained": lambda _: cyplugin.explain(PATHWAY, SITES, scale="log2").views[0],
    "pathway": lambda shared: cyplugin.flux(
        shared / "data" / "cytoscape" / "WP707_dna_damage_response.gpml", VALUES
    ).views[0],
}


def looks(desktop, suid, kind):
    """List every visual property of each node or edge, in the order in which they were made."""
    desktop.click(suid)
    found = sorted(desktop.get(f"{desktop.view(suid)}/{kind}s"), key=lambda its: its["SUID"])
    return [{look["visualProperty"]: look.get("value") for look in its["view"]} for its in found]


@pytest.mark.parametrize("name", VIEWS)
def test_every_visual_property_is_that_of_the_imported_file(desktop, shared, name):
    view = replace(VIEWS[name](shared), title=desktop.tag)
    document = to_cx2(view, view.positions)
    imported = desktop.call("POST", "networks", document, format="cx2", collection=desktop.tag)
    (built,) = open_views(Cytoscape(desktop.url), [view], desktop.tag)
    for kind in ("node", "edge"):
        ours, theirs = (
            looks(desktop, suid, kind) for suid in (built.suid, imported["networkSUID"])
        )
        differences = {
            look: (own[look], other[look])
            for own, other in zip(ours, theirs, strict=True)
            for look in own
            if (own[look] or "") != (other[look] or "") and not UNUSED.fullmatch(look)
        }
        assert not differences
