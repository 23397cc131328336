"""Counts against edgeR, and intensities against limma and against known loadings."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine.statistics.design import Design
from engine.statistics.normalisation import (
    detected_intensities,
    library_sizes,
    log_cpm,
    median_aligned,
    normalised_counts,
    normalised_intensities,
)

TWO_BY_TWO = Design(np.array([0, 0, 1, 1]))
EDGER = """
keep <- filterByExpr(reads, group = group)
sizes <- function(x) colSums(x) * calcNormFactors(x)
give(keep = keep, sizes = sizes(reads),
     log2 = cpm(reads[keep, ], lib.size = sizes(reads[keep, ]), log = TRUE, prior.count = 2))
"""


def invented_counts(samples, genes, level):
    rng = np.random.default_rng(0)
    means = np.outer(rng.uniform(0.3, 3, samples), rng.lognormal(level, 2, genes))
    means[::2, : genes // 10] *= 8
    return rng.negative_binomial(10, 10 / (10 + means)).astype(float)


def assert_as_edger(in_r, reads, design):
    expected = in_r("edgeR", EDGER, reads=reads, group=design.group)
    values = normalised_counts(reads, design)
    kept = ~np.isnan(values).all(axis=0)
    assert_array_equal(kept, expected["keep"])
    # Rounding decides whether two equal ratios tie, and so can move a gene across the trim.
    assert_allclose(library_sizes(reads), expected["sizes"], rtol=1e-4)
    assert_allclose(values[:, kept].ravel(), expected["log2"], atol=1e-4)


@pytest.mark.parametrize(("samples", "level"), [(30, 3), (5, -3)], ids=["large groups", "sparse"])
def test_invented_counts_are_normalised_as_by_edger(in_r, samples, level):
    assert_as_edger(in_r, invented_counts(samples, 5000, level), Design(np.arange(samples) % 2))


def test_real_counts_are_normalised_as_by_edger(in_r, mcf7):
    study = mcf7.where("arm == 'IR_nutlin' and hours < 10")
    assert_as_edger(in_r, study.counts.to_numpy(), study.design("hours"))


def test_a_few_induced_genes_do_not_make_the_others_fall():
    reads = np.tile(np.arange(1000.0, 2000, 10), (4, 1))
    reads[2:, :10] *= 30
    values = normalised_counts(reads, TWO_BY_TWO)
    assert values[2] - values[0] == pytest.approx([np.log2(30)] * 10 + [0] * 90, abs=0.005)


def test_the_prior_count_damps_small_counts():
    values = log_cpm(np.array([[0.0, 1000], [2, 2000]]), np.array([1e6, 1e6]))
    assert values[1] - values[0] == pytest.approx(np.log2([4 / 2, 2002 / 1002]))


def test_an_empty_library_and_a_missing_count_are_missing_values():
    reads = invented_counts(5, 300, 5)
    reads[4], reads[:4, 7] = 0, [np.nan, 500, 500, 500]
    values = normalised_counts(reads, Design(np.array([0, 0, 1, 1, 1])))
    assert np.isnan(values[4]).all()
    assert np.isnan(values[:4, 7]).tolist() == [True, False, False, False]
    assert_allclose(values[:4], normalised_counts(reads[:4], TWO_BY_TWO))


@pytest.mark.parametrize("normalised", [normalised_counts, normalised_intensities])
@pytest.mark.parametrize("genes", [0, 3])
def test_a_table_with_nothing_in_it_stays_so(normalised, genes):
    assert np.isnan(normalised(np.full((4, genes), np.nan), TWO_BY_TWO)).all()


def test_complete_intensities_are_normalised_as_by_limma(in_r):
    values = np.log2(invented_counts(6, 501, 8) + 1)
    expected = in_r("limma", "give(x = log2(normalizeMedianValues(2^x)))", x=values)
    assert_allclose(median_aligned(values).ravel(), expected["x"])


def test_a_faint_sample_is_aligned_although_it_lacks_its_faintest_proteins():
    rng = np.random.default_rng(0)
    values = rng.normal(24, 2, 4000) + rng.normal(0, 0.2, (4, 4000)) + [[0], [0], [-1], [-1]]
    values[values < 22] = -np.inf
    aligned = normalised_intensities(values, TWO_BY_TWO)
    plain = np.array([np.median(row[np.isfinite(row)]) for row in values])
    assert plain[2] - plain[0] > -0.7  # so plain medians would leave a third of the loading
    assert np.nanmedian(aligned[2] - aligned[0]) == pytest.approx(0, abs=0.1)


def test_a_protein_must_be_found_in_most_samples_of_a_group():
    design = Design(np.array([0, 0, 0, 0, 1, 1, 1, 2]))
    found = ["11100000", "00001100", "11001001", "00000001"]
    values = np.array([[1.0 if mark == "1" else np.nan for mark in gene] for gene in found]).T
    assert detected_intensities(values, design).tolist() == [True, True, False, False]
