"""Whether a network's own drawing is painted."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from cyplugin.base.errors import CytoscapeError, InputError
from cyplugin.base.limits import MAX_DRAWING, MAX_VIEW_EDGES
from cyplugin.base.options.delivery import KEEP_LAYOUT
from cyplugin.inputs.pathways.diagram import (
    is_diagram,
    is_phosphosite,
    molecules,
    phosphates,
    processes,
    states_its_heads,
)
from cyplugin.model.cells import text
from cyplugin.model.drawing import Box, Drawing, Line
from cyplugin.model.experiment import Condition
from cyplugin.model.network import Drawn, Network
from cyplugin.model.values import Values
from cyplugin.views import style
from cyplugin.views.colour_scales import Colouring, colouring, scale_limit
from cyplugin.views.columns import heads, node_columns, own_columns
from cyplugin.views.drawings import emphasis
from cyplugin.views.view import PAINTED, View
from engine.base import Bools, Ints

_MOST_NODES, _MOST_EDGES, _MOST_EDGES_PER_NODE = 500, 1_000, 3
"""Beyond these a network is a hairball, unless a curator drew it."""


def drawing_for(network: Network, keep_layout: bool | None) -> Drawing | None:
    """Return the drawing to paint. Unless the user has chosen, that is one which can be read."""
    drawn, load = as_drawn(network).network, network.load_drawing
    nodes, edges = len(drawn.nodes), len(drawn.edges)
    if keep_layout:
        if load is None:
            advice = " needs a network in Cytoscape, or a file with positions."
            raise InputError(f"{network.name} has no drawing to keep. ", KEEP_LAYOUT, advice)
        if nodes + edges >= MAX_DRAWING:
            raise InputError(KEEP_LAYOUT, f" works below {MAX_DRAWING:,} nodes and edges together.")
        return load()
    is_clear = nodes <= _MOST_NODES and edges <= min(_MOST_EDGES, _MOST_EDGES_PER_NODE * nodes)
    if (
        keep_layout is None
        and load
        and (is_clear or (is_diagram(drawn) and edges <= MAX_VIEW_EDGES))
    ):
        with suppress(InputError, CytoscapeError):  # it has no view, or is no longer open
            drawing = load()
            is_laid_out = 2 * len({box.centre for box in drawing.nodes.values()}) > nodes
            return drawing if is_laid_out else None
    return None


def painted_view(
    data: Values,
    drawing: Drawing,
    title: str,
    nodes: pd.DataFrame,
    edges: pd.DataFrame,
    colours: Colouring,
) -> View:
    """Paint a drawing with a view's columns for each node and each edge of the network."""
    network, drawn = data.network, as_drawn(data.network)
    read, source = network.interactions, drawn.network
    if read.sign.any() and not states_its_heads(source):  # its signs may have been colours
        edges = edges.assign(head=heads(read.sign, read.directed))
    lines = on_lines(edges, drawn.edge_of, len(source.edges))
    lines["rank"] = (-lines[colours.edge_column].abs().round(9)).rank(method="min")
    boxes = on_boxes(network, nodes)
    is_molecule = ((drawn.node_of >= 0) | (not is_diagram(source))) & ~processes(source)
    boxes["has_value"] = boxes["has_value"].where(is_molecule | boxes["value"].notna())
    boxes, is_phosphate = with_sites(boxes, data, drawing, Condition(colours.heading))
    view = view_of(source, drawing, title, boxes, lines, source.pairs, colours)
    assert view.drawing is not None
    return _repainted(view, view.drawing, is_molecule | is_phosphate)


def _repainted(view: View, drawing: Drawing, is_molecule: Bools) -> View:
    """Bring forward what has a value or a score in a view, and let the other molecules recede."""
    values = view.nodes[[condition.column("value") for condition in view.conditions]]
    has_value, is_scored = values.notna().any(axis=1).tolist(), view.edges["rank"].notna().tolist()
    thickness, has_scores = emphasis.thickness_for(drawing), any(is_scored)
    held = [box for row, box in drawing.nodes.items() if is_molecule[row]]
    joins_a_molecule = is_molecule[view.pairs[:, 0]] | is_molecule[view.pairs[:, 1]]

    def line(mark: Line) -> Line:
        if mark.edge is not None and is_scored[mark.edge]:
            return emphasis.scored(mark, thickness)
        # What has no head and touches no molecule is a membrane, or part of some shape.
        is_link = {mark.start, mark.end} != {"none"} or (
            mark.edge is not None and joins_a_molecule[mark.edge]
        )
        return emphasis.unscored(mark, thickness) if has_scores and is_link else mark

    def box(mark: Box) -> Box:
        if mark.node is not None and has_value[mark.node]:
            return emphasis.measured(named(mark, view.nodes), thickness)
        if mark.node is not None and is_molecule[mark.node]:
            return emphasis.unmeasured(mark)
        holds = (m.width < mark.width and mark.holds(m.centre) for m in held)
        return emphasis.background(mark) if mark.fills and any(holds) else mark

    prepared = (line(mark) if isinstance(mark, Line) else box(mark) for mark in drawing.marks)
    marks = emphasis.in_sight(prepared, drawing)
    return replace(view, drawing=replace(drawing, marks=marks))


def on_found_drawing(view: View, drawing: Drawing) -> View:
    """Give a view the drawing that its CX2 or Cytoscape has. Its molecules have a label."""
    return _repainted(view, drawing, view.nodes["label"].notna().to_numpy())


def values_view(data: Values, shown: int, drawing: Drawing) -> View:
    """Paint a drawing with values alone, as one with no interactions must be."""
    network, conditions = data.network, data.conditions
    names = ["relative_flux", *(condition.column("flux") for condition in conditions)]
    edges = pd.DataFrame(np.nan, index=range(len(network.edges)), columns=names)
    none = np.empty((len(conditions), 0))
    colours = colouring(data, shown, data.log2, none, np.zeros(len(conditions)))
    nodes = node_columns(value_table(data), data.labels, conditions[shown])
    return painted_view(data, drawing, f"Values: {network.name}", nodes, edges, colours)


def value_table(data: Values) -> pd.DataFrame:
    """Make a table of each node's name and values."""
    values = {c.column("value"): row for c, row in zip(data.conditions, data.log2, strict=True)}
    table = pd.DataFrame({"name": data.network.names} | data.provenance() | values)
    return table.join(data.change_columns())


def on_one_scale(views: Sequence[View]) -> list[View]:
    """Give painted drawings the same colour scales, fitted to all that they show together."""
    scales = [view.colouring for view in views if view.colouring]
    values = [view.nodes[c.column("value")] for view in views for c in view.conditions]
    flux = [view.relative_flux(c) for view in views for c in view.conditions]
    value_limit, edge_limit = (
        scale_limit(np.hstack([[], *cells])[None]) for cells in (values, flux)
    )
    return [
        replace(view, colouring=replace(own, value_limit=value_limit, edge_limit=edge_limit))
        for view, own in zip(views, scales, strict=True)
    ]


def named(box: Box, boxes: pd.DataFrame) -> Box:
    """Label a box that has a value but no text: a style may have drawn its name as an image."""
    if box.label.text.strip() or box.node is None:
        return box
    return replace(box, label=replace(box.label, text=boxes["label"].iat[box.node]))


def view_of(
    drawn: Network,
    drawing: Drawing,
    title: str,
    boxes: pd.DataFrame,
    lines: pd.DataFrame,
    pairs: Ints,
    colours: Colouring | None,
) -> View:
    """Make the view of a drawing that is ready for its colours. Lines get their `head`, if any."""
    marks = drawing.marks
    if "head" in lines:
        shapes = style.evaluate("EDGE_TARGET_ARROW_SHAPE", lines)
        stated = set(np.flatnonzero(lines["head"].notna()).tolist())
        marks = tuple(
            replace(m, start="none", end=shapes[m.edge])
            if isinstance(m, Line) and m.edge in stated
            else m
            for m in marks
        )
    has_sites = "value" in boxes and bool(boxes["value"][~molecules(drawn)].notna().any())
    view = View(
        kind=PAINTED,
        title=title,
        nodes=_with_own(boxes.assign(name=text(drawn.nodes["name"])), drawn.nodes),
        edges=_with_own(lines.assign(members=_members(drawing, boxes, pairs)), drawn.edges),
        pairs=pairs,
        shown=np.isin(np.arange(len(lines)), list(drawing.edges)),
        caption=["small circles are single sites"] * has_sites,
        colouring=colours,
        is_painted=True,
        drawing=replace(drawing, marks=marks),
    )
    return view.with_filter_columns()


def _members(drawing: Drawing, boxes: pd.DataFrame, pairs: Ints) -> list[str]:
    """Name the molecules inside the groups that each line ends on, joined by bars."""
    labels, drawn = text(boxes["label"]), drawing.nodes
    labelled = [(labels[row], box.centre) for row, box in drawn.items() if labels[row]]
    inside = {
        row: [label for label, centre in labelled if drawn[row].holds(centre)]
        for row in np.unique(pairs).tolist()
        if row in drawn and not labels[row]
    }
    return ["|".join([*inside.get(a, ()), *inside.get(b, ())]) for a, b in pairs.tolist()]


def _with_own(table: pd.DataFrame, source: pd.DataFrame) -> pd.DataFrame:
    own = own_columns(source, np.arange(len(source)))
    return table.drop(columns=own.columns, errors="ignore").join(own)


def as_drawn(network: Network) -> Drawn:
    """Return a network's boxes and lines. Where it has no notation, those are its own rows."""
    edges = np.arange(len(network.edges)).repeat(2).reshape(-1, 2)
    return network.drawn or Drawn(network, np.arange(len(network.nodes)), edges)


def on_boxes(network: Network, nodes: pd.DataFrame) -> pd.DataFrame:
    """Give every box its node's cells. `nodes` is indexed by the network's rows."""
    flags = dict.fromkeys(nodes.columns.intersection(["has_value"]), "boolean")
    return nodes.astype(flags).reindex(as_drawn(network).node_of).reset_index(drop=True)


def on_lines(edges: pd.DataFrame, line_and_edge: Ints, count: int) -> pd.DataFrame:
    """Give each of `count` lines the mean of its edges' numbers, and the best of their tests.

    Words are those of its best edge.
    """
    if "rank" in edges:
        line_and_edge = line_and_edge[np.argsort(edges["rank"].to_numpy()[line_and_edge[:, 1]])]
    line, edge = line_and_edge.T

    def summary(name: str) -> str:
        if edges[name].dtype.kind != "f":
            return "first"
        return "min" if name == "rank" or name.partition("_")[0] in ("p", "fdr") else "mean"

    how = {name: summary(name) for name in edges.columns}
    lines: pd.DataFrame = edges.iloc[edge].groupby(line).agg(how)
    return lines.reindex(range(count))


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
