"""The routes behind one edge, on a graph that can be worked out by hand."""

import numpy as np
import pytest

from engine.routes import likeliest_routes
from engine.walk import Walk
from tests.engine.graphs import graph


def test_a_routes_sign_is_the_product_of_its_arcs():
    pairs = [(0, 2), (2, 1), (0, 3), (3, 1), (0, 4), (4, 1)]
    edges = graph(pairs, weight=[5, 1, 3, 1, 2, 1])
    walk = Walk.between(edges, np.array([0, 1]), np.array([-1.0, -1, 1, -1, 0, 1]))
    routes, chances, signs = likeliest_routes(walk, 0, 1, count=5)
    assert [route.tolist() for route in routes] == [[0, 2, 1], [0, 3, 1], [0, 4, 1]]
    assert chances == pytest.approx([0.5, 0.3, 0.2])
    assert signs.tolist() == [1, -1, 0]
