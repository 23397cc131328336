"""Invented values of phosphosites, on the states of an invented pathway."""

import pandas as pd
import pytest

import cyplugin
from tests.inputs.gpml import box, line, pathway, point, state

ROWS = {"AKT1": 0.1, "AKT1_pS473": -2.0, "AKT1_pT308": 1.0, "BAD_pS99": 0.7}


def on_states(*states, rows=ROWS, analysis=cyplugin.flux):
    """Return the value of each state that has one."""
    link = line(point(130, 100, "AKT1"), point(270, 100, "BAD", head="TBar"))
    path = pathway(box("AKT1", 100, 100), box("BAD", 300, 100), link, *states)
    table = pd.DataFrame({"antibody": list(rows), "log2FC": list(rows.values())})
    table.insert(0, "gene", table["antibody"].str.partition("_")[0])
    view = analysis(path, table).views[0]
    painted = view.nodes.iloc[[row for row, box in view.drawing.nodes.items() if box.painted]]
    values = painted.set_index("source::GraphID")["value"]
    return values.drop(["AKT1", "BAD"]).to_dict()


@pytest.mark.parametrize("analysis", [cyplugin.flux, cyplugin.reduce])
def test_each_state_takes_its_own_site(analysis):
    assert on_states(
        state("labelled", "AKT1", "S473"),
        state("commented", "AKT1", "P", -1, comment="position=thr308; ptm=p"),
        state("unmeasured", "AKT1", "P", 0, comment="position=ser124; ptm=p"),
        state("of another protein", "BAD", "S473"),
        state("ubiquitin", "AKT1", "Ub", 0, 1, comment="position=thr308; ptm=ub"),
        analysis=analysis,
    ) == {"labelled": -2.0, "commented": 1.0}


def test_a_mouse_site_takes_the_state_of_its_human_counterpart(all_sequences):
    states = state("counterpart", "BAD", "S75"), state("same number", "BAD", "S112", -1)
    assert on_states(*states, rows={"Bad_pS112": -2.0, "Akt1_pS473": 1.0}) == {"counterpart": -2.0}


def test_a_bare_phosphate_takes_a_site_only_where_there_is_no_choice():
    assert on_states(state("a", "AKT1", "P"), state("b", "BAD", "P")) == {"b": 0.7}
    assert on_states(state("b", "BAD", "P"), state("c", "BAD", "P", -1)) == {}


def test_a_single_site_is_preferred_to_a_peptide_with_two():
    rows = {"AKT1_pS473_S477": 3.0, "AKT1_pS473": -2.0, "BAD": 0.5}
    states = state("a", "AKT1", "S473"), state("b", "AKT1", "S477", -1), state("c", "BAD", "P")
    assert on_states(*states, rows=rows) == {"a": -2.0, "b": 3.0}
