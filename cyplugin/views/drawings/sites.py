"""The values of phosphosites, on the states that a drawing has for them."""

from collections import Counter

import numpy as np
import pandas as pd

from cyplugin.inputs.pathways.structure import is_phosphosite, phosphates
from cyplugin.model.condition import Condition
from cyplugin.model.drawing import Drawing
from cyplugin.model.values import Values
from cyplugin.views.cells import node_columns
from engine.base import Bools


def with_sites(
    boxes: pd.DataFrame, data: Values, drawing: Drawing, shown: Condition
) -> tuple[pd.DataFrame, Bools]:
    """Fill in the columns of each phosphate whose molecule has them. Also mark all phosphates.

    A table without sites marks none, so the states stay as the curator drew them.
    """
    drawn, is_phosphate = data.network.drawn, np.zeros(len(boxes), dtype=bool)
    if drawn is None or not data.measurements.features.distinct:
        return boxes, is_phosphate
    found = phosphates(drawn.network, drawing)
    is_phosphate[[phosphate.state for phosphate in found]] = True
    on_each_box, rows_of = Counter(phosphate.owner for phosphate in found), {}
    for state, owner, site in found:
        is_clear = site or on_each_box[owner] == 1
        if is_clear and pd.notna(boxes["label"].iat[owner]):
            rows_of[state] = _rows(data, drawn.node_of[owner], site)
    rows_of = {state: rows for state, rows in rows_of.items() if rows}
    if rows_of:
        table = pd.DataFrame([_cells(data, rows) for rows in rows_of.values()])
        states = node_columns(table, table["name"], shown).set_axis(list(rows_of))
        boxes = boxes.copy()
        boxes.loc[states.index, states.columns] = states
    return boxes, is_phosphate


def _rows(data: Values, node: int, site: str) -> list[int]:
    """Find the rows that measure a site, with the fewest others. No site means the only one."""
    links, features = data.rows.links, data.measurements.features
    named = {}
    for row in links.row[(links.node == node) & data.measurements.has_value[links.row]].tolist():
        by_gene = dict(zip(features.genes[row], features.sites[row], strict=False))
        sites = by_gene.get(data.network.names[node], set().union(*features.sites[row]))
        if site in sites if site else any(map(is_phosphosite, sites)):
            named[row] = frozenset(sites)
    if not site and len(set(named.values())) > 1:
        return []
    fewest = min(map(len, named.values()), default=0)
    return [row for row, sites in named.items() if len(sites) == fewest]


def _cells(data: Values, rows: list[int]) -> dict[str, object]:
    measurements = data.measurements
    means = pd.DataFrame(measurements.change[:, rows]).mean(axis=1)
    fdr = measurements.fdr
    least = None if fdr is None else np.fmin.reduce(fdr[:, rows], axis=1, keepdims=True)
    changed = measurements.count_as_changed(means.to_numpy()[:, None], least)
    cells: dict[str, object] = {"name": measurements.features.labels[rows[0]]}
    for condition, mean, has_changed in zip(data.conditions, means, changed[:, 0], strict=True):
        cells |= {condition.column("value"): mean, condition.column("changed"): has_changed}
    return cells
