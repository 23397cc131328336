"""Values and scores on a network's own drawing, such as a pathway diagram or a user's layout.

`drawing_for` says whether there is one to paint, and `painted_view` paints it. `overlay.py` draws
new edges over it.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from statistics import median

import numpy as np
import pandas as pd

from cyplugin.base.errors import CytoscapeError, InputError
from cyplugin.base.limits import MAX_DRAWING, MAX_VIEW_EDGES
from cyplugin.base.options.delivery import KEEP_LAYOUT
from cyplugin.base.wording import Message, counted
from cyplugin.inputs.drawings.sketch import line_heads
from cyplugin.inputs.pathways.diagram import (
    is_diagram,
    molecules,
    phosphates,
    processes,
    states_its_heads,
)
from cyplugin.model.cells import text
from cyplugin.model.drawing import Box, Drawing, Line
from cyplugin.model.drawing.connectors import fanned, joined
from cyplugin.model.experiment import Condition
from cyplugin.model.matches import MatchedExperiment
from cyplugin.model.network import Drawn, Network
from cyplugin.model.network.routes import edge_routes
from cyplugin.model.sites import Site
from cyplugin.model.values import Values
from cyplugin.views import emphasis, style
from cyplugin.views.colour_scales import Colouring, colouring, scale_limit
from cyplugin.views.columns import heads, node_columns, own_columns, readings_of
from cyplugin.views.pooling import on_lines, routes_on_lines, with_parts
from cyplugin.views.primitives import head
from cyplugin.views.view import PAGE, PAINTED, Opening, View
from engine.base import Bools, Ints
from engine.layout.geometry import spread

_MOST_NODES, _MOST_EDGES = 500, 1_000
"""A larger network's layout is painted only on request, unless a curator drew it."""
_DENSE = 3
"""With more edges than this for each node, the lines would bury the nodes."""
_MOST_COVERED = 0.2
"""The share of a layout's area that enlarged nodes may cover."""


def drawing_for(network: Network, keep_layout: bool | None) -> Drawing | None:
    """Return the network's own drawing if it is to be painted, and otherwise None.

    With `keep_layout` None, that is if the network is laid out, and small enough to be read.
    """
    drawn, load = as_drawn(network).network, network.load_drawing
    if keep_layout:
        if load is None:
            advice = " needs a network in Cytoscape, or a file with positions."
            raise InputError(f"{network.name} has no drawing to keep. ", KEEP_LAYOUT, advice)
        if len(drawn.nodes) + len(drawn.edges) >= MAX_DRAWING:
            raise InputError(KEEP_LAYOUT, f" works below {MAX_DRAWING:,} nodes and edges together.")
        return _with_legible_nodes(load(), drawn)
    if keep_layout is None and load and not _is_too_large(drawn):
        with suppress(InputError, CytoscapeError):  # it has no view, or is no longer open
            drawing = load()
            if 2 * len({box.centre for box in drawing.nodes.values()}) > len(drawn.nodes):
                return _with_legible_nodes(drawing, drawn)
    return None


def layout_notes(network: Network, keep_layout: bool | None) -> list[str]:
    """Return a note for the summary if `drawing_for` leaves out a layout that could be painted."""
    drawn = as_drawn(network).network
    can_be_kept = network.load_drawing and len(drawn.nodes) + len(drawn.edges) < MAX_DRAWING
    if keep_layout is None and can_be_kept and _is_too_large(drawn):
        size = f"{_MOST_NODES} nodes or {_MOST_EDGES:,} edges"
        problem = f"With over {size}, the network's own layout is not painted. To paint it, use "
        return [Message(problem, KEEP_LAYOUT, ".")]
    return []


def _is_too_large(drawn: Network) -> bool:
    if is_diagram(drawn):
        return len(drawn.edges) > MAX_VIEW_EDGES
    return len(drawn.nodes) > _MOST_NODES or len(drawn.edges) > _MOST_EDGES


def _is_dense(drawn: Network) -> bool:
    """Return True for a network such as STRING's, with many more edges than nodes."""
    return not is_diagram(drawn) and len(drawn.edges) > _DENSE * len(drawn.nodes)


def _with_legible_nodes(drawing: Drawing, drawn: Network) -> Drawing:
    """Enlarge a dense network's nodes if they are specks on a page, and part those that overlap."""
    if not (_is_dense(drawn) and drawing.nodes):
        return drawing
    centres, sizes = np.hsplit(drawing.boxes(len(drawn.nodes))[list(drawing.nodes)], 2)
    span, font = np.ptp(centres, axis=0), median(box.label.size for box in drawing.nodes.values())
    usual = style.default("NODE_LABEL_FONT_SIZE") / max(font, 1)
    legible = 1.1 * usual * (span / PAGE).max()
    fitting = np.sqrt(_MOST_COVERED * span.prod() / max(sizes.prod(axis=1).sum(), 1))
    if (factor := float(min(legible, fitting))) < 2:
        return drawing
    others = [m for m in drawing.marks if (m.node if isinstance(m, Box) else m.edge) is None]
    if not (others or drawing.images):  # shrink the layout instead, to suit the style's borders
        centres, factor = centres * usual / factor, usual
    places = spread(centres, sizes * factor, most=1.0).round(1) @ [1, 1j]
    boxes = {
        row: _enlarged(replace(box, centre=place), factor)
        for (row, box), place in zip(drawing.nodes.items(), places.tolist(), strict=True)
    }
    ends = [(boxes[a], boxes[b]) for a, b in drawn.pairs[list(drawing.edges)].tolist()]
    lines = [
        replace(line, points=joined(a, b, bends), head_size=factor * line.head_size)
        for line, (a, b), bends in zip(drawing.edges.values(), ends, fanned(ends), strict=True)
    ]
    return replace(drawing, marks=(*others, *lines, *boxes.values()))


def _enlarged(box: Box, factor: float) -> Box:
    label = replace(box.label, size=factor * box.label.size, offset=factor * box.label.offset)
    return replace(box, width=factor * box.width, height=factor * box.height, label=label)


def painted_view(
    data: Values,
    drawing: Drawing,
    title: str,
    nodes: pd.DataFrame,
    edges: pd.DataFrame,
    colours: Colouring,
) -> View:
    """Return the view of `data.network`'s own drawing, with values and scores on it.

    `nodes` and `edges` have a view's columns, with a row for each node and edge of the network.
    """
    network, drawn = data.network, as_drawn(data.network)
    source = drawn.network
    edges = edges.assign(rank=(-edges[colours.edge_column].abs().round(9)).rank(method="min"))
    lines = on_lines(edges, drawn.edge_of, len(source.edges))
    routes = edge_routes(network, np.arange(len(network.edges)), data.labels)
    boxes = on_boxes(network, nodes)
    is_molecule = ((drawn.node_of >= 0) | (not is_diagram(source))) & ~processes(source)
    boxes["has_value"] = boxes["has_value"].where(is_molecule | boxes["value"].notna())
    boxes, is_phosphate = with_sites(boxes, data, drawing, Condition(colours.heading))
    view = view_of(network, drawing, title, boxes, lines, source.pairs, colours)
    routes_drawn = routes_on_lines(routes, edges, drawn.edge_of, len(lines))
    view = replace(view, readings=readings_of(data, drawn.node_of), routes=routes_drawn)
    if network.drawn:
        read = network.interactions
        edges = edges.assign(head=heads(read.sign, read.directed))
        whole = replace(view, nodes=nodes, edges=edges, pairs=network.pairs, routes=routes)
        view = with_parts(view, whole, *_distinct_edges(network))
    assert view.drawing is not None
    view = _repainted(view, view.drawing, is_molecule | is_phosphate, is_dense=_is_dense(source))
    return _opening_on_strongest(view) if _is_dense(source) and lines["rank"].count() else view


def _distinct_edges(network: Network) -> tuple[Ints, Ints]:
    """Return the last two arguments of `with_parts`. An edge that is drawn twice counts once."""
    read, (line, edge) = network.interactions, as_drawn(network).edge_of.T
    ends = np.where(read.directed[:, None], network.pairs, np.sort(network.pairs, axis=1))
    alike = np.column_stack([ends, read.directed, read.transcriptional, read.sign])
    _, rows, part = np.unique(alike, axis=0, return_index=True, return_inverse=True)
    return rows, np.column_stack([line, part.ravel()[edge]])


def _opening_on_strongest(view: View) -> View:
    """Open each condition on as many lines as there are nodes: those furthest from the median."""
    openings = {}
    for condition in view.conditions:
        strength = view.relative_flux(condition).abs().round(9).where(view.shown)
        rank = np.asarray(strength.rank(method="first", ascending=False), dtype=float)
        edges, total = rank <= len(view.nodes), counted(int(view.shown.sum()), "edge")
        caption = [f"the {edges.sum():,} strongest of {total}", *view.caption]
        openings[condition.name] = Opening(edges, rank, caption)
    view = replace(view, openings=openings).with_filter_columns()
    shown = view.edges["rank"].to_numpy() <= len(view.nodes)
    return replace(view, shown=shown, caption=view.opening.caption)


def _repainted(view: View, drawing: Drawing, is_molecule: Bools, *, is_dense: bool) -> View:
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
        return emphasis.unscored(mark, thickness) if (has_scores or is_dense) and is_link else mark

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
    return _repainted(view, drawing, view.nodes["label"].notna().to_numpy(), is_dense=False)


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
    network: Network,
    drawing: Drawing,
    title: str,
    boxes: pd.DataFrame,
    lines: pd.DataFrame,
    pairs: Ints,
    colours: Colouring | None,
) -> View:
    """Return the view of a drawing that is ready for its colours.

    Parameters
    ----------
    boxes, lines
        A view's columns for each node and edge of `network` as it is drawn. Further rows of
        `lines` are lines that were added to `drawing`.
    pairs
        The rows of `boxes` that each line joins.
    """
    drawn = as_drawn(network).network
    drawing, lines = _with_signs(network, drawing, lines)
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
        drawing=drawing,
    )
    return view.with_filter_columns()


def _with_signs(
    network: Network, drawing: Drawing, lines: pd.DataFrame
) -> tuple[Drawing, pd.DataFrame]:
    """End every line in the sign that was read from the network, and put that in the column `head`.

    A style may show signs by colour, which painting takes away, or not at all. Lines that were
    added keep their `head`. In a network without signs, only lines that have one are changed.
    """
    drawn, read = as_drawn(network), network.interactions
    count = len(drawn.network.edges)
    named = lines.get("head", pd.Series(None, lines.index)).to_numpy(dtype=object, copy=True)
    marks = drawing.marks
    if states_its_heads(drawn.network):
        named[:count], stated = None, list(zip(*line_heads(drawn.network), strict=True))
        marks = tuple(
            _corrected(mark, *stated[mark.edge])
            if isinstance(mark, Line) and mark.edge is not None and mark.edge < count
            else mark
            for mark in marks
        )
    else:
        of_edges = pd.DataFrame({"head": heads(read.sign, read.directed)})
        own = on_lines(of_edges, drawn.edge_of, count)["head"]
        named[:count] = own.where(read.sign.any() | pd.notna(named[:count]))
    if has_head := set(np.flatnonzero(pd.notna(named)).tolist()):
        lines = lines.assign(head=named)
        shapes = style.evaluate("EDGE_TARGET_ARROW_SHAPE", lines)
        marks = tuple(
            replace(mark, start="none", end=shapes[mark.edge])
            if isinstance(mark, Line) and mark.edge in has_head
            else mark
            for mark in marks
        )
    else:
        lines = lines.drop(columns="head", errors="ignore")
    return replace(drawing, marks=marks), lines


def _corrected(line: Line, start: str, end: str) -> Line:
    """Keep a curator's arrowheads, unless a style has made them disagree on what is an inhibition.

    `start` and `end` are the arrowheads that the network's columns call for.
    """

    def kept(drawn: str, stated: str) -> str:
        return drawn if (head(drawn) == head("tee")) == (stated == "tee") else stated

    return replace(line, start=kept(line.start, start), end=kept(line.end, end))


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


def with_sites(
    boxes: pd.DataFrame, data: Values, drawing: Drawing, shown: Condition
) -> tuple[pd.DataFrame, Bools]:
    """Fill in the columns of each phosphate whose molecule has them. Also mark all phosphates.

    A table without sites marks none, so the states stay as the curator drew them.
    """
    drawn, is_phosphate = data.network.drawn, np.zeros(len(boxes), dtype=bool)
    assays = [own for own in data.data.each if own.assay.features.distinct]
    if drawn is None or not assays:
        return boxes, is_phosphate
    found = phosphates(drawn.network, drawing)
    is_phosphate[[phosphate.state for phosphate in found]] = True
    on_each_box, cells_of = Counter(phosphate.owner for phosphate in found), {}
    for (state, owner, site), own in product(found, reversed(assays)):  # the first table wins
        is_clear = site or on_each_box[owner] == 1
        is_clear = is_clear and pd.notna(boxes["label"].iat[owner])
        if is_clear and (rows := _rows(own, drawn.node_of[owner], site)):
            cells_of[state] = _cells(own, rows)
    if cells_of:
        unmeasured = {shown.column("value"): np.nan, shown.column("changed"): False}
        table = pd.DataFrame([unmeasured | cells for cells in cells_of.values()])
        states = node_columns(table, table["name"], shown).set_axis(list(cells_of))
        boxes = boxes.copy()
        boxes.loc[states.index, states.columns] = states
    return boxes, is_phosphate


def _rows(data: MatchedExperiment, node: int, site: Site | None) -> list[int]:
    """Find the rows that measure a site, with the fewest others. No site means the only one."""
    matched, named = data.matched, {}
    for link in np.flatnonzero((matched.node == node) & matched.is_measured).tolist():
        sites = matched.sites[link]
        if site in sites if site else any(one.is_phosphosite for one in sites):
            named[int(matched.feature[link])] = frozenset(sites)
    if not site and len(set(named.values())) > 1:
        return []
    fewest = min(map(len, named.values()), default=0)
    return [row for row, sites in named.items() if len(sites) == fewest]


def _cells(data: MatchedExperiment, rows: list[int]) -> dict[str, object]:
    assay = data.assay
    means = pd.DataFrame(assay.change[:, rows]).mean(axis=1)
    p = assay.p
    least = None if p is None else np.fmin.reduce(p[:, rows], axis=1, keepdims=True)
    changed = assay.count_as_changed(means.to_numpy()[:, None], least)
    moved = data.matched.renumbering(np.flatnonzero(data.matched.feature == rows[0]))
    cells: dict[str, object] = {"name": assay.features.labels[rows[0]] + moved}
    for condition, mean, has_changed in zip(data.conditions, means, changed[:, 0], strict=True):
        cells |= {condition.column("value"): mean, condition.column("changed"): has_changed}
    return cells
