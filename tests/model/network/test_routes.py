"""The steps of routes, with their signs and evidence. The PubMed IDs are invented."""

import numpy as np
import pandas as pd

from cyplugin import read_network
from cyplugin.model.network.evidence import Evidence
from cyplugin.model.network.routes import Step, edge_routes, routes_along

ROWS = [
    ("A", "B", "inhibits", "KEA", "10"),
    ("A", "B", "regulates", "HPRD", "9|10"),
    ("B", "C", "inhibits", "", ""),
    ("D", "C", "binds", "DIP", "4"),
    ("C", "A", "activates", "", "5"),
    ("C", "A", "inhibits", "", "6"),
]
A, B, C, D = range(4)


def network():
    columns = ["source", "target", "interaction", "databases", "references"]
    return read_network(pd.DataFrame(ROWS, columns=columns))


def test_a_step_pools_its_parallel_edges():
    (route,) = routes_along(network(), [[A, B, C]])
    assert route.steps == (
        Step("A", "B", True, -1, Evidence(("HPRD", "KEA"), ("9", "10"))),
        Step("B", "C", True, -1),
    )
    assert (route.nodes, route.sign, route.references) == (["A", "B", "C"], 1, "A -> B: 9;10")


def test_disputed_and_undirected_steps_have_no_sign():
    disputed, against, mixed = routes_along(network(), [[C, A], [C, D], [B, C, D]])
    assert disputed.steps == (Step("C", "A", True, 0, Evidence((), ("5", "6"))),)
    assert against.steps == (Step("C", "D", False, 0, Evidence(("DIP",), ("4",))),)
    assert mixed.sign == 0


def test_one_edge_keeps_its_own_sign_and_evidence():
    routes = edge_routes(network(), np.array([5, 3]), pd.Index(list("abcd")))
    assert [route.steps for route in routes] == [
        (Step("c", "a", True, -1, Evidence((), ("6",))),),
        (Step("d", "c", False, 0, Evidence(("DIP",), ("4",))),),
    ]
