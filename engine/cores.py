"""Share work among the cores. NumPy and SciPy let threads run at the same time."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np


def in_blocks(work: Callable[[slice], None], count: int, width: int) -> Iterator[float]:
    """Call `work` on even slices of `count` items, at most `width` wide. Yield the share done."""
    blocks = -(-count // width)
    bounds = (np.arange(blocks + 1) * count // blocks).tolist()
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        for done, _ in enumerate(pool.map(work, map(slice, bounds, bounds[1:])), start=1):
            yield done / blocks
    finally:
        pool.shutdown(cancel_futures=True)
