"""Cells and technical replicates that only their values give away."""

import numpy as np
import pandas as pd
import pytest

from cyplugin import InputError
from tests.inputs.measured import experiment, measure

NAMES = [f"s{k}" for k in range(12)]
SHEET = pd.DataFrame({"group": ["ctrl"] * 6 + ["drug"] * 6}, NAMES)


@pytest.fixture(scope="module")
def uninfected(shared):
    """Six mice of one condition, each with its reads split at random into two libraries."""
    path = shared / "data/perturbation"
    mice = pd.read_csv(path / "mouse_cerebellum_samples.csv").query("time == 'Day0'")["sample"]
    counts = pd.read_csv(path / "mouse_cerebellum_counts.csv.gz", index_col=0)[mice[:6]]
    half = np.random.default_rng(0).binomial(counts, 0.5)
    halves = np.stack([half, counts - half], axis=2).reshape(len(counts), -1)
    return pd.DataFrame(halves, counts.index, NAMES)


def test_halves_of_libraries_are_asked_about_and_then_pooled(uninfected):
    with pytest.raises(InputError, match=r"such as s0, s1.*column of animals"):
        measure(uninfected, samples=SHEET)
    sheet = SHEET.assign(tube=np.repeat(list("abcdef"), 2))
    with pytest.raises(InputError, match="unit='tube'"):
        measure(uninfected, samples=sheet)
    assert measure(uninfected, samples=sheet, unit="none").changed.sum() > 100
    assert measure(uninfected, samples=sheet, unit="tube").changed.sum() < 10  # they differ in sex


def test_a_batch_in_both_groups_is_no_set_of_repeats():
    rng, table = np.random.default_rng(1), experiment(NAMES)
    batches, animals = rng.normal(0, 1, (400, 2)), rng.normal(0, 1, (400, 4))
    assert measure(table + batches[:, [0, 0, 0, 1, 1, 1] * 2], samples=SHEET, scale="log2").tested
    with pytest.raises(InputError, match="technical replicates"):
        measure(table + animals.repeat(3, axis=1), samples=SHEET, scale="log2")


@pytest.mark.parametrize("scale", [None, "log2"])
def test_a_table_of_cells_is_asked_about_and_one_of_libraries_is_not(scale):
    rng = np.random.default_rng(0)
    means, names = rng.gamma(0.3, 1, (1_200, 1)).repeat(40, axis=1), [f"c{k}" for k in range(40)]
    sheet = pd.DataFrame({"group": ["ctrl", "drug"] * 20}, names)

    def read(depth, **reading):
        table = pd.DataFrame(rng.poisson(means * depth), columns=names).rename(index="G{}".format)
        return measure(
            np.log2(table + 1) if scale else table, samples=sheet, scale=scale, **reading
        )

    with pytest.raises(InputError, match="single cells"):
        read(1)
    for found in read(1, unit="none"), read(500):
        assert found.facts.groups.sizes == {"ctrl": 20, "drug": 20}
