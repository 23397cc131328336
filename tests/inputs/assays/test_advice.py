"""Each question about a table names an option which, once given, gives the right reading."""

import re

import numpy as np
import pandas as pd
import pytest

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
