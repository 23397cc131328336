"""What the charts have in common: their data, colours and heading."""

from dataclasses import dataclass
from textwrap import fill

import pandas as pd
from matplotlib.figure import Figure

from cyplugin.figures.rendering import write
from cyplugin.model.experiment import Condition
from cyplugin.views import style

RED, BLUE = style.ramp("NODE_BACKGROUND_COLOR", [0.85, -0.85])
GREY, INK = "#B8B8B8", "#404040"
WIDE = 400
"""A figure of more points than this has two journal columns."""
MARGIN, LINE = 4.0, 9.0
_LETTER = 3.4
"""The width of an average letter, in points."""


@dataclass(frozen=True)
class Plot:
    """What one chart shows."""

    table: pd.DataFrame
    conditions: list[Condition]
    shown: Condition
    is_chosen: bool
    """Whether the user asked for the `shown` condition."""
    level: float
    """The FDR that counts as significant."""
    title: str | None

    def heading(self, usual: str, remark: str, width: float) -> "Heading":
        """Return the user's title or else the `usual` one, and a remark, wrapped to `width`."""
        letters = int((width - 2 * MARGIN) / _LETTER)
        return Heading(fill(self.title or usual, letters * 3 // 4), fill(remark, letters))


@dataclass(frozen=True)
class Heading:
    """A chart's title, and what it says below that."""

    title: str
    remark: str

    @property
    def height(self) -> float:
        """The points that it takes, from the top of the figure."""
        return self._title_height + LINE * len(self.remark.splitlines()) + MARGIN

    def draw(self, figure: Figure) -> None:
        """Write it in the top left corner."""
        write(figure, MARGIN, MARGIN, self.title, weight="bold", size="large")
        write(figure, MARGIN, self._title_height, self.remark, color=INK)

    @property
    def _title_height(self) -> float:
        return MARGIN + 1 + 11 * len(self.title.splitlines())
