"""Differential flux: one condition's centred flux minus another's."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cyplugin.analyses.common.enrichment import Groups
from cyplugin.analyses.common.scored import ScoredNetwork
from cyplugin.analyses.compare import CONTRAST
from cyplugin.base.errors import InputError
from cyplugin.base.wording import Line, counted, say
from cyplugin.model.experiment import Condition
from cyplugin.model.facts.statements import NOT_A_TEST, Statement
from cyplugin.model.flux_scores import LEVEL, Replication, convergence_errors, replication
from cyplugin.views.colour_scales import Colouring
from cyplugin.views.columns import value_columns
from cyplugin.views.view import View
from engine.base import Floats, Ints, Progress
from engine.clustering import both_ends

COLUMN = "differential_flux"


@dataclass(frozen=True)
class ContrastFacts:
    """Which two conditions were contrasted, and how many edges are shown for each."""

    first: str
    second: str
    higher: int
    lower: int
    significant: int | None = None
    """How many edges differ between the two, if replicates can tell."""

    @property
    def shown(self) -> str:
        """Say what the view holds."""
        return f"the {self.higher:,} highest and {self.lower:,} lowest edges by differential flux"

    def statements(self) -> list[Statement]:
        """Say whether the two conditions differ."""
        between = f"between {self.first} and {self.second}"
        text = f"The order of links by their difference {between} is {NOT_A_TEST}."
        if self.significant is not None:
            links = counted(self.significant, "link") if self.significant else "no link"
            text = f"At an FDR of {LEVEL:g}, flux differs {between} in {links}."
        return [Statement("How sure", text)]

    def lines(self) -> list[Line]:
        """Return a heading and a sentence for each fact."""
        sentence = f"flux in {self.first} minus {self.second}, each less its median"
        if self.significant is not None:
            sentence += f". At FDR {LEVEL:g}, they differ in {counted(self.significant, 'edge')}"
        return [("Contrast", sentence)]

    def methods(self) -> str:
        """Describe the contrast for a paper."""
        tested = "" if self.significant is None else " That difference was tested in the same way."
        return (
            f"Differential flux was the median-centred flux in {self.first} minus that in "
            f"{self.second}; {self.shown} were drawn.{tested}"
        )


@dataclass(frozen=True)
class Contrast:
    """Two conditions of a scored network, and the `top` edges that tell them apart."""

    scored: ScoredNetwork
    first: int
    second: int
    top: int
    test: Replication | None = None

    def __post_init__(self) -> None:
        if self.first == self.second or not len(np.concatenate(self._sides)):
            raise InputError(
                f"No edge's flux differs between {self.facts.first} and {self.facts.second}. ",
                say("Give {} two different conditions.", CONTRAST),
            )

    @cached_property
    def flux(self) -> Floats:
        """Every edge's differential flux."""
        scores = self.scored.scores
        first, second = (scores.flux[k] - scores.median[k] for k in (self.first, self.second))
        return np.asarray(first - second)

    @cached_property
    def facts(self) -> ContrastFacts:
        """What the view shows."""
        first, second = self._conditions
        significant = int((self.test.fdr <= LEVEL).sum()) if self.test else None
        higher, lower = map(len, self._sides)
        return ContrastFacts(first.name, second.name, higher, lower, significant)

    def columns(self) -> dict[str, Floats]:
        """Return the edge columns: differential flux and, with replicates, its p and FDR."""
        if self.test is None:
            return {COLUMN: self.flux}
        return {
            COLUMN: self.flux,
            "differential_p": self.test.p[0],
            "differential_fdr": self.test.fdr[0],
        }

    def groups(self) -> Groups:
        """Return the shown edges that favour each condition, and how to choose them anew."""

        def rule(flux: Floats) -> tuple[Ints, Ints]:
            first, second = flux - np.median(flux, axis=1, keepdims=True)
            return _favouring(first - second, self.top)

        names = (f"higher in {condition}" for condition in self._conditions)
        return Groups(dict(zip(names, self._sides, strict=True)), [self.first, self.second], rule)

    def view(self, scales: Colouring) -> View:
        """Show the edges of both sides, with nodes and edges coloured by the difference."""
        pair = [self.facts.first, self.facts.second]
        name = " \u2212 ".join(pair)
        shown = np.concatenate(self._sides)
        ranked = shown[np.argsort(-np.abs(self.flux[shown]).round(9), kind="stable")]
        title = f"Differential flux: {self.scored.network.name}, {name}"
        view = self.scored.view("contrast", title, ranked, len(ranked), [self.facts.shown])
        columns = {name: cells[ranked] for name, cells in self.columns().items()}
        first, second = (view.nodes[condition.column("value")] for condition in self._conditions)
        value = first - second
        colours = replace(scales, heading=name, medians={}, contrast=pair)
        return replace(
            view,
            nodes=view.nodes.assign(**value_columns(value)),
            edges=view.edges.assign(relative_flux=columns[COLUMN], **columns),
            colouring=colours,
        )

    @property
    def _conditions(self) -> tuple[Condition, Condition]:
        conditions = self.scored.scores.conditions
        return conditions[self.first], conditions[self.second]

    @cached_property
    def _sides(self) -> tuple[Ints, Ints]:
        """The edges that most favour the first condition, and those that most favour the second."""
        lines = self.scored.lines
        higher, lower = _favouring(self.flux[lines], self.top)
        return lines[higher], lines[lower]


def contrast_test(
    scored: ScoredNetwork, pair: list[int], weight: str | None, progress: Progress
) -> Replication | None:
    """Test each edge's flux in the first of a `pair` of conditions against that in the second.

    `weight` is the column of edge weights, if any. Without replicates the result is None.
    """
    data = scored.data
    if data.replicates is None or pair[0] == pair[1]:
        return None
    design = data.replicates.design
    design = design.testing(design.contrasts[pair[:1]] - design.contrasts[pair[1:]])
    edges = scored.network.arrays(weight, reverse_transcription=True)
    with convergence_errors():
        return replication(
            edges, data.replicates.log2, design, data.choices, scored.scores.restart, progress
        )


def _favouring(difference: Floats, top: int) -> tuple[Ints, Ints]:
    """Take half of `top` from each end, but none that favours the other side or neither."""
    higher, lower = both_ends(difference, (top + 1) // 2, top // 2)
    return higher[difference[higher].round(9) > 0], lower[difference[lower].round(9) < 0]
