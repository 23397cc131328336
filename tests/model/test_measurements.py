"""The table of every measurement, on invented values."""

import networkx as nx
import pytest

import cyplugin
from tests.samples import write


@pytest.mark.parametrize("analysis", [cyplugin.flux, cyplugin.reduce, cyplugin.explain])
def test_a_row_with_a_nodes_id_is_called_as_that_node_is_drawn(analysis):
    graph = nx.DiGraph([("YPL248C", "YBR020W"), ("YPL248C", "YBR018C")])
    nx.set_edge_attributes(graph, "activates", "interaction")
    nx.set_node_attributes(graph, {"YPL248C": "GAL4", "YBR020W": "GAL1"}, "COMMON")
    table = write("table.csv", "gene,log2FC\nYPL248C,-1\nYBR020W,-2\nYBR018C,-2\nYIL162W,0.5\n")
    rows = analysis(graph, table).measurements
    assert list(rows["label"]) == ["GAL4", "GAL1", "YBR018C", "YIL162W"]
    assert list(rows["value_log2FC"]) == [-1, -2, -2, 0.5]
