"""Mean first-passage times between measured nodes, each of which delays the walker.

The walk from i is a series of excursions, each ending back at i or, at last, at j. So

    H(i, j) = (expected steps of an excursion) / (chance that an excursion ends at j)

and both numbers are what is left of the chain once all states but i and j are eliminated. This
equals the closed forms built on one inverse, but subtracts nothing, so it keeps its accuracy
when j is reached once in 1e18 excursions. Halving the two groups that hold i and j, again and
again, shares the eliminations among all pairs, for O(m^3) in total.

A large chain with restarts first tries the closed form, which costs a tenth as much, and keeps it
for the pairs where its subtraction loses few digits.

Reference: Arodz, LNCS 12139, 2020, doi:10.1007/978-3-030-50420-5_40.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from engine.base import Bools, Floats, Ints, Progress, silent
from engine.graph import groups
from engine.state_elimination import eliminate_dense, expected_visits

_STACK_ENTRIES = 2_000_000
"""The most numbers in one stack of chains, unless a single chain holds more."""

_LARGE = 500
_MOST_CANCELLED = 1e4
"""By how much the closed form may magnify rounding errors."""


def passage_times(
    landing: Floats,
    steps: Floats,
    linked: Bools,
    arc_counts: Ints,
    gamma: float,
    progress: Progress = silent,
) -> Floats:
    """Return H for the linked pairs, and infinity for the others.

    Parameters
    ----------
    landing, steps
        Q and tau of the censored chain.
    linked
        The pairs whose time is wanted: those with a positive entry of Q.
    arc_counts
        How many arcs leave each measured node, which sets its chance to restart in a dead end.
    gamma
        The chance that a measured node holds the walker for another step.

    Examples
    --------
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
        for source, target, time in _times_in_chain(chain, wanted, delay=gamma / (1 - gamma)):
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


def _times_in_chain(
    chain: Floats, wanted: Bools, delay: float
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Yield sources, targets and times of the `wanted` pairs. The chain's one exit is the restart.

    `delay` is the mean number of steps for which a measured node holds the walker.
    """
    if len(chain) >= _LARGE and chain[:, -2].any():
        source, target, time = _in_closed_form(chain, wanted, delay)
        yield source, target, time
        wanted[source, target] = False
    if wanted.any():
        yield from _by_halving(chain, wanted, delay)


def _in_closed_form(chain: Floats, wanted: Bools, delay: float) -> tuple[Ints, Ints, Floats]:
    """Find times from the fundamental matrix, for the pairs where that loses few digits.

    From the walk until its restart, this subtracts the part that follows its first visit to j.
    """
    visits, (i, j) = expected_visits(chain), np.nonzero(wanted)
    until_restart = visits @ (chain[:, -1] + delay)
    chance = visits[i, j] / visits[j, j]
    at_home = visits[i, i] - chance * visits[j, i]
    steps = until_restart[i] - chance * until_restart[j] - delay * at_home
    sure = (steps * _MOST_CANCELLED > until_restart[i]) & (chance > 1e-100)
    return i[sure], j[sure], steps[sure] / chance[sure]


def _by_halving(chain: Floats, wanted: Bools, delay: float) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Find times without subtraction, by eliminating all states but each wanted pair."""
    state = _halving_order(len(chain))
    needed = [(wanted | wanted.T)[np.ix_(state, state)] & np.outer(state >= 0, state >= 0)]
    while len(needed[-1]) > 2:
        half = len(needed[-1]) // 2
        needed.append(np.any(needed[-1].reshape(half, 2, half, 2), axis=(1, 3)))

    for pairs, stack in _halve(
        np.array([[0, 1]]), _padded_to_even(chain[None], 1), needed[:-1], delay
    ):
        for side, other in ((0, 1), (1, 0)):
            source, target = state[pairs[:, side]], state[pairs[:, other]]
            keep = wanted[source, target] & (source >= 0) & (target >= 0)
            yield source[keep], target[keep], stack[keep, side, -1] / stack[keep, side, other]


def _halving_order(count: int) -> Ints:
    """List the states as halving leaves them, with -1 for the places that even out a group.

    >>> _halving_order(5)
    array([ 0,  1,  2, -1,  3,  4, -1, -1])
    """
    parts = np.arange(count)[None]
    while (size := parts.shape[1]) > 1:
        parts = np.pad(parts, [(0, 0), (0, size % 2)], constant_values=-1)
        parts = parts.reshape(2 * len(parts), -1)
    return parts.ravel()


def _padded_to_even(stack: Floats, parts: int) -> Floats:
    """Add a dummy state to each of `parts` equal groups of states, if their size is odd."""
    size = stack.shape[1] // parts
    if size % 2 == 0:
        return stack
    ends = size * np.arange(1, parts + 1)
    stack = np.insert(np.insert(stack, ends, 0.0, axis=1), ends, 0.0, axis=2)
    stack[:, ends + np.arange(parts), -2] = 1.0  # it is never entered, and exits at once
    return stack


def _halve(
    pairs: Ints, stack: Floats, needed: list[Bools], delay: float
) -> Iterator[tuple[Ints, Floats]]:
    """Turn chains on pairs of groups into chains on pairs of single states, depth first.

    `needed[-1]` marks the pairs of half-size groups that hold a wanted pair of states.
    """
    if not needed:
        yield pairs, stack
        return
    stack = _padded_to_even(stack, 2)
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
        chain = stack[chosen].take(rows, axis=1).take(np.append(rows, [-2, -1]), axis=2)
        chain[:, : 2 * size, -1] += delay
        children.append(quarters[chosen][:, kept])
        chains.append(eliminate_dense(chain, 2 * size))
    pairs, stack = np.concatenate(children), np.concatenate(chains)
    del chains, chain
    batch = max(1, _STACK_ENTRIES // stack[0].size)
    for start in range(0, len(pairs), batch):
        part = slice(start, start + batch)
        yield from _halve(pairs[part], stack[part], needed[:-1], delay)
