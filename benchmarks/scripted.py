"""What `cyflux flux` leaves in Cytoscape, made instead with py4cytoscape's high-level calls."""

import numpy as np
import pandas as pd

import cyplugin
from cyplugin.views import style
from cyplugin.views.filters import distinct
from cyplugin.views.legend import Text, legend


def flux_by_script(url, source, values, title, *, whole):
    """Write the columns, and open the view. Only a `whole` view has more than its colours."""
    import py4cytoscape as p4c  # CyFlux has imported it by now, without its log folder

    at = {"base_url": url}
    edges = p4c.get_table_columns("edge", network=source, **at)
    result = cyplugin.flux(p4c.create_networkx_from_network(source, **at), values)
    p4c.load_table_data(result.nodes, "name", network=source, **at)
    flux = pd.DataFrame({"SUID": edges.index, "flux": result.edges.iloc[:, -1].to_numpy()})
    p4c.load_table_data(flux, "SUID", "edge", "SUID", network=source, **at)
    for view in distinct(result.views):
        name, names = f"{title} {view.kind}", view.nodes["name"].to_numpy()
        lines = view.edges.assign(source=names[view.pairs[:, 0]], target=names[view.pairs[:, 1]])
        nodes = view.nodes[view.shown_nodes].rename(columns={"name": "id"})
        suid = p4c.create_network_from_data_frames(nodes, lines[view.shown], name, name, **at)
        there = at | {"network": suid}
        p4c.create_visual_style(name, mappings=_mappings(p4c, view, there, whole), **at)
        p4c.set_visual_style(name, **there)
        if whole:
            places = view.positions[view.shown_nodes].T.tolist()
            p4c.set_node_position_bypass(list(nodes["id"]), *places, **there)
            _legend(p4c, view, there)
            p4c.fit_content(**there)
    if whole:
        p4c.create_column_filter(title, "rank", [1, 100], "BETWEEN", type="edges", **there)


def _mappings(p4c, view, there, whole):
    """Map every property at once, which is the quickest way that py4cytoscape has."""

    def colours(name, limit):
        return "c", [-limit, 0, limit], style.ramp(name, [-1, 0, 1])

    scales = view.colouring
    mappings = [
        ("node label", "label", "p"),
        ("node fill color", "value", *colours("NODE_BACKGROUND_COLOR", scales.value_limit)),
        ("edge paint", "relative_flux", *colours("EDGE_LINE_COLOR", scales.edge_limit)),
    ]
    if whole:
        mappings += [
            ("node width", "width", "p"),
            ("node tooltip", "tooltip", "p"),
            ("edge tooltip", "tooltip", "p"),
            ("edge target arrow shape", "head", "d", ["unsigned"], ["DIAMOND"]),
        ]
    return [p4c.map_visual_property(*mapping, **there) for mapping in mappings]


def _legend(p4c, view, there):
    left, top = view.positions[:, 0].max() + 100, view.positions[:, 1].min()
    for mark in legend(view).marks:
        if isinstance(mark, Text):
            p4c.add_annotation_text(mark.text, left + mark.x, top + mark.y, **there)
        else:
            (x, y), (width, height) = np.min(mark.corners, axis=0), np.ptp(mark.corners, axis=0)
            box = {"x_pos": left + x, "y_pos": top + y, "width": width, "height": height}
            p4c.add_annotation_shape("RECTANGLE", fill_color=mark.fill, **box, **there)
