"""`pathways`: rank a collection of pathways, and paint the data on the best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Unpack, cast

import numpy as np
import pandas as pd

from cyplugin.analyses.common.matching import (
    matched_experiment,
    matcher_for,
    matcher_of,
    require_conditions,
)
from cyplugin.analyses.common.recording import implements
from cyplugin.analyses.common.scored import ScoredNetwork, edge_table, score_network
from cyplugin.analyses.pathways import PAINT, RANK_PATHWAYS
from cyplugin.analyses.pathways.ranking import CollectionFacts, Ranked, RankingFacts
from cyplugin.base.errors import InputError
from cyplugin.base.options import Progress
from cyplugin.base.options.methods import RESTART
from cyplugin.base.options.tables import VALUES
from cyplugin.inputs.experiment import match_experiment
from cyplugin.inputs.files import Source, read_file
from cyplugin.inputs.genes.id_map import IdMap
from cyplugin.inputs.networks.reading import as_network
from cyplugin.inputs.options import Reading, TableReading
from cyplugin.inputs.tables.readers import ValuesLike
from cyplugin.model.measurements import measurement_table
from cyplugin.model.summary import Summary
from cyplugin.model.values import Values, collapse
from cyplugin.resources.pathways import own_pathways, wikipathways
from cyplugin.result import Findings, Result
from cyplugin.views.colour_scales import colouring
from cyplugin.views.painting import on_one_scale, value_table, values_view
from cyplugin.views.view import PAINTED, View
from engine.base import silent

_SPECIES_SAMPLE = 300
"""About this many rows of a table are enough to tell its species."""


@implements(RANK_PATHWAYS)
def pathways(
    values: "ValuesLike | None" = None,
    collection: Source | Sequence[Source] | None = None,
    *,
    paint: int = PAINT.default,
    show: str | None = None,
    progress: Progress = silent,
    **reading: Unpack[TableReading],
) -> Result:
    """Rank curated pathways by how much more their genes change than others, up or down.

    `collection` may also be a list of GPML files.

    Returns
    -------
    A `Result` with the table `pathways`, best first, and the best as painted drawings. Its `nodes`
    and `edges` are those of the painted pathways, each with its `pathway`.

    Examples
    --------
    >>> result = cyplugin.pathways("table.csv", "pathways")
    >>> list(result.tables["pathways"]["name"])
    ['Damage', 'Growth']
    """
    if values is None:
        raise InputError(
            "Pathways are ranked by a table of measurements. Give it with ", VALUES, "."
        )
    files = list(map(read_file, cast(Sequence[Source], collection or ())))
    found = own_pathways(files, progress) if files else wikipathways(progress)
    how = cast(Reading, reading)
    matcher = matcher_for(found.network, how)
    data = collapse(require_conditions(found.network, matched_experiment(matcher, values, how)))
    ranked = Ranked.of(found, data, show)
    table = ranked.table(matcher)
    painted = []
    for rank in range(min(paint, ranked.tested)):
        progress("Painting the best", rank / paint)
        painted.append(Painted.of(ranked, rank, matcher.id_map))

    disputes = dict.fromkeys(d for one in painted for d in one.data.facts.genes.disputes)
    genes = replace(data.facts.genes, disputes=tuple(disputes))
    summary = Summary(
        RANK_PATHWAYS.name,
        CollectionFacts.of(found),
        replace(
            data.facts,
            genes=genes,
            genes_without=0,
            genes_without_examples=[],
            matched_to="collection of pathways",
        ),
        analyses=[RankingFacts.of(ranked, len(painted), sum(bool(one.scored) for one in painted))],
    )
    best = PaintedPathways(painted, ranked, table, matcher.id_map)
    return Result(*_stacked_tables(painted), summary, found.network, best, {"pathways": table})


@dataclass(frozen=True)
class Painted:
    """One pathway with the values on its nodes and, if it has interactions, their flux."""

    identity: str
    place: int
    data: Values
    shown: int
    scored: ScoredNetwork | None

    @classmethod
    def of(cls, ranked: Ranked, rank: int, id_map: IdMap | None) -> "Painted":
        """Match the table to the pathway at `rank`, counted from 0, through the same `id_map`."""
        whole, row, shown = ranked.data, ranked.order[rank], ranked.shown
        identity, opener = list(ranked.collection.files.items())[row]
        matcher = matcher_of(as_network(opener(), {}), id_map)
        matches = []
        for assay in ranked.assays:
            # Its own rows are enough, with a sample of the others to tell their species.
            names = assay.links.assay.features.identifiers
            wanted = np.isin(assay.gene_of, assay.members[[row]].indices)
            wanted[:: 1 + len(names) // _SPECIES_SAMPLE] = True
            matches.append(matcher.link(assay.links.facts.table, np.where(wanted, names, "")))
        data = collapse(match_experiment(whole.experiment, matcher, whole.facts.collapse, matches))
        scored = None
        if len(data.network.edges) and not data.network.interactions.undecided:
            scored = score_network(data, None, shown, RESTART.default, silent)
        return cls(identity, rank, data, shown, scored)

    def view(self, caption: str) -> View:
        """Return the pathway's drawing, coloured by the data."""
        data, scored, network = self.data, self.scored, self.data.network
        assert network.load_drawing is not None
        drawing = network.load_drawing()
        if scored is None:
            view = values_view(data, self.shown, drawing)
        else:
            flux, median = scored.scores.flux, scored.scores.median
            view = scored.painted(drawing, colouring(data, self.shown, data.log2, flux, median))
        title = f"{network.name} ({self.identity})".removesuffix(f" ({network.name})")
        captions = [caption, *view.caption]
        return replace(view, kind=f"{PAINTED}-{self.place + 1}", title=title, caption=captions)


@dataclass(frozen=True)
class PaintedPathways(Findings):
    """The painted pathways, and the ranking that they lead."""

    painted: list[Painted]
    ranked: Ranked
    table: pd.DataFrame
    id_map: IdMap | None

    def views(self) -> list[View]:
        """Paint the drawings, with one colour scale."""
        return self._drawings(self.painted)

    def ranked_view(self, name: str) -> View:
        """Paint the tested pathway with this ID, on a scale that also holds the best ones."""
        tested = list(self.table["id"][: self.ranked.tested])
        if name not in tested:
            raise InputError(f"{name} has too few measured genes to be ranked or painted.")
        wanted = Painted.of(self.ranked, tested.index(name), self.id_map)
        return self._drawings([*self.painted, wanted])[-1]

    def _drawings(self, painted: list[Painted]) -> list[View]:
        count, standings = self.ranked.tested, self.ranked.standings
        return on_one_scale(
            [p.view(f"pathway {p.place + 1} of {count:,}, {standings[p.place]}") for p in painted]
        )

    def matches(self) -> pd.DataFrame:
        """Say what became of each row of the values."""
        return self.ranked.data.outcomes().drop_duplicates(ignore_index=True)

    def measurements(self) -> pd.DataFrame | None:
        """List the change in each row of the values."""
        return measurement_table(
            self.ranked.data.data, drawn_in=[p.data.data for p in self.painted]
        )


def _stacked_tables(painted: list[Painted]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Concatenate the pathways' edge tables, and their node tables."""
    edges = {one.identity: edge_table(one.scored) for one in painted if one.scored}
    nodes = {p.identity: p.scored.nodes if p.scored else value_table(p.data) for p in painted}
    return _one_table(edges, ["source", "target"]), _one_table(nodes, ["name"])


def _one_table(tables: dict[str, pd.DataFrame], least: list[str]) -> pd.DataFrame:
    if not tables:
        return pd.DataFrame(columns=[*least, "pathway"])
    whole = pd.concat(table.assign(pathway=identity) for identity, table in tables.items())
    whole.insert(len(least), "pathway", whole.pop("pathway"))
    return whole.reset_index(drop=True)
