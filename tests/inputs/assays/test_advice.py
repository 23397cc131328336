"""Each question about a table names an option which, once given, gives the right reading."""

import re

import numpy as np
import pandas as pd
import pytest

from cyplugin import InputError
from tests.inputs.measured import changes
from tests.samples import write

GENES = [f"G{k}" for k in range(40)]
UP = np.linspace(2, 4, 40)
# The table's columns, what is taken from the advice with the user's own word, and G0's log2 ratio.
CASES = [
    ({"fc": UP}, ["--scale ratio"], 1),
    ({"fc": UP}, ["--scale log2"], 2),
    ({"change": UP * np.tile([-2, 1], 20)}, ["--scale signed"], -2),
    ({"KO/WT": UP / 8, "p KO/WT": 0.01}, ["--scale ratio"], -2),
    ({"a": UP * 1e6, "b": UP**2 * 2e6}, ["--control =a"], 2),
    ({"a": UP, "b": UP**2 * 2}, ["--control =a", "--scale ratio"], 2),
    ({"t": np.linspace(-3, 3, 40)}, ["--column =t", "--scale =log2"], -3),
]


@pytest.mark.parametrize(("columns", "answers", "expected"), CASES)
def test_following_it_gives_the_right_value(cyflux, columns, answers, expected):
    pd.DataFrame({"gene": GENES, **columns}).to_csv("table.csv", index=False)
    command = ["flux", write("net.sif", "G0\tpp\tG1\n"), "--data", "table.csv", "--out", "out"]
    for answer in answers:
        run = cyflux(*command)
        assert run.returncode == 1
        assert answer.partition(" =")[0] in re.sub(r"\s+", " ", run.stderr)
        command += answer.replace("=", "").split()
    assert cyflux(*command).returncode == 0
    values = pd.read_table("out/nodes.tsv", index_col="name").filter(regex="^value_")
    assert values.loc["G0"].tolist() == pytest.approx([expected])


def test_some_of_one_series_of_samples_can_be_the_controls():
    table = "gene,S1,S2,S3,S4\nX,1e3,4e3,8e3,4e3\nY,1e3,1e3,5e2,1e3\n"
    found = changes(table, control=["S1", "S2"])
    assert found == {"S3": {"X": 2, "Y": -1}, "S4": {"X": 1, "Y": 0}}


def test_a_word_that_ends_every_name_hides_no_replicates():
    header = "gene,C1_sorted,C2_sorted,KO1_sorted,KO2_sorted\n"
    found = changes(header + "X,1e3,4e3,4e3,16e3\nY,1e3,1e3,5e2,5e2\n", control="C")
    assert found == {"KO": {"X": 2, "Y": -1}}


@pytest.mark.parametrize("with_sheet", [False, True])
def test_one_question_asks_for_the_control_and_the_scale(with_sheet):
    table = pd.DataFrame({"gene": GENES, "a": UP, "b": UP**2})
    sheet = (
        {"samples": pd.DataFrame({"sample": ["a", "b"], "group": ["a", "b"]})} if with_sheet else {}
    )
    with pytest.raises(InputError, match=r"control.*scale is needed as well.*log10"):
        changes(table, **sheet)
    assert changes(table, control="a", scale="log10", **sheet)["b"]["G0"] == 6.644  # 100-fold

    table[["a", "b"]] *= 1e6
    with pytest.raises(InputError, match="control") as asked:
        changes(table, **sheet)
    assert "as well" not in str(asked.value)
