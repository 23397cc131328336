"""What an analysis hands to its `Result` beside the tables."""

from abc import ABC, abstractmethod
from typing import ClassVar

import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.outputs.folder.contents import Chart
from cyplugin.views.columns import SourceColumns
from cyplugin.views.view import View


class Findings(ABC):
    """What an analysis keeps beside its tables. The rest is made from this data on demand."""

    panel_for_each_condition: ClassVar[bool] = True
    """Whether a view's figure may show all conditions, or only the one that colours it."""

    @abstractmethod
    def views(self) -> list[View]:
        """Make the pictures, the main one first."""

    def matches(self) -> pd.DataFrame | None:
        """Say what became of each row of the values."""
        return None

    def charts(self) -> dict[str, Chart]:
        """Return further figures, by the name of their file."""
        return {}

    def source_columns(self) -> SourceColumns | None:
        """Return the columns for the source network."""
        return None

    def routes(self, source: str, target: str, count: int) -> pd.DataFrame:
        """List the likeliest routes behind an edge."""
        raise InputError("Only a reduced network has hidden routes.")
