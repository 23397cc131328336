"""Ranks of edges, against their definition and networkx."""

import networkx as nx
import pytest

from tests.engine.graphs import by_pair, random_case, reduce_network


@pytest.mark.parametrize("seed", range(60))
def test_rank_is_the_better_place_or_one_on_a_maximum_forest(seed):
    edges, _, measured = random_case(seed, most=30)
    reduced = reduce_network(edges, measured, method="connectivity")
    shares, ranks = by_pair(reduced, measured, "share"), by_pair(reduced, measured, "rank")
    promoted = 0
    for pair, share in shares.items():
        stronger = [other for other, value in shares.items() if value > share * (1 + 1e-9)]
        place = 1 + min(sum(other[end] == pair[end] for other in stronger) for end in (0, 1))
        assert ranks[pair] in (place, 1)
        promoted += ranks[pair] != place
    assert promoted < len(measured)

    def best_forest(pairs):
        lines = nx.MultiGraph([(*pair, {"weight": shares[pair]}) for pair in pairs])
        return nx.maximum_spanning_tree(lines).size("weight")

    first = [pair for pair in shares if ranks[pair] == 1]
    assert best_forest(first) == pytest.approx(best_forest(shares))
