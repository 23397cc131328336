"""One of the best pathways, with the values on it and, if it has interactions, their flux."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cyplugin.analyses.common.matching import matcher_of
from cyplugin.analyses.common.scored import ScoredNetwork
from cyplugin.analyses.common.scoring import edge_table, score_network
from cyplugin.analyses.pathways.ranking import Ranked
from cyplugin.base.options.methods import RESTART
from cyplugin.inputs.networks.reading import as_network
from cyplugin.inputs.values.assembly import place
from cyplugin.inputs.values.id_map import IdMap
from cyplugin.model.values import Values
from cyplugin.views.colour_scales import colouring
from cyplugin.views.drawings.painting import value_table, values_view
from cyplugin.views.view import PAINTED, View
from engine.base import silent

_SAMPLE = 300


@dataclass(frozen=True)
class Painted:
    """A pathway, at its `place` in the ranking."""

    identity: str
    place: int
    data: Values
    shown: int
    scored: ScoredNetwork | None

    @classmethod
    def of(cls, ranked: Ranked, rank: int, id_map: IdMap | None) -> "Painted":
        """Match the table to one pathway, as it was matched to them all."""
        whole, row, shown = ranked.data, ranked.order[rank], ranked.shown
        identity, opener = list(ranked.collection.files.items())[row]
        matcher, names = matcher_of(as_network(opener(), {}), id_map), whole.rows.identifiers
        # Its own rows are enough, with a sample of the others to tell their species.
        wanted = np.isin(ranked.gene_of, ranked.members[[row]].indices)
        wanted[:: 1 + len(names) // _SAMPLE] = True
        match = matcher.link(whole.facts.table, np.where(wanted, names, ""))
        data = place(whole.measurements, matcher, whole.facts.collapse, match)
        network, scored = data.network, None
        if len(network.edges) and not network.interactions.undecided:
            scored = score_network(data, None, shown, RESTART.default, silent)
        return cls(identity, rank, data, shown, scored)

    def view(self, caption: str) -> View:
        """Paint its drawing."""
        data, scored, network = self.data, self.scored, self.data.network
        assert network.load_drawing is not None
        drawing = network.load_drawing()
        if scored is None:
            view = values_view(data, self.shown, drawing)
        else:
            flux, median = scored.scores.flux, scored.scores.median
            view = scored.painted(drawing, colouring(data, self.shown, data.log2, flux, median))
        title = f"{network.name} ({self.identity})".removesuffix(f" ({network.name})")
        return replace(view, kind=f"{PAINTED}-{self.place + 1}", title=title, caption=[caption])


def stacked(painted: list[Painted]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Put the edges of all the pathways in one table, and their nodes in another."""
    edges = {one.identity: edge_table(one.scored) for one in painted if one.scored}
    nodes = {p.identity: p.scored.nodes if p.scored else value_table(p.data) for p in painted}
    return _one_table(edges, ["source", "target"]), _one_table(nodes, ["name"])


def _one_table(tables: dict[str, pd.DataFrame], least: list[str]) -> pd.DataFrame:
    if not tables:
        return pd.DataFrame(columns=[*least, "pathway"])
    whole = pd.concat(table.assign(pathway=identity) for identity, table in tables.items())
    whole.insert(len(least), "pathway", whole.pop("pathway"))
    return whole.reset_index(drop=True)
