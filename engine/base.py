"""The types and errors that every part of the engine shares."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = sparse.csr_array

Progress: TypeAlias = Callable[[str, float], None]
"""Called with the name of the current stage and the fraction of it that is done."""


def silent(stage: str, done: float) -> None:
    """Ignore progress."""


class ConvergenceError(ArithmeticError):
    """A solve did not reach the promised accuracy, so there is no result."""


class TooManyPairsError(ValueError):
    """More pairs qualify than the caller allows. The argument is how many were found."""
