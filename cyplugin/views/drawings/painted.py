"""Values and scores on a drawing. The nodes and edges of such a view are its boxes and lines."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cyplugin.inputs.pathways.diagram import is_diagram, molecules, processes, states_its_heads
from cyplugin.model.cells import text
from cyplugin.model.drawing import Box, Drawing, Line
from cyplugin.model.experiment import Condition
from cyplugin.model.network import Network
from cyplugin.model.values import Values
from cyplugin.views import style
from cyplugin.views.cells import heads, node_columns
from cyplugin.views.colouring import Colouring, colouring, scale_limit
from cyplugin.views.columns import own_columns
from cyplugin.views.drawings import emphasis
from cyplugin.views.drawings.rows import as_drawn, on_boxes, on_lines
from cyplugin.views.drawings.sites import with_sites
from cyplugin.views.filters.filtering import with_fdr
from cyplugin.views.view import PAINTED, View
from engine.base import Bools, Ints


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
        drawing=replace(drawing, marks=marks),
    )
    return with_fdr(view)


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
