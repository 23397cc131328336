"""What the spread of a column's numbers says that they are."""

import numpy as np

from cyplugin.inputs.measuring.scales import could_be_signed
from engine.base import Floats
from engine.flux import median

ENOUGH = 30
"""With fewer values, their spread says nothing of what they are."""


def like_log_ratios(numbers: Floats) -> bool:
    """Tell whether values have both signs, and lie around 0."""
    if not (numbers < 0).any():
        return False
    finite = numbers[np.isfinite(numbers)]
    few = len(finite) < ENOUGH
    return few or abs(median(_some(finite))) < 1 or could_be_signed(finite)


def cannot_be_ratios(numbers: Floats) -> bool:
    """Tell logarithms under a header that says "ratio" from ratios with -1 for "no value"."""
    falling = numbers[numbers < 0]
    many_fall = len(np.unique(falling)) >= ENOUGH and 4 * len(falling) > (numbers > 0).sum()
    return bool(many_fall) and not could_be_signed(numbers) and like_log_ratios(numbers)


def are_signs(numbers: Floats) -> bool:
    """Tell a column of nothing but 1, -1 and 0."""
    finite = numbers[np.isfinite(numbers)]
    return len(finite) >= ENOUGH and bool(finite.any() and np.isin(finite, (-1, 0, 1)).all())


def _some(numbers: Floats) -> Floats:
    """Take enough genes, from all over the table, to tell how its values are spread."""
    return numbers[:: 1 + len(numbers) // 2_000]


def rise_and_fall_together(samples: list[Floats]) -> bool:
    """Tell log abundances, which differ far more between genes than between samples."""
    if len(samples) < 2:
        return False
    numbers = np.array(list(map(_some, samples)))
    whole = numbers[:, np.isfinite(numbers).all(axis=0)]
    if whole.shape[1] < ENOUGH or np.abs(whole).max() > 1e100:
        return False
    between_genes = whole.mean(axis=0).std()
    return bool(between_genes > 1.5 and between_genes > 3 * whole.std(axis=0, ddof=1).mean())
