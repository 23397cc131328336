"""Shuffled gene labels, and the test of edges that rests on them."""

from collections import Counter
from itertools import islice, permutations

import numpy as np
import pytest

from engine.base import Matrix
from engine.statistics.correlation import correlation_evidence, shuffled_p, welch_p
from engine.statistics.shuffles import shuffles


def fed_by(*rows):
    """Make the matrix of nodes whose rows are the given letters."""
    return Matrix(
        np.array([[letter in own for letter in "abcdefghijklmnop"] for own in rows]) * 1.0
    )


def drawn(fed, count, seed=0, **options):
    return np.array(list(islice(shuffles(fed, seed, **options), count)))


def test_every_order_is_as_likely_and_the_seed_repeats_them():
    fed = fed_by("a", "", "b", "c", "")
    counts = Counter(map(tuple, drawn(fed, 3000).tolist()))
    assert set(counts) == {(a, 1, b, c, 4) for a, b, c in permutations([0, 2, 3])}
    assert list(counts.values()) == pytest.approx([500] * 6, abs=70)
    assert (drawn(fed, 20, seed=1) == drawn(fed, 20, seed=1)).all()
    assert (drawn(fed, 20, seed=1) != drawn(fed, 20, seed=2)).any()


def test_nodes_with_the_same_rows_take_the_same_values():
    found = set(map(tuple, drawn(fed_by("ab", "cd", "ab"), 40).tolist()))
    assert found == {(0, 1, 0), (1, 0, 1)}


def test_a_mean_of_rows_changes_places_with_one_of_as_many_up_to_four():
    found = drawn(fed_by("a", "bc", "def", "ghij", "klmno"), 40)
    assert set(map(tuple, found.tolist())) == {(0, 1, 2, 3, 4), (0, 1, 2, 4, 3)}


def test_nodes_that_share_some_rows_change_places_with_their_like():
    fed = fed_by("ab", "de", "ac", "g", "df")
    assert set(map(tuple, drawn(fed, 40).tolist())) == {(0, 1, 2, 3, 4), (1, 0, 4, 3, 2)}


@pytest.mark.parametrize(("families", "moves"), [(8, False), (9, True)])
def test_a_long_chain_of_families_does_not_pin_its_genes(families, moves):
    fed = fed_by(*("abcdefghij"[k : k + 2] for k in range(families)))
    assert (drawn(fed, 5) != np.arange(families)).any() == moves


def test_all_shuffles_give_the_exact_p_value_with_missing_pairs():
    rng = np.random.default_rng(0)
    evidence = rng.exponential(size=(6, 6))
    evidence[0, 3] = evidence[1, 2] = evidence[2, 4] = np.nan
    evidence += evidence.T
    ends = np.array([[0, 1], [1, 2], [2, 3], [3, 4], [4, 0], [5, 1], [1, 5]])
    kept, none = np.arange(7) < 3, np.zeros(7, dtype=bool)

    def lead(order):
        parts = [[evidence[order[a], order[b]] for a, b in ends[part]] for part in (kept, ~kept)]
        high, low = ([x for x in part if not np.isnan(x)] for part in parts)
        return np.mean(high) - np.mean(low) if high and low else np.inf

    real, *others = orders = list(permutations(range(6)))
    leads = np.array([lead(order) for order in orders]).round(9)
    p = shuffled_p(evidence, ends, [(kept, ~kept), (kept, none)], np.array(others))
    assert np.isinf(leads).any()
    assert p == pytest.approx([np.mean(leads >= round(lead(real), 9)), np.nan], nan_ok=True)


@pytest.mark.parametrize("own_rows", [False, True])
def test_noise_gives_few_findings_though_paralogues_share_antibodies(own_rows):
    """Twelve families of three, where each gene has the edges of its family."""
    rng = np.random.default_rng(1)
    family = np.repeat(np.arange(12), 3)
    rows = np.hstack([np.eye(12)[family], np.eye(36) * own_rows])
    ends = np.argwhere(family[:, None] < family)
    kept = family[ends[:, 0]] < 2
    donors, found = drawn(Matrix(rows), 199), []
    for _ in range(300):
        table = rng.normal(size=(60, 2)) @ rng.normal(size=(2, 48)) + rng.normal(size=(60, 48))
        table[:, 12:] /= 3
        samples = np.where(rng.random((60, 12))[:, family] < 0.1, np.nan, table @ rows.T)
        log_p = correlation_evidence(samples, Matrix(rows))[1]
        paper = welch_p(*(log_p[*ends[part].T] for part in (kept, ~kept)))
        found.append([*shuffled_p(log_p, ends, [(kept, ~kept)], donors), paper])
    shuffled, welch = (np.array(found) <= 0.05).mean(axis=0)
    assert 0.02 <= shuffled <= 0.08
    assert welch > 0.25


def test_a_perfect_correlation_and_constant_groups_stay_finite():
    ramp = np.arange(60.0)
    _, log_p = correlation_evidence(np.column_stack([ramp, -ramp]), fed_by("a", "b"))
    assert log_p[0, 1] == 100
    assert np.isnan(welch_p(np.full(3, 100.0), np.full(3, 100.0)))
