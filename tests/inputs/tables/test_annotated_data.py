"""AnnData, by scanpy's conventions. All values here are invented."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import cyplugin
from cyplugin import InputError
from cyplugin.base import limits
from tests.inputs.measured import experiment, ring

GENES = 1_200
NETWORK = ring(GENES)


class AnnData:
    """A stand-in with the attributes of anndata's class that CyFlux reads."""

    X = obs = var_names = None

    def __init__(self, matrix, obs, **others):
        self.X, self.obs = matrix, obs
        self.var = pd.DataFrame({"n_cells": 5}, [f"G{k}" for k in range(matrix.shape[1])])
        vars(self).update(others)


@pytest.fixture(scope="module")
def cells():
    """Six donors, who differ, with 60 cells each. The drug raises 20 genes fourfold."""
    rng = np.random.default_rng(0)
    means = 3 * rng.lognormal(0, 0.15, (6, GENES))
    means[3:, :20] *= 4
    donor = np.repeat(np.arange(6), 60)
    obs = {"arm": np.where(donor < 3, "ctrl", "drug"), "donor": np.char.add("d", donor.astype(str))}
    names = [f"cell{k}" for k in range(len(donor))]
    return rng.poisson(means[donor]) * 1.0, pd.DataFrame(obs, names).astype("category")


def logged(counts):
    return np.log1p(counts / counts.sum(axis=1, keepdims=True) * 1e4)


def scaled(counts):
    return (logged(counts) - logged(counts).mean(axis=0)) / logged(counts).std(axis=0)


FORMS = {
    "counts": lambda x, obs: AnnData(sparse.csr_array(x), obs),
    "a layer": lambda x, obs: AnnData(scaled(x), obs, layers={"counts": sparse.csr_array(x)}),
    "log1p": lambda x, obs: AnnData(sparse.csr_array(logged(x)), obs, uns={"log1p": {}}),
    "log1p, unnoted": lambda x, obs: AnnData(logged(x), obs.assign(leiden="0")),
    "base 2": lambda x, obs: AnnData(logged(x) / np.log(2), obs, uns={"log1p": {"base": 2}}),
    "raw": lambda x, obs: AnnData(
        scaled(x), obs, raw=SimpleNamespace(X=logged(x), var=AnnData(x, obs).var)
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_cells_are_pooled_by_donor_whatever_was_done_to_x(cells, form):
    result = cyplugin.flux(NETWORK, FORMS[form](*cells), group="arm")
    nodes = result.nodes.set_index("name").loc[[f"G{k}" for k in range(GENES)]]
    assert result.summary.values.groups.sizes == {"ctrl": 3, "drug": 3}
    assert "6 samples made of 360 cells" in str(result.summary)
    assert nodes["value_drug"][:20].mean() == pytest.approx(2, abs=0.15)
    assert nodes["changed_drug"][:20].all()
    assert nodes["changed_drug"][20:].sum() <= 4


def test_pooled_counts_are_the_sums_and_can_be_repeated(cells):
    counts, obs = cells
    result = cyplugin.flux(NETWORK, AnnData(counts, obs), control="ctrl")
    sums = (
        pd.DataFrame(counts, columns=AnnData(*cells).var.index).groupby(obs["donor"].values).sum()
    )
    sheet = pd.DataFrame({"arm": ["ctrl"] * 3 + ["drug"] * 3}, list(sums.index))
    pd.testing.assert_frame_equal(result.nodes, cyplugin.flux(NETWORK, sums.T, samples=sheet).nodes)
    assert "every table is identical" in str(cyplugin.rerun(result.save("out")))


def test_cells_are_pooled_however_their_donors_are_given(cells):
    counts, obs = cells
    expected = cyplugin.flux(NETWORK, AnnData(counts, obs), group="arm").nodes
    for found in (
        cyplugin.flux(NETWORK, AnnData(counts, obs[[]]), samples=obs, group="arm"),
        cyplugin.flux(NETWORK, [AnnData(counts, obs)], control="CTRL"),
    ):
        pd.testing.assert_frame_equal(found.nodes, expected)
    both = obs.assign(arm=["ctrl", "drug"] * 180)
    paired = cyplugin.flux(NETWORK, AnnData(counts, both), group="arm", block="donor")
    assert paired.summary.values.groups.sizes == {"ctrl": 6, "drug": 6}


def test_what_cannot_be_compared_is_refused(cells, monkeypatch):
    counts, obs = cells
    with pytest.raises(InputError, match=r"single cells.*`unit`"):
        cyplugin.flux(NETWORK, AnnData(counts, obs[["arm"]]), group="arm")
    with pytest.raises(InputError, match="has been scaled"):
        cyplugin.flux(NETWORK, AnnData(scaled(counts), obs), group="arm")
    monkeypatch.setattr(limits, "MAX_SINGLE_CELLS", 100)
    with pytest.raises(InputError, match="360 cells, which is past the limit of 100"):
        cyplugin.flux(NETWORK, AnnData(counts, obs), group="arm")


def test_whole_samples_bring_their_own_sheet():
    table = 2 ** experiment(["x ctrl", "y ctrl", "x drug", "y drug"])
    obs = pd.DataFrame({"kind": pd.Categorical(["ctrl", "ctrl", "drug", "drug"])}, table.columns)
    result = cyplugin.flux(ring(), AnnData(sparse.csr_array(table.T), obs), group="kind")
    pd.testing.assert_frame_equal(result.nodes, cyplugin.flux(ring(), table, samples=obs).nodes)


def test_a_change_in_the_shares_of_cell_types_is_no_change_in_expression(cells):
    """B cells have eight times as much of 20 genes, and the drug only triples their share."""
    obs = cells[1]
    is_b = np.arange(len(obs)) % 60 < np.where(obs["arm"] == "drug", 45, 15)
    means = np.where(is_b[:, None] & (np.arange(GENES) < 20), 24, 3)
    counts = np.random.default_rng(0).poisson(means) * 1.0
    obs = obs.assign(cell_type=np.where(is_b, "B", "T"), leiden=["0", "1"] * 180)

    def changed(rows=slice(None), **design):
        nodes = cyplugin.flux(NETWORK, AnnData(counts[rows], obs[rows]), **design).nodes
        return nodes.filter(like="changed_").sum().tolist()

    with pytest.raises(InputError, match="several cell types in cell_type: B, T"):
        changed(group="arm")
    assert changed(is_b, group="arm") == [0]
    assert changed(group=["cell_type", "arm"]) == [0, 0]
    assert changed(group="arm", samples=obs[["arm", "donor"]])[0] >= 20
