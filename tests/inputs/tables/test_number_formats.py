"""Numbers as spreadsheets show them are read rightly, or refused by name. All are invented."""

import numpy as np
import pandas as pd
import pytest

from cyplugin import InputError
from tests.inputs.measured import changes, measure


def counts(rows):
    rng = np.random.default_rng(0)
    numbers = rng.poisson(rng.lognormal(5.5, 1.5, (rows, 1)), (rows, 10))
    names = [f"{group}_{k}" for group in ("ctrl", "drug") for k in range(1, 6)]
    return pd.DataFrame(numbers, pd.Index([f"G{k}" for k in range(rows)], name="gene"), names)


@pytest.mark.parametrize("rows", [300, 2_100], ids=["as text", "as a matrix"])
@pytest.mark.parametrize(("mark", "name"), [(".", "point"), (",", "comma")])
def test_a_mark_for_thousands_is_not_taken_for_decimals(rows, mark, name):
    grouped = counts(rows).map("{:,}".format).to_csv(sep=";").replace(",", mark)
    with pytest.raises(InputError, match=rf"ctrl_1.* the {name} in .* thousands"):
        measure(grouped)


@pytest.mark.parametrize("divisor", [1, 2, 8, 100, 1_000])
def test_small_counts_and_true_decimals_are_read(divisor):
    table = counts(300).clip(1, 999) / divisor
    assert measure(table.to_csv(), scale="ratio").facts.conditions == ["drug"]


@pytest.mark.parametrize(("thousands", "decimal"), [",.", ".,", "\u00a0,", " .", "'.", "\u2019."])
@pytest.mark.parametrize("style", ["{:,.1f}", "{:,.0f}"])
def test_thousands_are_read_where_a_cell_leaves_no_doubt(thousands, decimal, style):
    table = pd.DataFrame({"ctrl": [4e6, 2_000, 500], "drug": [1e6, 16_000, 1_000]}, [*"ABC"])
    marks = str.maketrans(",.", thousands + decimal)
    written = table.map(style.format).to_csv(sep="\t").translate(marks)
    assert changes(written, control="ctrl") == {"drug": {"A": -2, "B": 3, "C": 1}}


@pytest.mark.parametrize("cell", ["(0.25)", "0.25-", "26.013,07", "1.234.567"])
def test_a_column_of_formatted_numbers_is_named_with_its_cell(cell):
    with pytest.raises(InputError, match=r"column log2FC should hold numbers.* plain numbers"):
        measure(f"gene;log2FC\nA;{cell}\nB;{cell}\nC;{cell}\nD;0.5\n")


def test_a_word_in_the_first_row_is_no_header():
    with pytest.raises(InputError, match=r"log2FC should hold numbers, but has '<0\.1'"):
        measure("gene,log2FC\nA,<0.1\nB,-1\nC,2\nD,1\n")
    assert changes(",log2FC\ngene,drug\nB,-1\nC,1\n") == {"drug": {"B": -1, "C": 1}}
