"""Pairs of genes that are alike in function (Komurov, White and Ram 2010).

`members` has a row for each gene and a column for each set, with 1 where the gene is in the set.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse

from engine.base import Floats, Ints, Matrix, Progress, TooManyPairsError, silent

_BLOCK = 2_000_000
"""How many products, and so at most how many pairs, are held at once."""

_TIE = 1e-12
"""Keeps a product that equals the threshold from passing it by rounding."""


def similar_by_terms(
    members: Matrix, shares: Floats, threshold: float, most: int, progress: Progress = silent
) -> Ints:
    """Return the pairs of genes i < j whose shared terms are unlikely to be shared by chance.

    In logarithms the product below is a sum, so one sparse matrix product gives it for every pair
    that shares a term.

    Parameters
    ----------
    members
        Genes by terms.
    shares
        The fraction of all annotated genes that each term holds.
    threshold
        A pair is linked if the product of `shares` over its shared terms is below this.
    most
        With more pairs than this, `TooManyPairsError` is raised.

    Examples
    --------
    >>> members = sparse.csr_array([[1.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
    >>> similar_by_terms(members, np.array([0.02, 0.01]), 0.001, most=10).tolist()
    [[0, 2]]
    """
    return _pairs(members, -np.log(shares), _TIE - np.log(threshold), most, progress)


def sharing_a_set(members: Matrix, most: int, progress: Progress = silent) -> Ints:
    """Return the pairs of genes i < j that share a set. More than `most` pairs is an error."""
    return _pairs(members, np.ones(members.shape[1]), 0.0, most, progress)


def smallest_shared(members: Matrix, sizes: Floats, pairs: Ints) -> Ints:
    """Return, for each of `pairs`, the first set of least `sizes` that holds both genes."""
    order = np.argsort(sizes, kind="stable")
    ranked = members[:, order].sorted_indices()
    smallest = np.empty(len(pairs), dtype=np.intp)
    for rows in _blocks(np.diff(ranked.indptr)[pairs].sum(axis=1)):
        shared = ranked[pairs[rows, 0]].multiply(ranked[pairs[rows, 1]])
        smallest[rows] = order[np.minimum.reduceat(shared.indices, shared.indptr[:-1])]
    return smallest


def _pairs(members: Matrix, weights: Floats, least: float, most: int, progress: Progress) -> Ints:
    """Find the pairs whose shared sets weigh more than `least` together.

    `weights` has one for each set. More than `most` pairs is an error.
    """
    weighted = members @ sparse.diags_array(weights)
    found, count = [np.empty((0, 2), dtype=np.intp)], 0
    for rows in _blocks(members @ members.sum(axis=0)):
        progress("Linking similar genes", rows.start / members.shape[0])
        sums = (weighted[rows] @ members[rows.start :].T).tocoo()
        linked = (sums.data > least) & (sums.row < sums.col)
        count += int(linked.sum())
        if count > most:
            raise TooManyPairsError(count)
        first, second = sums.row[linked], sums.col[linked]
        found.append(rows.start + np.column_stack([first, second])[np.lexsort((second, first))])
    return np.vstack(found)


def _blocks(costs: Floats) -> list[slice]:
    """Cut rows into runs that cost about `_BLOCK` each."""
    _, starts = np.unique(np.cumsum(costs) // _BLOCK, return_index=True)
    return [slice(*ends) for ends in pairwise([*starts.tolist(), len(costs)])]
