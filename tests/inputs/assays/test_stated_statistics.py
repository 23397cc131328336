"""Each change gets its own p-values, whatever their headers. All values here are invented."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from cyplugin import InputError
from tests.inputs.measured import measure

GENES = pd.Index([f"G{k}" for k in range(200)], name="gene")
EARLY, LATE, OTHER = np.random.default_rng(0).normal(size=(3, 200))
P_EARLY, P_LATE, P_OTHER = 2 * stats.norm.sf(np.abs([EARLY, LATE, OTHER]))


@pytest.mark.parametrize(
    "columns",
    [
        {"p": P_EARLY, "early log2FC": EARLY, "p (2)": P_LATE, "late log2FC": LATE},
        {"early log2FC": EARLY, "late log2FC": LATE, "P value": P_EARLY, "P value late": P_LATE},
        {"early log2FC": EARLY, "late log2FC": LATE, "p-value B": P_LATE, "p-value A": P_EARLY},
        {"early FC": 2**EARLY, "late FC": 2**LATE, "p-value B": P_LATE, "p-value A": P_EARLY},
    ],
    ids=["before each", "one unnamed", "other names", "of ratios"],
)
def test_p_values_find_their_change_by_place_or_by_value(columns):
    assert measure(pd.DataFrame(columns, GENES)).raw_p == pytest.approx(np.array([P_EARLY, P_LATE]))


def test_the_p_values_of_another_comparison_are_left_alone():
    columns = {"early log2FC": EARLY, "late log2FC": LATE, "pval early": P_EARLY, "pval": P_OTHER}
    found = measure(pd.DataFrame(columns, GENES))
    assert found.raw_p[0] == pytest.approx(P_EARLY)
    assert np.isnan(found.raw_p[1]).all()


def test_a_screens_gene_takes_the_test_of_the_side_that_it_moved_to():
    table = "GENE,sumZ,numObs,normZ,fdr_synth,fdr_supp\nA,-9,8,-4,.01,1\nB,7,8,3,1,.02\n"
    with pytest.raises(InputError, match="no column that looks like a fold change"):
        measure(table)
    assert measure(table, columns="normZ", scale="log2").fdr.tolist() == [[0.01, 0.02]]


def test_a_screens_phenotype_takes_its_test_and_their_product_is_no_condition():
    columns = {"epsilon": EARLY, "pvalue": P_EARLY, "product": -EARLY * np.log10(P_EARLY)}
    found = measure(pd.DataFrame(columns, GENES).assign(**{"BH.adjusted": P_EARLY**0.5}))
    assert found.change == pytest.approx(EARLY[None])
    assert found.fdr == pytest.approx(P_EARLY[None] ** 0.5)
