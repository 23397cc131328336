"""What colours a view, and the scales that are fitted to its data."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cyplugin.base.options.delivery import STRIPES, Stripes
from cyplugin.model.experiment import Condition
from cyplugin.model.matches import MatchedExperiment
from cyplugin.model.values import Values
from engine.base import Floats


@dataclass(frozen=True)
class Colouring:
    """What colours a view, and where its colour scales end."""

    heading: str
    """The name of the condition that is shown, or of the contrast or cohort."""
    edge_column: str
    """"relative_flux", or "correlation" for a cohort, whose nodes have no colour."""
    edge_limit: float
    """The edges' scale runs from minus this to plus this, as the nodes' does for `value_limit`."""
    value_limit: float | None = None
    scale_assumed: bool = False
    medians: dict[str, float] = field(default_factory=dict)
    """Each condition's median flux. The heading is the one that is shown."""
    contrast: list[str] = field(default_factory=list)
    """Two conditions, if the colours show the first minus the second."""
    experiment: str = ""
    titles: dict[str, str] = field(default_factory=dict)
    """What to call each condition in a picture."""
    activity_limit: float = 5.0
    stripes: Stripes = STRIPES.default

    @property
    def title(self) -> str:
        """What to call the heading in a picture."""
        return self.title_of(self.heading)

    def title_of(self, name: str) -> str:
        """Return what to call a condition in a picture."""
        return self.titles.get(name, name)

    @cached_property
    def conditions(self) -> list[Condition]:
        """The conditions that these scales were fitted to."""
        return [Condition(name, self.title_of(name)) for name in self.medians]


def colouring(
    data: Values | MatchedExperiment, shown: int, values: Floats, flux: Floats, medians: Floats
) -> Colouring:
    """Fit the nodes' and the edges' scale to all conditions, so that their pictures compare.

    Parameters
    ----------
    shown
        The index of the condition that colours the view at first.
    values, flux
        Those of the nodes and edges that are drawn, with a row for each condition.
    medians
        Each condition's median flux over the whole result.
    """
    return Colouring(
        heading=data.conditions[shown].name,
        edge_column="relative_flux",
        edge_limit=scale_limit(flux - medians[:, None]),
        value_limit=scale_limit(values),
        scale_assumed=data.experiment.scale_assumed,
        medians=dict(zip(map(str, data.conditions), medians.tolist(), strict=True)),
        experiment=data.experiment.name,
        titles={condition.name: condition.title for condition in data.conditions},
    )


def scale_limit(table: Floats, share: float = 0.9) -> float:
    """Return a round number that covers this `share` of every row."""
    finite = (np.abs(row[np.isfinite(row)]) for row in table)
    reach = max((np.quantile(row, share) for row in finite if len(row)), default=0.0)
    steps = (0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 50)
    return float(next((step for step in steps if step >= reach), 100))
