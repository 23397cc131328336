"""What the page holds of a result."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.base.arrows import with_drawn_arrows
from cyplugin.base.limits import MAX_PAGE_CELLS
from cyplugin.base.options.filters import FILTERS
from cyplugin.base.wording import Line, by_label, worded
from cyplugin.model.cells import text
from cyplugin.model.experiment import Condition
from cyplugin.model.facts.statements import Statement
from cyplugin.model.summary import Summary
from cyplugin.model.time_course import in_time_order
from cyplugin.outputs.folder.record import versions
from cyplugin.outputs.page.columns import headings, in_order_of, plain
from cyplugin.outputs.page.findings import findings_data
from cyplugin.outputs.page.measurements import measurements_data
from cyplugin.outputs.page.ranking import ranking_data
from cyplugin.outputs.page.views import view_data
from cyplugin.views import style
from cyplugin.views.filters import distinct
from cyplugin.views.view import View

TARGETS = "targets"
"""The figure of the view `regulators.cx2`, since that name belongs to the chart."""
ON_THE_PAGE = ("regulators", "volcano", TARGETS)
"""The saved figures that the page draws for itself."""


@dataclass(frozen=True)
class Report:
    """Views, tables by the name of their file, and text."""

    views: Sequence[View]
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    summary: Sequence[Line] = ()
    methods: str = ""
    charts: Mapping[str, bytes] = field(default_factory=dict)
    """SVG files, by name."""
    can_draw: bool = False
    """Whether the page's host can draw a ranked pathway or regulator that has no view yet."""
    findings: Sequence[Statement] = ()
    """What the first screen says."""
    is_for_maker: bool = False
    """Whether the reader has the inputs. Only then is the `summary` shown, which names them."""

    @classmethod
    def of(
        cls, views: Sequence[View], tables: Mapping[str, pd.DataFrame], summary: Summary
    ) -> "Report":
        """Word a run's summary for the panel, which has no command line."""
        lines = [(heading, worded(sentence, by_label)) for heading, sentence in summary.lines()]
        return cls(
            views, tables, lines, summary.paragraph(versions()), findings=summary.statements()
        )

    @property
    def title(self) -> str:
        """What a browser's tab says."""
        return self.views[0].full_title if self.views else "CyFlux result"

    def as_data(self) -> dict[str, Any]:
        """Return what the script reads. Views stand in for the tables of edges and nodes."""
        views, tables = self.views, self.tables
        left_out = {"matches", "measurements", *(("targets", "edges", "nodes") if views else ())}
        conditions = in_time_order(next((its.conditions for its in views if its.conditions), []))
        measured, rows_of_targets = measurements_data(tables, views, conditions)
        return {
            "views": [view_data(view) | {"place": views.index(view)} for view in distinct(views)],
            "findings": findings_data(self.findings),
            "conditions": [(its.name, its.title) for its in conditions],
            "measured": measured,
            "ranking": ranking_data(tables, views, conditions, rows_of_targets),
            "ramp": style.ramp("NODE_BACKGROUND_COLOR", np.linspace(-1, 1, 21)),
            "tables": [_table(k, tables[k], conditions) for k in tables if k not in left_out],
            "can_draw": self.can_draw,
            "matches": _cells(self._matches()),
            "charts": {k: base64.b64encode(svg).decode() for k, svg in self.charts.items()},
            "options": {its.name: {"label": its.label, "help": its.help} for its in FILTERS},
            "log": [(h, with_drawn_arrows(line)) for h, line in self.summary if self.is_for_maker],
            "methods": self.methods,
        }

    def _matches(self) -> pd.DataFrame:
        """Take the rows of the user's table that belong to a node of some view, and no others."""
        matches = self.tables.get("matches", pd.DataFrame(columns=["node"]))
        names = {name for view in self.views for name in view.nodes["name"] if name}
        return matches[matches["node"].isin(names)]


def _table(name: str, table: pd.DataFrame, conditions: Sequence[Condition]) -> dict[str, Any]:
    if "signed_route" in table:
        routes = list(map(with_drawn_arrows, text(table["signed_route"])))
        table = table.drop(columns="route").assign(signed_route=routes)
    table = table[in_order_of(conditions, table.columns)]
    first = table.head(MAX_PAGE_CELLS // table.shape[1])
    first = first.set_axis(headings(table, conditions), axis=1)
    return {"name": name.capitalize(), "total": len(table)} | _cells(first)


def _cells(table: pd.DataFrame) -> dict[str, Any]:
    rows = zip(*(plain(column) for _, column in table.items()), strict=True)
    return {"columns": list(map(str, table.columns)), "rows": list(rows)}
