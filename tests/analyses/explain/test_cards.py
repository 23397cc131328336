"""A protein is one card: in the view, the figure, the page and Cytoscape."""

from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.open_view import OpenView
from cyplugin.outputs.folder.reading import read_views
from cyplugin.views.filters import apply
from cyplugin.views.picture import picture
from tests.analyses.explain.test_explain import COLUMNS, explain
from tests.figures.geometry import under_nodes
from tests.figures.test_figures import drawn
from tests.outputs.page.actions import SHOWN, place_of, report_of, visit
from tests.outputs.page.test_filtering import random_filter

NETWORK = pd.DataFrame(
    [
        ("PDPK1", "AKT1", 1, "phosphorylation", "Thr308"),
        ("MTOR", "AKT1", 1, "phosphorylation", "Ser473"),
        ("AKT1", "GSK3B", -1, "phosphorylation", "Ser9"),
        ("AKT1", "TSC2", -1, "phosphorylation", "Thr1462"),
        ("GSK3B", "GYS1", -1, "phosphorylation", "Ser641"),
    ],
    columns=COLUMNS,
)
VALUES = pd.DataFrame(
    {
        "AKT1_pS473": (-2, 0),
        "AKT1_pT308": (-1, 2),
        "AKT1": (0.1, 0),
        "GSK3B_pS9": (-1, 0),
        "TSC2_pT1462": (-1, 1),
        "GYS1_pS641": (1, 0),
    },
    index=["a", "b"],
    dtype=float,
).T
BOXES = """async (state) => {
    const app = await started;
    app.show(state);
    const { rows, boxes } = app.stage.scene;
    return rows.map((row) => [boxes.x[row], boxes.y[row]]);
}"""


def cards_in(view):
    """Read a picture as the eye does: boxes that touch are a card, from the top down."""
    boxes = sorted(picture(view).nodes.values(), key=lambda box: (box.centre.real, box.centre.imag))
    cards = [[boxes[0].label.text]]
    for above, box in pairwise(boxes):
        if abs(box.centre - above.centre - 0.5j * (box.height + above.height)) > 0.2:
            cards.append([])
        cards[-1].append(box.label.text)
    return sorted(cards)


def links_in(view):
    boxes = picture(view).nodes
    ends = (
        ([boxes[k].label.text for k in view.pairs[row]], its)
        for row, its in picture(view).edges.items()
    )
    return sorted((a, line.end, b) for (a, b), line in ends)


def test_a_protein_is_drawn_once_and_each_link_leaves_it_once():
    result = explain(VALUES, NETWORK, show="a")
    assert len(result.edges.query("source == 'AKT1' and target == 'TSC2' and verdict_a != ''")) == 2
    for view in (result.views[0], read_views(result.save("out"))[0]):
        assert cards_in(view) == [
            ["AKT1", "pT308 (+)", "pS473 (+)"],
            ["GSK3B", "pS9 (\u2212)"],
            ["GYS1", "pS641 (\u2212)"],
            ["TSC2", "pT1462 (\u2212)"],
        ]
        # GSK3B phosphorylates GYS1, though its own inhibiting site lowers that.
        assert links_in(view) == [
            ("AKT1", "triangle", "pS9 (\u2212)"),
            ("AKT1", "triangle", "pT1462 (\u2212)"),
            ("GSK3B", "triangle", "pS641 (\u2212)"),
        ]
        assert set(view.edges["source_feature"][view.shown]) == {"AKT1_pS473", "GSK3B_pS9"}
        assert links_in(apply(view, {"direct": "all", "changed": "both"}).as_view()) == links_in(
            view
        )


def test_rows_come_and_go_with_the_condition_and_follow_their_head(desktop):
    result = explain(VALUES, NETWORK, show="a")
    suid = result.push(desktop.url).networks[0].suid
    expected = [["AKT1", "pT308 (+)"], ["TSC2", "pT1462 (\u2212)"]]
    assert cards_in(apply(result.views[0], {"condition": "b"}).as_view()) == expected
    cyplugin.filter(desktop.url, condition="b")
    opened = OpenView(Cytoscape(desktop.url), suid)
    at = {opened.view.nodes["name"][k]: complex(*xy) for k, xy in opened.arrangement()[0].items()}
    assert len(at) == 4
    assert at["AKT1_pT308"] - at["AKT1"] == pytest.approx(26j)  # half of 28 and of 24


def test_rows_join_a_head_that_was_moved_in_cytoscape(desktop):
    suid = explain(VALUES, NETWORK, show="a").push(desktop.url).networks[0].suid
    opened = OpenView(Cytoscape(desktop.url), suid)
    head, row = map(opened.view.nodes["name"].tolist().index, ("AKT1", "AKT1_pT308"))
    opened.move({head: (-300.0, -200.0)})
    cyplugin.filter(desktop.url, rank=2)
    places = OpenView(Cytoscape(desktop.url), suid).arrangement()[0]
    assert (places[head], places[row]) == ([-300, -200], [-300, -174])


def test_a_perturbation_is_a_row_where_it_applies():
    view = explain(VALUES, NETWORK, inhibited="a=AKT1", show="a").views[0]
    assert cards_in(view)[0] == ["AKT1", "inhibited", "pT308 (+)", "pS473 (+)"]
    assert cards_in(view.in_condition("b"))[0] == ["AKT1", "pT308 (+)"]


def test_changes_that_no_link_joins_are_cards_too_and_their_folder_opens():
    values = {"GYS1_pS641": 1.0, "GYS1_pS730": -1.0, "AKT1_pS473": 0.0, "GSK3B_pS9": 0.0}
    result = explain(pd.DataFrame({"a": values}), NETWORK)
    for view in (result.views[0], read_views(result.save("out"))[0]):
        assert cards_in(view) == [["GYS1", "pS641 (\u2212)", "pS730"]]
    assert cyplugin.figure("out", "alone.svg").exists()


def test_a_few_conditions_each_get_a_panel_of_its_own_height():
    figure = drawn(explain(VALUES, NETWORK).views[0])
    assert {"a  a", "b  b"} <= {text.get_text() for text in figure.texts}
    assert figure.label_size >= 6


def crowded():
    """Return a result with cycles, hubs and several sites to a protein. Its values are invented."""
    rng = np.random.default_rng(1)
    sources, targets = (rng.random(70) ** 2 * 12).astype(int), rng.integers(18, size=70)
    rows = [
        (f"KIN{a}", f"KIN{b}", 1 - 2 * (site == 3), "phosphorylation", f"Ser{site}0")
        for a, b, site in zip(sources, targets, rng.integers(1, 4, size=70), strict=True)
    ]
    sites = sorted({f"{row[1]} S{row[4][3:]}" for row in rows})
    values = pd.DataFrame(rng.normal(0, 0.5, (len(sites), 3)), sites, ["a", "b", "c"])
    return explain(values, pd.DataFrame(rows, columns=COLUMNS).drop_duplicates())


def test_in_every_condition_links_land_on_a_row_and_pass_under_no_card():
    first = next(view for view in crowded().views if view.cards)
    for name in "abc":
        view = apply(first, {"condition": name}).as_view()
        drawing = picture(view)
        lines = [line.points for line in drawing.edges.values()]
        assert len(lines) > 10
        assert under_nodes(lines, view.pairs, view.positions, view.sizes) == 0
        for a, b in combinations(drawing.nodes.values(), 2):
            assert not a.holds(b.centre, min(b.width, b.height) / 2 - 1)
        for line, row in zip(lines, view.pairs[:, 1], strict=True):
            box = drawing.nodes[row]
            assert abs((line[-1] - box.centre).real) == pytest.approx(box.width / 2, rel=0.05)


def test_cards_hold_together_in_cytoscape_whatever_the_filter(desktop):
    result, rng = crowded(), np.random.default_rng(0)
    view, suid = result.views[0], result.push(desktop.url).networks[0].suid
    for wanted in (random_filter(view, rng) | {"condition": name} for name in "aabbcabc" * 2):
        cyplugin.filter(desktop.url, **wanted)
        if not (shown := apply(view, wanted)).nodes.any():
            continue
        opened = OpenView(Cytoscape(desktop.url), suid)
        at = {opened.view.nodes["name"][k]: xy for k, xy in opened.arrangement()[0].items()}
        assert at.keys() == set(view.nodes["name"][shown.nodes]), wanted
        positions = np.array([at.get(name, (0, 0)) for name in view.nodes["name"]], dtype=float)
        cards = cards_in(shown.as_view(positions))
        assert len(cards) == view.nodes["card"][shown.nodes].nunique(), wanted
        assert all(card[0].startswith("KIN") for card in cards)


def test_the_page_shows_the_cards_that_python_does_where_python_has_them(page):
    result, rng = crowded(), np.random.default_rng(0)
    place, view = next((k, view) for k, view in enumerate(result.views) if view.cards)
    visit(page, report_of(result))
    for wanted in (random_filter(view, rng) for _ in range(40)):
        shown, found = apply(view, wanted), page.evaluate(SHOWN, {"view": place, "filter": wanted})
        assert found["edges"] == np.flatnonzero(shown.edges).tolist(), wanted
        assert (found["nodes"], found["caption"]) == (shown.nodes.tolist(), shown.view.caption)
    for wanted in ({"condition": name, "rank": rank} for name in "abc" for rank in (None, 4)):
        found = page.evaluate(BOXES, {"view": place, "filter": wanted})
        assert found == pytest.approx(apply(view, wanted).as_view().positions, abs=0.11)


def test_dragging_a_row_moves_its_card(page):
    visit(page, report_of(explain(VALUES, NETWORK, show="a")))
    row, head = (np.array(place_of(page, label)) for label in ("AKT1 pS473", "AKT1"))
    page.mouse.move(*row)
    page.mouse.down()
    page.mouse.move(*row + np.array([-40, 30]), steps=2)
    page.mouse.up()
    assert place_of(page, "AKT1") - head == pytest.approx([-40, 30], abs=0.5)
