from itertools import combinations

import numpy as np
import pytest

from engine.layout import has_room, lay_out
from engine.layout.geometry import bounds, shelve
from engine.layout.routing import Router

PAGE = np.array([1230.0, 1330.0])


def case(seed, count, edges):
    rng = np.random.default_rng(seed)
    sizes = np.column_stack([rng.uniform(44, 200, count), np.full(count, 28.0)])
    return sizes, rng.integers(count, size=(edges, 2))


def overlaps(centres, sizes):
    apart = np.abs(centres[:, None] - centres) >= (sizes[:, None] + sizes) / 2
    return int((~apart.any(axis=2)).sum()) - len(centres)


@pytest.mark.parametrize(
    ("count", "edges"), [(1, 1), (2, 0), (2, 3), (12, 0), (30, 20), (60, 180), (600, 1800)]
)
def test_no_nodes_overlap_and_the_layout_repeats(count, edges):
    sizes, pairs = case(count, count, edges)
    positions = lay_out(sizes, pairs, PAGE)
    assert np.isfinite(positions).all()
    assert overlaps(positions, sizes) == 0
    assert np.array_equal(positions, lay_out(sizes, pairs, PAGE))


def test_a_hub_has_room_for_its_leaves():
    sizes, _ = case(0, 120, 0)
    star = np.column_stack([np.zeros(119, dtype=int), np.arange(1, 120)])
    assert overlaps(lay_out(sizes, star, PAGE), sizes) == 0


@pytest.mark.parametrize("seed", range(8))
def test_new_nodes_make_way_for_fixed_ones(seed):
    sizes, pairs = case(seed, 40, 35)
    fixed = lay_out(sizes, pairs[::2], PAGE) + np.array([500, -300])
    fixed[seed % 3 :: 3] = np.nan
    positions, kept = lay_out(sizes, pairs, PAGE, fixed), ~np.isnan(fixed)
    assert np.array_equal(positions[kept], fixed[kept])
    assert overlaps(positions, sizes) == 0


def test_a_ring_is_drawn_without_crossings():
    order = np.random.default_rng(0).permutation(12)
    points = lay_out(np.full((12, 2), 40.0), np.column_stack([order, np.roll(order, 1)]), PAGE) @ [
        1,
        1j,
    ]
    turns = np.angle((points[np.roll(order, 1)] - points.mean()) / (points[order] - points.mean()))
    assert len(set(np.sign(turns))) == 1


def test_components_keep_apart_in_a_compact_block():
    pairs = np.array([pair for k in range(0, 120, 3) for pair in combinations(range(k, k + 3), 2)])
    triangles = lay_out(np.full((120, 2), 40.0), pairs, PAGE).reshape(40, 3, 2)
    low, high = triangles.min(axis=1), triangles.max(axis=1)
    assert overlaps((low + high) / 2, high - low + 40) == 0
    width, height = high.max(axis=0) - low.min(axis=0)
    assert 1 < width / height < 2.5


@pytest.mark.parametrize("seed", range(20))
def test_shelves_stay_within_their_width(seed):
    boxes = np.random.default_rng(seed).uniform(10, 100, (30, 2)) ** [1, 1.3]
    corners = shelve(boxes, 300, 5)
    assert overlaps(corners + boxes / 2, boxes) == 0
    assert (corners + boxes)[:, 0].max() <= 300


def test_a_page_with_room_holds_the_whole_drawing():
    sizes, pairs = case(0, 110, 170)
    assert has_room(sizes, PAGE)
    assert (np.ptp(bounds(lay_out(sizes, pairs, PAGE), sizes), axis=0) <= PAGE + 1).all()


@pytest.mark.parametrize("seed", range(4))
def test_every_edge_of_an_acyclic_flow_points_down(seed):
    sizes, pairs = case(seed, 40, 50)
    pairs = np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1)
    positions = lay_out(sizes, pairs, PAGE, flow=np.ones(len(pairs)))
    assert (np.diff(positions[pairs, 1]) > 28).all()
    assert overlaps(positions, sizes) == 0
    assert np.array_equal(positions, lay_out(sizes, pairs, PAGE, flow=np.ones(len(pairs))))


def test_the_lightest_edge_of_a_cycle_runs_upwards():
    ring = np.array([[0, 1], [1, 2], [2, 3], [3, 0]])
    positions = lay_out(np.full((4, 2), 40.0), ring, PAGE, flow=np.array([3.0, 1, 3, 3]))
    assert np.argsort(positions[:, 1]).tolist() == [2, 3, 0, 1]


def test_a_row_that_is_wider_than_the_page_is_staggered():
    sizes, _ = case(0, 45, 0)
    star = np.column_stack([np.zeros(44, dtype=int), np.arange(1, 45)])
    positions = lay_out(sizes, star, PAGE, flow=np.ones(44))
    assert np.ptp(bounds(positions, sizes), axis=0)[0] <= PAGE[0] + 1
    assert positions[:, 1].argmin() == 0
    assert overlaps(positions, sizes) == 0


def test_single_cards_go_beside_a_tall_component_with_room_for_their_loops():
    sizes, star = np.full((9, 2), 80.0), np.column_stack([np.zeros(6, dtype=int), np.arange(1, 7)])
    positions = lay_out(sizes, star, PAGE, flow=np.ones(6), across=True)
    assert positions[7:, 1].max() <= positions[:7, 1].max()
    assert positions[7:, 0].min() - positions[:7, 0].max() >= 80 + 68


def test_routing_stops_when_its_effort_is_spent():
    in_a_row = np.column_stack([100.0 * np.arange(40), np.zeros(40)])
    skipping = np.column_stack([np.arange(38), np.arange(2, 40)])

    def bent(effort):
        router = Router(in_a_row, np.full((40, 2), 20.0), 0)
        return [bool(bends) for bends in router.route(skipping, np.zeros(38, dtype=bool), effort)]

    assert all(bent(np.inf))
    assert bent(5)[0]
    assert not bent(5)[-1]
