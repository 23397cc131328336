"""Several values on one node: a stripe for each of its sites, or for each condition."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cyplugin.base.options.delivery import Stripes
from cyplugin.model.experiment import Condition, seconds
from cyplugin.model.values import Reading
from cyplugin.views.view import View, once_per_view

_TIME_POINTS = range(3, 13)


@once_per_view
def stripes(view: View) -> dict[int, list[Reading]]:
    """Return the stripes of each node that has several, from left to right."""
    if conditions := striped_conditions(view):
        return _of_conditions(view, conditions)
    if view.colouring is None or view.colouring.stripes == "none":
        return {}
    readings = view.readings.get(view.colouring.heading, ())
    return {row: list(its) for row, its in enumerate(readings) if len(its) > 1}


def with_stripes(view: View, how: Stripes) -> View:
    """Choose what a view's nodes have a stripe for."""
    if view.colouring is None or view.colouring.stripes == how:
        return view
    return replace(view, colouring=replace(view.colouring, stripes=how))


def striped_conditions(view: View) -> list[Condition]:
    """List the conditions that are stripes: on request, or if they make a short time course."""
    conditions, how = view.conditions, view.colouring and view.colouring.stripes
    times = seconds([condition.name for condition in conditions])
    is_course = how == "auto" and times and len(conditions) in _TIME_POINTS
    if len(conditions) < 2 or not (is_course or how == "conditions"):
        return []
    return [conditions[k] for k in np.argsort(times, kind="stable")] if times else conditions


def _of_conditions(view: View, conditions: list[Condition]) -> dict[int, list[Reading]]:
    assert view.colouring is not None
    names = [view.colouring.title_of(condition.name) for condition in conditions]
    values = np.column_stack([view.node_values(condition) for condition in conditions])
    changed = np.column_stack([view.changed(condition) for condition in conditions])
    return {
        row: list(map(Reading, names, values[row].tolist(), changed[row].tolist()))
        for row in np.flatnonzero(pd.notna(values).any(axis=1)).tolist()
    }
