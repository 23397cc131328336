"""What every part of the engine shares: array types, errors, progress and a thread pool."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = sparse.csr_array

Progress: TypeAlias = Callable[[str, float], None]
"""Called with the name of the current stage and the fraction of it that is done."""

_Item = TypeVar("_Item")
_Outcome = TypeVar("_Outcome")


def silent(stage: str, done: float) -> None:
    """Ignore progress."""


class ConvergenceError(ArithmeticError):
    """A solve did not reach the promised accuracy, so there is no result."""


class TooManyPairsError(ValueError):
    """More pairs qualify than the caller allows. The argument is how many were found."""


def on_all_cores(work: Callable[[_Item], _Outcome], items: Sequence[_Item]) -> Iterator[_Outcome]:
    """Yield `work(item)` for each item in order, as `map` does, but from a pool of threads.

    This pays because NumPy and SciPy release the GIL.
    """
    if len(items) == 1:
        yield work(items[0])
        return
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


def in_blocks(work: Callable[[slice], None], count: int, width: int) -> Iterator[float]:
    """Process `count` items in parallel blocks, and yield the fraction that is done after each.

    Parameters
    ----------
    work
        Called with the slice of each block. It stores its own results.
    count
        The number of items.
    width
        The most items in one block.
    """
    blocks = max(-(-count // width), 1)
    bounds = (np.arange(blocks + 1) * count // blocks).tolist()
    for done, _ in enumerate(on_all_cores(work, list(map(slice, bounds, bounds[1:]))), start=1):
        yield done / blocks
