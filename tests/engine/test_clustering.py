"""The choice of extreme edges, and the quick clusters of shuffled runs."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.clustering import both_ends, rough_ward, ward


@given(st.lists(st.integers(0, 4), min_size=1, max_size=12), st.integers(0, 14), st.integers(0, 14))
def test_both_ends_are_those_of_a_whole_sort_whatever_the_rounding(numbers, high, low):
    order = sorted(range(len(numbers)), key=lambda place: -numbers[place])
    found = both_ends(numbers + 1e-12 * np.sin(np.arange(len(numbers))), high, low)
    assert [end.tolist() for end in found] == [order[:high], order[::-1][:low]]


def test_a_sample_gives_wards_clusters_where_they_are_plain():
    rng = np.random.default_rng(0)
    own = np.sort(rng.choice(4, 1500, p=[0.6, 0.3, 0.07, 0.03]))
    table = np.array([[0, 1, 2, 5], [0, 1, 0, 5]])[:, own] + rng.normal(0, 0.1, (2, 1500))
    found = rough_ward(table, 4)
    assert len(set(zip(found, own, strict=True))) == len(set(found)) == 4
    noise = rng.normal(size=(2, 500))
    assert (rough_ward(noise, 5) == ward(noise, 5).cluster).all()
