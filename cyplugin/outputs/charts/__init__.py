"""The charts that are drawn from a result's tables, and so from a saved folder too."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from cyplugin.base.options.filters import CONDITION
from cyplugin.base.options.tables import CHANGED_FDR
from cyplugin.model.experiment import Condition, find_condition
from cyplugin.model.time_course import in_time_order
from cyplugin.outputs.charts.pathways import draw_pathways
from cyplugin.outputs.charts.plot import Plot
from cyplugin.outputs.charts.regulators import draw_regulators
from cyplugin.outputs.charts.volcano import draw_volcano
from cyplugin.outputs.page.measurements import measurements, where_nodes_are
from cyplugin.views.view import View


def charts_of(
    tables: Mapping[str, pd.DataFrame],
    views: Sequence[View],
    values: Mapping[str, Any] | None,
    condition: str | None = None,
    title: str | None = None,
) -> dict[str, Callable[[float], Figure]]:
    """Return the charts that a result's tables allow, by the name of their file.

    Parameters
    ----------
    tables, views
        The result's tables by the name of their file, and its views.
    values
        The summary's facts on the values, as `run.json` has them.
    condition
        The condition to draw. By default it is the one that the views open on.
    title
        The user's title, if any.
    """
    if not values or values["cohort"]:
        return {}
    titles = values.get("titles", {})
    conditions = [Condition(name, titles.get(name, name)) for name in values["conditions"]]
    name = condition
    if view := next((its for its in views if its.conditions), None):
        conditions, name = view.conditions, condition or str(view.condition or view.conditions[0])
    shown = conditions[find_condition(conditions, name, CONDITION)]
    level = values.get("changed_fdr", CHANGED_FDR.default)
    about = in_time_order(conditions), shown, bool(condition), level, title
    where = where_nodes_are(tables)
    volcano = partial(draw_volcano, is_whole="measurements" in tables, where=where)
    drawn: dict[str, tuple[Callable[[Plot, float], Figure], pd.DataFrame]] = {
        "ranking": (draw_pathways, tables.get("pathways", pd.DataFrame())),
        "regulators": (draw_regulators, tables.get("regulators", pd.DataFrame())),
        "volcano": (volcano, measurements(tables, views, conditions)),
    }
    return {k: partial(draw, Plot(its, *about)) for k, (draw, its) in drawn.items() if len(its)}
