"""The public function."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Unpack, cast

import pandas as pd

from cyplugin.analyses.common.matching import matcher_for
from cyplugin.analyses.common.recording import implements
from cyplugin.analyses.common.scoring import with_conditions
from cyplugin.analyses.pathways import PAINT, RANK_PATHWAYS
from cyplugin.analyses.pathways.facts import CollectionFacts, RankingFacts
from cyplugin.analyses.pathways.painting import Painted, stacked
from cyplugin.analyses.pathways.ranking import Ranked
from cyplugin.base.errors import InputError
from cyplugin.base.options import Progress
from cyplugin.base.options.tables import VALUES
from cyplugin.inputs.files import Source, read_file
from cyplugin.inputs.reading import Reading, TableReading
from cyplugin.inputs.tables.measurements import ValuesLike
from cyplugin.inputs.values.assembly import node_values
from cyplugin.model.summary import Summary
from cyplugin.model.values import Values
from cyplugin.outputs.folder.contents import Chart
from cyplugin.resources.pathways import own_pathways, wikipathways
from cyplugin.result import Result
from cyplugin.result.findings import Findings
from cyplugin.views.drawings.painting import on_one_scale
from cyplugin.views.view import View
from engine.base import silent

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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
    data = with_conditions(found.network, node_values(matcher, values, how))
    ranked = Ranked.of(found, data, show)
    table, shown = ranked.table(matcher), ranked.shown
    painted = []
    for rank in range(min(paint, ranked.tested)):
        progress("Painting the best", rank / paint)
        painted.append(Painted.of(ranked, rank, matcher.id_map))

    disputes = dict.fromkeys(d for one in painted for d in one.data.facts.genes.disputes)
    genes = replace(data.facts.genes, disputes=tuple(disputes))
    summary = Summary(
        RANK_PATHWAYS.name,
        CollectionFacts.of(found),
        replace(data.facts, genes=genes, genes_without=0, genes_without_examples=[]),
        analyses=[RankingFacts.of(ranked, painted)],
    )
    best = Best(painted, data, table, ranked.standings, shown)
    return Result(*stacked(painted), summary, found.network, best, {"pathways": table})


@dataclass(frozen=True)
class Best(Findings):
    """The painted pathways, and the ranking that they lead."""

    painted: list[Painted]
    data: Values
    table: pd.DataFrame
    standings: list[str]
    """Of the tested pathways."""
    shown: int

    def views(self) -> list[View]:
        """Paint the drawings, with one colour scale."""
        count = len(self.standings)
        return on_one_scale(
            [
                one.view(f"pathway {one.place + 1} of {count:,}, {self.standings[one.place]}")
                for one in self.painted
            ]
        )

    def matches(self) -> pd.DataFrame:
        """Say what became of each row of the values."""
        return self.data.outcomes().drop_duplicates(ignore_index=True)

    def charts(self) -> dict[str, Chart]:
        """Return the ranking."""
        return {"ranking": self._ranking}

    def _ranking(self, width: float) -> "Figure":
        from cyplugin.analyses.pathways.chart import draw_ranking  # matplotlib is slow to import

        return draw_ranking(
            self.table[: len(self.standings)], self.data, self.data.conditions[self.shown], width
        )
