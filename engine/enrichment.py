"""Over-representation of gene sets in a group of genes."""

from dataclasses import dataclass

import numpy as np

from engine.base import Bools, Floats, Ints, Matrix


@dataclass(frozen=True)
class Overlaps:
    """Arrays with a cell for each set."""

    size: Ints
    overlap: Ints
    expected: Floats
    p: Floats
    fdr: Floats


def over_representation(membership: Matrix, group: Bools) -> Overlaps:
    """Test each set (a column of ones and zeros over all genes) against a random group of genes.

    `p` is the hypergeometric chance of at least this overlap, and `fdr` is Benjamini and
    Hochberg's adjustment over all the sets.

    >>> sets = Matrix(np.array([[1], [1], [0], [0]]))
    >>> over_representation(sets, np.array([True, True, False, False])).p.round(3)  # 1 in 6
    array([0.167])
    """
    from scipy import stats  # slow to import

    genes, drawn = len(group), int(group.sum())
    size, overlap = membership.sum(axis=0).astype(np.intp), group.astype(np.intp) @ membership
    cases, case = np.unique([size, overlap], axis=1, return_inverse=True)  # few, among many sets
    p = stats.hypergeom.sf(cases[1] - 1, genes, cases[0], drawn).clip(0, 1)[case.ravel()]
    expected = size * drawn / genes
    return Overlaps(size, overlap.astype(np.intp), expected, p, stats.false_discovery_control(p))
