"""Verdicts on signed edges, against a table worked out by hand."""

import numpy as np
import pytest

from engine.statistics.agreement import agreement, predicted, verdicts

UP, DOWN, STILL = range(3)
MOVES = np.array([[1.0, -1, 0]])


@pytest.mark.parametrize(
    ("source", "target", "if_activating"),
    [(UP, UP, 1), (DOWN, DOWN, 1), (UP, DOWN, -1), (DOWN, UP, -1), (UP, STILL, 0), (STILL, UP, 0)],
)
def test_an_inhibiting_edge_gets_the_opposite_verdict_and_an_unsigned_one_none(
    source, target, if_activating
):
    found = verdicts(MOVES, np.full(3, source), np.full(3, target), np.array([1.0, -1, 0]))
    assert found.tolist() == [[if_activating, -if_activating, 0]]


def test_a_mean_sign_predicts_from_one_half_on():
    means = np.array([-1, -0.5, -0.49, 0, 0.49, 0.5, 1, np.nan])
    assert predicted(means).tolist() == [-1, -1, 0, 0, 0, 1, 1, 0]


@pytest.mark.parametrize("sign", [1, -1])
def test_shuffles_judge_an_edge_by_its_sign_too(sign):
    """Of five nodes one fell, so two drawn at random moved alike in 6 of the 10 pairs."""
    moves, edge = np.array([[1.0, 1, 1, 1, -1]]), (np.array([0]), np.array([1]))
    found = agreement(moves, *edge, np.array([float(sign)]), np.arange(5), seed=0)
    assert [found.agreeing.item(), found.conflicting.item()] == [1, 0][::sign]
    assert found.by_chance[0] == pytest.approx([0.6, 0.4][::sign], abs=0.05)
    assert found.p.item() == pytest.approx(0.6 if sign == 1 else 1, abs=0.05)


def test_moves_are_shuffled_only_within_their_assay():
    """Every site rose and every RNA fell, so no shuffle within an assay changes a verdict."""
    moves, assay = np.repeat([[1.0, -1.0]], 10, axis=1), np.repeat([0, 1], 10)
    edges = np.arange(10), np.arange(10, 20), -np.ones(10)
    found = agreement(moves, *edges, np.tile(np.arange(10), 2), 0, assay=assay)
    assert (found.agreeing.tolist(), found.by_chance.tolist(), found.p[0]) == ([10], [[10, 0]], 1)
