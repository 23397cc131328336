"""Whether the ends of signed edges moved as the edges predict, and how often chance does that."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.base import Floats, Ints
from engine.graph import square

SURE_SIGN = 0.5
"""A route's sign is a mean over its paths. From this far out, it predicts a direction."""

SHUFFLES = 999
_BLOCK = 111
"""How many shuffles are made at once. It must divide `SHUFFLES`."""


@dataclass(frozen=True)
class Agreement:
    """Arrays with an entry for each condition."""

    agreeing: Ints
    conflicting: Ints
    by_chance: Floats
    """The mean numbers of agreeing and of conflicting edges in the shuffles, side by side."""
    p: Floats
    """How often shuffled values give as large a lead of agreeing over conflicting edges."""


def verdicts(
    moves: Floats, source: Ints, target: Ints, sign: Floats, responses: Floats | None = None
) -> Floats:
    """Judge each edge in each condition: 1 if it agrees, -1 if it conflicts, and else 0.

    An edge agrees if both ends changed, and its target moved as its sign and its source predict.

    Parameters
    ----------
    moves
        Conditions by nodes: 1 for up, -1 for down and 0 for no change.
    source, target
        The ends of each edge.
    sign
        Each edge's sign, from -1 to 1, which `predicted` rounds.
    responses
        The moves that count for a node as a target, if they are not all of `moves`.

    Examples
    --------
    >>> verdicts(np.array([[-1.0, 1, 0]]), np.zeros(3, int), np.array([1, 1, 2]), np.r_[-1, 1, 1])
    array([[ 1., -1.,  0.]])
    """
    responses = moves if responses is None else responses
    return np.asarray(moves[:, source] * responses[:, target] * predicted(sign) + 0.0)


def agreement(
    moves: Floats,
    source: Ints,
    target: Ints,
    sign: Floats,
    group: Ints,
    seed: int,
    responses: Floats | None = None,
    assay: Ints | None = None,
) -> Agreement:
    """Count the agreeing and conflicting edges, and compare them with those of shuffled moves.

    Parameters
    ----------
    moves, source, target, sign, responses
        As for `verdicts`.
    group
        A label for each node. Nodes of one label, such as a protein's sites, are shuffled together.
        Those with -1 keep their moves.
    seed
        Of the shuffles.
    assay
        The assay of each node, if there are several. Moves are shuffled only within each.
    """
    responses = moves if responses is None else responses
    found = verdicts(moves, source, target, sign, responses)

    # With A the signed adjacency and x a shuffle's moves, x'Ax is the lead of agreeing over
    # conflicting edges, and |x|'|A||x| the number of edges with a verdict.
    direction = predicted(sign)
    is_signed = direction != 0
    ends, pairs = np.unique([source[is_signed], target[is_signed]], return_inverse=True)
    tail, head = pairs.reshape(2, -1)
    arcs = square(len(ends), tail, head, direction[is_signed]).astype(np.float32)
    unsigned_arcs = abs(arcs)
    states = np.stack([moves, responses], axis=1).astype(np.float32)
    lead, judged = np.zeros((2, len(moves), SHUFFLES))
    blocks = _shuffled_by_group(ends, group, assay, seed)
    for start, takes_from in zip(range(0, SHUFFLES, _BLOCK), blocks, strict=False):
        block = slice(start, start + _BLOCK)
        for condition, state in enumerate(states):
            tails, heads = state.take(takes_from, axis=1)
            lead[condition, block] = np.einsum("ij,ij->j", tails, arcs @ heads)
            judged[condition, block] = np.einsum("ij,ij->j", abs(tails), unsigned_arcs @ abs(heads))
    as_large = (lead >= found.sum(axis=1, keepdims=True)).sum(axis=1)
    return Agreement(
        agreeing=(found > 0).sum(axis=1),
        conflicting=(found < 0).sum(axis=1),
        by_chance=np.column_stack([(judged + lead).mean(axis=1), (judged - lead).mean(axis=1)]) / 2,
        p=(as_large + 1) / (SHUFFLES + 1),
    )


def _shuffled_by_group(nodes: Ints, group: Ints, assay: Ints | None, seed: int) -> Iterator[Ints]:
    """Yield blocks of shuffles: for each of `nodes`, in each column, the node whose move it takes.

    Each group takes the moves of one other group of its assay, whose members it cycles through.
    """
    assay = np.zeros_like(group) if assay is None else assay
    group = np.where(group >= 0, assay * (group.max(initial=0) + 1) + group, -1)
    members = np.flatnonzero(group >= 0)
    members = members[np.argsort(group[members], kind="stable")]
    _, first, group_of, size = np.unique(
        group[members], return_index=True, return_inverse=True, return_counts=True
    )
    is_shuffled = group[nodes] >= 0
    place_of_node = np.zeros(len(group), dtype=np.intp)
    place_of_node[members] = np.arange(len(members))
    place = place_of_node[nodes[is_shuffled]]
    rng = np.random.default_rng(seed)
    takes_from = np.repeat(nodes[:, None], _BLOCK, axis=1)
    pools = np.split(np.arange(len(size)), np.flatnonzero(np.diff(assay[members[first]])) + 1)
    while True:
        permuted = [rng.permuted(np.tile(pool, (_BLOCK, 1)), axis=1) for pool in pools]
        donors = np.hstack(permuted).T[group_of[place]]
        turn = (place[:, None] + rng.integers(1 << 30, size=_BLOCK)).astype(np.uint32)
        takes_from[is_shuffled] = members[first[donors] + turn % size.astype(np.uint32)[donors]]
        yield takes_from


def predicted(sign: Floats) -> Floats:
    """Round each mean of signs to 1 or -1, or to 0 if it is less than `SURE_SIGN` from zero."""
    return np.where(np.abs(sign) >= SURE_SIGN, np.sign(sign), 0.0)
