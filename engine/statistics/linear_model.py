"""Differential expression as limma does it: a linear model for each gene, and moderated t-tests.

`compare_groups` is the whole test. Its steps are `fit_groups` (limma's `lmFit` and
`contrasts.fit`), `moderated` (`squeezeVar`) and `moderated_test` (`eBayes` or `treat`).

References: Smyth, Stat Appl Genet Mol Biol 3(1), 2004, doi:10.2202/1544-6115.1027; McCarthy and
Smyth, Bioinformatics 25(6), 2009, doi:10.1093/bioinformatics/btp053; Law, Chen, Shi and Smyth,
Genome Biol 15:R29, 2014, doi:10.1186/gb-2014-15-2-r29.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from engine.base import Bools, Floats, Ints, Matrix
from engine.statistics import false_discovery_rates
from engine.statistics.design import Design, gene_means

_BLOCK_CELLS = 1_000_000
"""The most cells in one working array, which keeps memory independent of the number of genes."""

_ROUNDING = 1e-20
"""A variance below this belongs to values that are equal."""
_FLOOR = 1e-5
"""Of the median variance. The logarithm of a smaller one would outweigh all others."""
_SINGULAR = 1e-8
"""Eigenvalues come from counts of samples, and so are 0 or else far above this."""
_GENES_FOR_KNOTS = 0, 3, 6, 30
"""How many genes a trend needs for its first, second, third and fourth knot, as in limma."""


@dataclass(frozen=True)
class Comparison:
    """Arrays with a row for each contrast, and a column for each gene."""

    change: Floats
    """The contrast of the groups' means, or NaN where the gene's values cannot tell."""
    error: Floats
    """The moderated standard error of `change`."""
    p: Floats
    fdr: Floats
    """Over the genes of one row."""


@dataclass(frozen=True)
class Fit:
    """Arrays with a column for each gene. The first two have a row for each contrast."""

    change: Floats
    """The contrast of the groups' means, or NaN where the gene's values cannot tell."""
    unscaled: Floats
    """The variance of `change`, for noise of variance 1."""
    variance: Floats
    """Of the noise, or 0 without degrees of freedom."""
    freedom: Ints


def compare_groups(
    values: Floats, design: Design, *, trend: bool = False, least_change: float = 0.0
) -> Comparison:
    """Test each contrast of the design, gene by gene. With no replicates there is only `change`.

    Parameters
    ----------
    values
        Log2 values, samples by genes. Any quantity that each sample has can stand for a gene.
    design
        The group and blocks of each sample, and the contrasts.
    trend
        Whether the prior variance depends on a gene's mean, which counts need.
    least_change
        As for `moderated_test`.

    Examples
    --------
    >>> values = np.array([[1.0, 5.0], [1.2, 5.3], [3.1, 5.2], [2.9, 4.9]])
    >>> found = compare_groups(values, Design(np.array([0, 0, 1, 1])))
    >>> found.change.round(9), found.fdr < 0.05
    (array([[ 1.9, -0.1]]), array([[ True, False]]))
    """
    level = gene_means(values) if trend else None
    return moderated_test(fit_groups(values, design), level, least_change)


def moderated_test(fit: Fit, level: Floats | None, least_change: float) -> Comparison:
    """Give the changes of a fit their moderated t-tests.

    Parameters
    ----------
    fit
        From `fit_groups`.
    level
        Each gene's mean, if the prior variance should follow it.
    least_change
        The c of TREAT, whose null hypothesis is that the true change lies within +-c. Then p =
        P(T > (|change| - c) / error) + P(T > (|change| + c) / error).
    """
    variance, freedom = moderated(fit.variance, fit.freedom, level)
    error = np.sqrt(fit.unscaled * variance)
    size = np.abs(fit.change)
    near = scipy.special.stdtr(freedom, (least_change - size) / error)
    far = scipy.special.stdtr(freedom, -(least_change + size) / error) if least_change else near
    p = np.minimum(near + far, 1.0)
    return Comparison(fit.change, error, p, false_discovery_rates(p))


def fit_groups(values: Floats, design: Design) -> Fit:
    """Fit value = group + block + batches + noise to each gene, by least squares.

    Parameters
    ----------
    values
        Samples by genes. NaN and infinite values are missing.
    design
        The group and blocks of each sample, and the contrasts.

    Examples
    --------
    Two pairs rise by 1 and by 3. A third has no control, and so says nothing:

    >>> pairs = Design(np.array([0, 1, 0, 1, 0, 1]), np.array([0, 0, 1, 1, 2, 2]))
    >>> fit = fit_groups(np.array([[0.0], [1], [10], [13], [np.nan], [50]]), pairs)
    >>> fit.change.round(9), fit.variance.round(9), fit.freedom
    (array([[2.]]), array([1.]), array([1]))
    """
    if design.block is None and not design.batches:
        return _fit_means(values, design)
    samples, genes = values.shape
    labels = np.zeros(samples) if design.block is None else design.block
    block = np.unique(labels, return_inverse=True)[1]
    factors = (design.group, *design.batches)
    model = np.hstack([np.eye(factor.max() + 1)[factor] for factor in factors])
    terms, contrasts = model.shape[1], design.contrasts
    contrasts = np.pad(contrasts, [(0, 0), (0, terms - contrasts.shape[1])])
    change, unscaled = np.empty((2, len(contrasts), genes))
    fit = Fit(change, unscaled, np.empty(genes), np.empty(genes, dtype=np.intp))
    complete = np.isfinite(values).all(axis=0)
    for chosen, width in (complete, samples), (~complete, terms * (terms + samples)):
        columns, step = np.flatnonzero(chosen), max(1, _BLOCK_CELLS // width)
        for start in range(0, len(columns), step):
            part = columns[start : start + step]
            found = _fit_with_blocks(values.take(part, axis=1), model, block, contrasts)
            fit.change[:, part], fit.unscaled[:, part] = found.change, found.unscaled
            fit.variance[part], fit.freedom[part] = found.variance, found.freedom
    return fit


def _fit_means(values: Floats, design: Design) -> Fit:
    """Without blocks, the fit is each group's mean."""
    present, in_group = np.isfinite(values), _indicator_matrix(design.group)
    residuals, counts = np.where(present, values, 0.0), in_group @ present
    means = in_group @ residuals / np.maximum(counts, 1)
    residuals -= means[design.group]
    residuals *= present
    freedom = (counts.sum(axis=0) - (counts > 0).sum(axis=0)).astype(np.intp)
    variance = np.einsum("sg,sg->g", residuals, residuals) / np.where(freedom > 0, freedom, np.inf)
    contrasts = Matrix(design.contrasts)  # sparse, so that a group with no weight passes no NaN on
    unscaled = (contrasts * contrasts) @ (1 / np.where(counts > 0, counts, np.nan))
    return Fit(np.where(np.isnan(unscaled), np.nan, contrasts @ means), unscaled, variance, freedom)


def _fit_with_blocks(values: Floats, model: Floats, block: Ints, contrasts: Floats) -> Fit:
    """Fit the columns X of `model` within blocks, as limma does with the design `~ X + block`.

    With W the projection that takes each block's mean out of the samples that have the gene,

        X'WX effects = X'W values

    is one equation for each column, however many blocks there are. It is solved by the
    pseudo-inverse, which genes that lack the same samples share. A contrast can be estimated
    exactly if it has no part in the null space of X'WX.
    """
    present = np.isfinite(values)
    patterns, pattern = _missingness_patterns(present)
    in_block = _indicator_matrix(block)
    in_blocks = in_block @ patterns.astype(float)
    counts = np.maximum(in_blocks, 1)

    rows = patterns[:, :, None] * model[:, None, :]  # samples by patterns by columns
    sums = (in_block @ rows.reshape(len(rows), -1)).reshape(len(counts), -1, model.shape[1])
    rows -= (sums / counts[:, :, None])[block] * patterns[:, :, None]
    sizes, axes = np.linalg.eigh(rows.transpose(1, 2, 0) @ rows.transpose(1, 0, 2))
    spanned = sizes > _SINGULAR
    scaled = axes / np.where(spanned, sizes, np.inf)[:, None, :]
    inverse, along = scaled @ axes.transpose(0, 2, 1), contrasts @ axes
    known = ((along**2 * ~spanned[:, None, :]).sum(axis=2) < _SINGULAR).T
    unscaled = np.where(known, (along * (contrasts @ scaled)).sum(axis=2).T, np.nan)
    freedom = patterns.sum(axis=0) - np.count_nonzero(in_blocks, axis=0) - spanned.sum(axis=1)

    def within_blocks(x: Floats) -> Floats:
        x = np.where(present, x, 0.0)
        x -= (in_block @ x / counts[:, pattern])[block]
        x *= present
        return x

    centred = within_blocks(values)
    if len(inverse) == 1:
        effects = inverse[0] @ (model.T @ centred)
    else:
        effects = np.einsum("gij,jg->ig", inverse[pattern], model.T @ centred)
    residuals = centred - within_blocks(model @ effects)
    squares = np.einsum("sg,sg->g", residuals, residuals)
    return Fit(
        np.where(known[:, pattern], contrasts @ effects, np.nan),
        unscaled[:, pattern],
        squares / np.where(freedom > 0, freedom, np.inf)[pattern],
        freedom[pattern],
    )


def _missingness_patterns(present: Bools) -> tuple[Bools, Ints]:
    """Return the distinct columns, and which of them each column is."""
    if present.all():
        return present[:, :1], np.zeros(1, dtype=np.intp)  # one entry broadcasts over all genes
    packed = np.ascontiguousarray(np.packbits(present, axis=0).T)
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, pattern = np.unique(keys, return_index=True, return_inverse=True)
    return present[:, first], pattern


def _indicator_matrix(labels: Ints) -> Matrix:
    """Return the matrix that adds up the rows of each label."""
    return Matrix((np.ones(len(labels)), (labels, np.arange(len(labels)))))


def moderated(
    variance: Floats, freedom: Ints, level: Floats | None = None
) -> tuple[Floats, Floats]:
    """Shrink each gene's variance towards a prior that is fitted to all genes (empirical Bayes).

    If a variance s^2 has d degrees of freedom, and the true ones follow s0^2 d0 / chi^2(d0), then

        e = log s^2 - digamma(d / 2) + log(d / 2)

    has mean log s0^2 - digamma(d0 / 2) + log(d0 / 2) and variance trigamma(d / 2) + trigamma(d0 /
    2). Matching both gives d0 and s0^2. Genes of equal values have no say in the prior, although
    they do in limma: a few imputed rows would switch moderation off for all.

    Parameters
    ----------
    variance, freedom
        Each gene's s^2 and d.
    level
        Each gene's mean. With it, the mean of e is a natural cubic spline of the level.

    Returns
    -------
    The posterior variances (d0 s0^2 + d s^2) / (d0 + d), and their d0 + d. If no gene varies, NaN.

    Examples
    --------
    These differ less than chance alone would make them, so all take their mean:

    >>> moderated(np.array([0.9, 1.0, 1.1]), np.array([4, 4, 4]))
    (array([1., 1., 1.]), array([12., 12., 12.]))
    """
    varies = variance > _ROUNDING
    if varies.sum() < 2:
        return np.where(varies, variance, np.nan), np.where(varies, freedom, np.nan)
    floored = np.maximum(variance[varies], _FLOOR * np.median(variance[varies]))
    half, kind = np.arange(1, freedom.max() + 1) / 2, freedom[varies] - 1
    e = np.log(floored) + (np.log(half) - scipy.special.digamma(half))[kind]
    basis = np.ones((1, len(variance))) if level is None else _spline_basis(level, level[varies])
    known = basis[:, varies]
    weights, _, rank, _ = np.linalg.lstsq(known @ known.T, known @ e)
    mean = weights @ basis
    spread = np.sum((e - mean[varies]) ** 2) / (len(e) - rank)
    excess = spread - scipy.special.polygamma(1, half)[kind].mean()

    pooled = float(freedom[varies].sum())  # all that there is to share
    if excess <= 0:
        prior = np.exp(mean) if len(basis) > 1 else np.full(len(mean), floored.mean())
        return prior, np.full(len(mean), pooled)
    d0 = 2 * _inverse_trigamma(excess)
    prior = np.exp(mean + scipy.special.digamma(d0 / 2) - np.log(d0 / 2))
    return (d0 * prior + freedom * variance) / (d0 + freedom), np.minimum(d0 + freedom, pooled)


def _spline_basis(level: Floats, known: Floats) -> Floats:
    """Return rows that span the natural cubic splines with knots at even quantiles of `known`."""
    count = sum(len(known) >= genes for genes in _GENES_FOR_KNOTS)
    knots = np.unique(np.quantile(known, np.linspace(0, 1, count)))
    if len(knots) < 2:
        return np.ones((1, len(level)))
    x, knots = ((points - knots[0]) / np.ptp(knots) for points in (level, knots[:, None]))
    beyond = np.maximum(x - knots, 0)
    cubes = beyond * beyond * beyond
    bends = (cubes[:-1] - cubes[-1]) / (1 - knots[:-1])
    return np.vstack([np.ones(len(x)), x, bends[:-1] - bends[-1]])


def _inverse_trigamma(target: float) -> float:
    """Solve by Newton's method on 1 / trigamma, which is convex and close to y - 1/2."""
    y, step = 0.5 + 1 / target, np.inf
    while step > 1e-10 * y:
        value, slope = scipy.special.polygamma([1, 2], y)
        step = value * (value / target - 1) / slope
        y -= step
    return y
