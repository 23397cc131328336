"""Mean first-passage times between measured nodes, each of which delays the walker.

The walk from i is a series of excursions, each ending back at i or, at last, at j. So

    H(i, j) = (expected steps of an excursion) / (chance that an excursion ends at j)

and both numbers are what is left of the chain once all states but i and j are eliminated. This
equals the closed forms built on one inverse, but subtracts nothing, so it keeps its accuracy
when j is reached once in 1e18 excursions. Halving the two groups that hold i and j, again and
again, shares the eliminations among all pairs, for O(m^3) in total.

Reference: Arodz, LNCS 12139, 2020, doi:10.1007/978-3-030-50420-5_40.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from engine.base import Bools, Floats, Ints, Progress, silent
from engine.elimination import eliminate_dense
from engine.graph import groups

_STACK_ENTRIES = 2_000_000
"""The most numbers in one stack of chains, unless a single chain holds more."""


def passage_times(
    landing: Floats,
    steps: Floats,
    linked: Bools,
    arc_counts: Ints,
    gamma: float,
    progress: Progress = silent,
) -> Floats:
    """Return H for the linked pairs, and infinity for the others.

    `landing` and `steps` are Q and tau, and `arc_counts` says how many arcs leave each node.

    On the ring 0 -> 1 -> 2 -> 0 with the shortcut 0 -> 2, half the excursions from 0 reach 1 in
    one step. The others take two steps and wait one more at 2, so H(0, 1) = (1/2 + 3/2) / (1/2).

    >>> ring = np.array([[0.0, 0.5, 0.5], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]])
    >>> passage_times(ring, np.ones(3), ring > 0, np.array([2, 1, 1]), gamma=0.5)
    array([[inf,  4.,  2.],
           [inf, inf,  1.],
           [ 1., inf, inf]])
    """
    times = np.full(linked.shape, np.inf)
    done, total = 0, int(linked.sum())
    for nodes, sources, stay in _chains(linked, arc_counts):
        wanted = linked[np.ix_(nodes, nodes)] & sources[:, None]
        moves = stay[:, None] * landing[np.ix_(nodes, nodes)]
        chain = np.column_stack([moves, 1 - stay, 1 + stay * (steps[nodes] - 1)])
        for source, target, time in _pair_times(chain, wanted, delay=gamma / (1 - gamma)):
            times[nodes[source], nodes[target]] = time
            done += len(time)
            progress("Finding passage times", done / total)
    return times


def _chains(linked: Bools, arc_counts: Ints) -> Iterator[tuple[Ints, Bools, Floats]]:
    """Yield sets of nodes, the sources that each serves, and each node's chance not to restart.

    A dead end is a strong component that no arc leaves. A walk that starts in one stays there.
    Any other walk is sent back to its start by one extra arc from each measured node in it.
    """
    graph = sparse.csr_array(linked)
    _, strong = csgraph.connected_components(graph, connection="strong")
    tail, head = graph.nonzero()
    dead_end = ~np.isin(strong, strong[tail[strong[tail] != strong[head]]])
    for nodes in groups(strong.astype(np.intp)):
        if len(nodes) > 1 and dead_end[nodes[0]]:
            yield nodes, np.ones(len(nodes), dtype=bool), np.ones(len(nodes))
    stay = np.where(dead_end, arc_counts / (arc_counts + 1), 1.0)
    for nodes in groups(csgraph.connected_components(graph, directed=False)[1].astype(np.intp)):
        if not dead_end[nodes].all():
            yield nodes, ~dead_end[nodes], stay[nodes]


def _pair_times(chain: Floats, wanted: Bools, delay: float) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Yield the wanted pairs with their times. The chain's one exit is the restart."""
    count = len(chain)
    levels = (count - 1).bit_length()
    # Spread the states evenly over a power of two of places, so that halves are always equal.
    state = np.full(2**levels, -1)
    state[np.arange(count) * 2**levels // count] = np.arange(count)
    needed = [(wanted | wanted.T)[np.ix_(state, state)] & np.outer(state >= 0, state >= 0)]
    while len(needed[-1]) > 2:
        half = len(needed[-1]) // 2
        needed.append(needed[-1].reshape(half, 2, half, 2).any(axis=(1, 3)))

    padded = np.zeros((len(state), len(state) + 2))
    padded[:, -2] = 1.0  # an empty place is never entered, and exits at once
    real = np.flatnonzero(state >= 0)
    padded[np.ix_(real, np.append(real, [-2, -1]))] = chain
    for pairs, stack in _halve(np.array([[0, 1]]), padded[None], needed[:-1], delay):
        for own, other in ((0, 1), (1, 0)):
            source, target = state[pairs[:, own]], state[pairs[:, other]]
            keep = wanted[source, target] & (source >= 0) & (target >= 0)
            yield source[keep], target[keep], stack[keep, own, -1] / stack[keep, own, other]


def _halve(
    pairs: Ints, stack: Floats, needed: list[Bools], delay: float
) -> Iterator[tuple[Ints, Floats]]:
    """Turn chains on pairs of groups into chains on pairs of single states, depth first.

    `needed[-1]` marks the pairs of half-size groups that hold a wanted pair of states.
    """
    if not needed:
        yield pairs, stack
        return
    size = stack.shape[1] // 4
    quarters = 2 * pairs[:, [0, 0, 1, 1]] + [0, 1, 0, 1]
    siblings = pairs[:, 0] // 2 == pairs[:, 1] // 2
    children, chains = [], []
    for kept in ([0, 2], [0, 3], [1, 2], [1, 3], [0, 1], [2, 3]):
        first, second = quarters[:, kept].T
        # The two halves of one group are split off once: from that group and its sibling.
        chosen = siblings if kept in ([0, 1], [2, 3]) else needed[-1][first, second]
        if not chosen.any():
            continue
        order = np.array([quarter for quarter in range(4) if quarter not in kept] + kept)
        rows = (order[:, None] * size + np.arange(size)).ravel()
        chain = stack[chosen][:, rows[:, None], np.append(rows, [-2, -1])]
        chain[:, : 2 * size, -1] += delay
        children.append(quarters[chosen][:, kept])
        chains.append(eliminate_dense(chain, 2 * size))
    pairs, stack = np.concatenate(children), np.concatenate(chains)
    del chains, chain
    batch = max(1, _STACK_ENTRIES // stack[0].size)
    for start in range(0, len(pairs), batch):
        part = slice(start, start + batch)
        yield from _halve(pairs[part], stack[part], needed[:-1], delay)
