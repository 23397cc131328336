"""Fold changes whose header does not tell all. The values are invented."""

import numpy as np
import pandas as pd
import pytest

from cyplugin import InputError
from tests.inputs.measured import changes, measure


def induced(header):
    return pd.DataFrame({"gene": [f"G{k}" for k in range(40)], header: np.linspace(2, 4, 40)})


@pytest.mark.parametrize(("header", "size"), [("Fold change", 4), ("log2FC", 2)])
@pytest.mark.parametrize("words", [("up", "down"), ("Up-regulated", "Down-regulated")])
def test_a_change_takes_its_sign_from_a_column_of_directions(header, size, words):
    table = pd.DataFrame({"gene": ["TP53", "MYC"], header: size, "Regulation": words})
    assert changes(table) == {header: {"TP53": 2, "MYC": -2}}
    assert measure(table).facts.statistics == ["Regulation"]


def test_signed_changes_keep_their_signs():
    table = pd.DataFrame({"gene": ["TP53", "MYC"], "log2FC": [2, -2], "call": ["up", "down"]})
    assert changes(table) == {"log2FC": {"TP53": 2, "MYC": -2}}


def test_directions_of_several_comparisons_are_refused():
    with pytest.raises(InputError, match="calls some rows down"):
        measure("gene,FC a,Regulation a,FC b,Regulation b\nTP53,2,up,3,down\nMYC,2,down,4,up\n")


def test_fold_changes_that_only_rise_could_be_logarithms():
    with pytest.raises(InputError, match="no value below 1"):
        measure(induced("fc"))
    assert changes(induced("fc"), scale="ratio")["fc"]["G0"] == 1
    assert changes(induced("log2FC"))["log2FC"]["G0"] == 2


def test_a_comparison_is_taken_over_the_abundances_beside_it():
    found = measure("gene,a,b,a vs b,padjust_BH\nTP53,25,23,2,.01\nMYC,21,21.5,-.5,.3\n")
    assert found.change.tolist() == [[2, -0.5]]
    assert found.fdr.tolist() == [[0.01, 0.3]]
