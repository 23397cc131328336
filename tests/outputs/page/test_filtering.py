"""The browser's filter, held to Python's."""

from dataclasses import replace

import numpy as np

import cyplugin
from cyplugin.analyses.flux import run as flux_run
from cyplugin.outputs.page.document import page as page_for
from cyplugin.outputs.page.report import Report
from cyplugin.views.filters import apply, changed_nodes, types_of
from tests.outputs.folder.test_released import RELEASED
from tests.outputs.page.actions import SHOWN, visit
from tests.samples import dense_case


def random_filter(view, rng):
    """Choose some of the filters that the page offers for a view."""
    offers = {
        "condition": list(map(str, view.conditions)),
        "top": [0, 3, 25, 4000],
        "bottom": [1, 12],
        "gene": list(view.nodes["label"].dropna().str.lower()),
        "types": [[kind] for kind in types_of(view) if len(types_of(view)) > 1],
        "max_fdr": [0.3, 0.9] if "fdr" in view.edges else [],
        "min_papers": [1, 2] if "papers" in view.edges else [],
        "changed": [] if changed_nodes(view) is None else ["either", "both"],
        "direct": ["all", "only"] if "direct" in view.edges else [],
    }
    if not view.opening.counts:
        offers |= {"rank": [1, 2, 7], "min_flux": [-0.5, 0], "max_flux": [0, 1], "hide_lonely": [1]}
    chosen = (name for name, values in offers.items() if values and rng.random() < 0.27)
    return {name: offers[name][rng.integers(len(offers[name]))] for name in chosen}


def test_the_browser_shows_and_captions_what_python_does(page, monkeypatch):
    case = dense_case()
    papers = np.resize(["", "1", "1;2"], len(case[0]))
    case = case[0].assign(references=papers), case[1]
    views = [
        *cyplugin.reduce(*case).views,
        *cyplugin.compare(*case).views[:2],
        *cyplugin.flux(RELEASED / "0.2.0/invented.gpml", RELEASED / "0.2.0/invented.csv").views[:1],
        *cyplugin.flux(*case, permutations=20).views[:1],
        *cyplugin.explain(*case, measures="protein").views[:1],
    ]
    monkeypatch.setattr(flux_run, "MAX_VIEW_EDGES", 100)
    monkeypatch.setattr(flux_run, "_FURTHER_EXTREMES", 0)
    monkeypatch.setattr(flux_run, "_FURTHER_AROUND", 30)
    views += cyplugin.flux(*case, top=20).views[:1]
    first = views[0]
    views.append(
        replace(first, nodes=first.nodes.assign(on_demand=True), shown=first.pairs[:, 0] < 2)
    )
    visit(page, page_for(Report(views)))

    rng, sizes = np.random.default_rng(0), set()
    for place, view in enumerate(views):
        for wanted in [{}, *(random_filter(view, rng) for _ in range(25))]:
            shown = apply(view, wanted)
            assert page.evaluate(SHOWN, {"view": place, "filter": wanted}) == {
                "edges": np.flatnonzero(shown.edges).tolist(),
                "nodes": shown.nodes.astype(int).tolist(),
                "title": shown.view.title,
                "caption": shown.view.caption,
            }, (view.kind, wanted)
            sizes.add(shown.edges.sum())
    assert len(sizes) > 30
