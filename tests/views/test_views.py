import json
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin.analyses.reduce import view as reduced_views
from tests.engine import reference
from tests.engine.graphs import graph, well_mixed
from tests.samples import PATHWAY, VALUES, aspects, write


def saved(result, name="network"):
    return aspects(json.loads((result.save("out") / f"{name}.cx2").read_bytes()))


def mixed_table(headers):
    edges = well_mixed(300, 4, seed=7)
    return pd.DataFrame(dict(zip(headers, (edges.source, edges.target), strict=True)))


MEASURED = pd.Series(np.random.default_rng(0).normal(size=40))


def legend_of(document):
    notes = document["networkAttributes"][0]["__Annotations"]
    return [dict(field.split("=") for field in note.split("|")) for note in notes]


def test_a_sparse_network_is_shown_whole():
    (view,) = cyplugin.reduce(PATHWAY, VALUES).views
    assert view.shown.all()


def test_a_dense_network_opens_on_a_few_edges_that_join_all_and_are_direct_if_they_can_be():
    result = cyplugin.reduce(mixed_table(["source", "target"]), MEASURED)
    (view,) = result.views
    assert view.shown.sum() <= 2 * len(view.nodes) < len(result.edges)
    opened, whole = nx.Graph(view.pairs[view.shown].tolist()), nx.Graph(view.pairs.tolist())
    assert list(map(set, nx.connected_components(opened))) == [set(whole)]
    assert view.shown[view.edges["line"] == "direct"].all()


def test_of_two_direct_edges_the_better_documented_is_shown():
    names = [f"G{k}" for k in range(12)]
    table = pd.DataFrame(permutations(names, 2), columns=["source", "target"])
    studied = np.random.default_rng(0).permutation(len(table))[:10]
    table["references"] = np.where(table.index.isin(studied), "101;102;103", "104")
    (view,) = cyplugin.reduce(table, measured=names).views
    shown = set(map(tuple, view.nodes["name"].to_numpy()[view.pairs[view.shown]]))
    assert len(shown) < 25
    assert shown >= set(map(tuple, table.iloc[studied, :2].to_numpy()))


def test_the_cap_keeps_the_best_ranks_and_every_direct_edge(monkeypatch):
    monkeypatch.setattr(reduced_views, "MAX_VIEW_EDGES", 200)
    result = cyplugin.reduce(mixed_table(["source", "target"]), MEASURED)
    (view,), facts = result.views, result.summary.reduction
    assert len(view.edges) == 200
    assert view.edges["direct"].sum() == facts.direct + facts.dropped_direct
    left_out = result.edges[~result.edges["route"].isin(view.edges["route"])]
    assert left_out["rank"].min() >= view.edges["rank"][~view.edges["direct"]].max()


def test_a_dropped_direct_edge_is_carried_hidden_marked_and_counted():
    rows = [
        ("A", "B", 100),
        ("B", "C", 1),
        ("A", "C", 1),
        ("B", "D", 1),
        ("D", "A", 1),
        ("C", "A", 1),
    ]
    table = pd.DataFrame(rows, columns=["source", "target", "w"])
    result = cyplugin.reduce(table, measured=list("ABCD"), weight="w")
    assert "A -> C" not in result.edges["route"].tolist()

    document = saved(result)
    (dropped,) = (edge for edge in document["edges"] if edge["v"]["cyflux::route"] == "A -> C")
    assert dropped["v"]["cyflux::line"] == "dropped"
    hidden = [one["id"] for one in document["edgeBypasses"] if "EDGE_VISIBILITY" in one["v"]]
    assert hidden == [dropped["id"]]
    assert "5 edges; 1 direct edge hidden" in [mark.get("text") for mark in legend_of(document)]


def test_an_undirected_pair_is_one_line_with_the_flux_of_both_arcs():
    result = cyplugin.reduce(mixed_table(["gene_a", "gene_b"]), MEASURED)
    (view,) = result.views
    row = {name: k for k, name in enumerate(result.nodes["name"])}
    pairs = result.edges[["source", "target"]].map(row.get).to_numpy()
    arcs = reference.digraph(graph(pairs, weight=result.edges["share"]))
    flows = [
        reference.occupancy(arcs, w, 0.01)[:, None] * reference.transitions(arcs, w)
        for w in (2 ** result.nodes["value_value"].to_numpy(), np.ones(40))
    ]
    expected = result.edges.groupby([pairs.min(axis=1), pairs.max(axis=1)]).agg(
        {"rank": "min", "share": "max"}
    )

    kept = (view.edges["line"] != "dropped").to_numpy()
    lines, (a, b) = view.edges[kept], np.sort(view.pairs[kept], axis=1).T
    assert len(lines) == len(expected) < len(result.edges)
    assert set(lines["head"]) == {"none"}
    expected = expected.loc[list(zip(a, b, strict=True))]
    assert lines[["rank", "share"]].to_numpy().tolist() == expected.to_numpy().tolist()
    both = np.log2((flows[0] + flows[0].T)[a, b] / (flows[1] + flows[1].T)[a, b])
    assert lines["flux_value"].tolist() == pytest.approx(both, abs=1e-6)
    assert lines["relative_flux"].tolist() == pytest.approx(both - np.median(both), abs=2e-6)


def test_heads_follow_the_sign_and_binding_gets_none():
    sif = "A 1 x\nA -1 y\nx 1 B\ny 1 B\nB -1 C\nC 1 D\nD pp E"
    (view,) = cyplugin.reduce(
        write("n.sif", sif), measured=list("ABCDE"), method="connectivity"
    ).views
    assert dict(zip(view.edges["tooltip"].str[7:8], view.edges["head"], strict=True)) == {
        "A": "unsigned",
        "B": "inhibits",
        "C": "activates",
        "D": "none",
    }
    assert view.edges["tooltip"].iloc[0] in ("Route: A → x → B", "Route: A ⊣ y → B")
    assert list(view.edges["signed_route"][1:4]) == ["B -| C", "C -> D", "D -- E"]


def test_no_value_looks_unlike_no_change():
    document = saved(
        cyplugin.reduce(PATHWAY, {"ATM": 0.0, "TP53": -1.0}, measured=["ATM", "TP53", "BAX"])
    )
    cells = {node["v"]["name"]: node["v"] for node in document["nodes"]}
    assert (cells["ATM"]["cyflux::value"], "cyflux::value" in cells["BAX"]) == (0, False)
    (style,) = document["visualProperties"]
    segments = style["nodeMapping"]["NODE_BACKGROUND_COLOR"]["definition"]["map"]
    colours = {segment.get("min"): segment.get("minVPValue") for segment in segments}
    assert colours[0] == "#FFFFFF"
    assert style["default"]["node"]["NODE_BACKGROUND_COLOR"] not in colours.values()


def test_the_legend_covers_nothing_and_matches_the_scale():
    document = saved(cyplugin.reduce(PATHWAY, VALUES))
    marks = legend_of(document)
    right = max(node["x"] + node["v"]["cyflux::width"] / 2 for node in document["nodes"])
    top = min(node["y"] for node in document["nodes"])
    (caption,) = (mark for mark in marks if float(mark["x"]) <= right)
    assert float(caption["y"]) + 2 * float(caption["fontSize"]) < top
    end = document["visualProperties"][0]["edgeMapping"]["EDGE_LINE_COLOR"]["definition"]["map"][-1]
    assert {"median", f"≥ +{end['min']:g}"} <= {mark.get("text") for mark in marks}
    assert str(int(end["minVPValue"][1:], 16) - 2**24) in {mark.get("fillColor") for mark in marks}


def test_all_conditions_share_one_scale():
    values = pd.DataFrame({"weak": MEASURED / 10, "strong": MEASURED * 2})
    table = mixed_table(["source", "target"])
    weak, strong = (cyplugin.reduce(table, values, show=name).views[0] for name in values)
    assert weak.colouring.edge_limit == strong.colouring.edge_limit
    assert weak.nodes["value"].tolist() == weak.nodes["value_weak"].tolist()


def test_parallel_edges_take_one_place_among_the_top():
    sif = "A 1 B\nA -1 B\nA 1 B\nB 1 C D\nC 1 D\nD 1 A"
    highest, lowest = cyplugin.flux(write("n.sif", sif), {"B": 3.0, "D": -1.0}).views
    assert (highest.shown.sum(), lowest.shown.sum()) == (3, 2)
    lines = pd.concat([highest.edges[highest.shown], lowest.edges[lowest.shown]])
    assert lines["head"].value_counts().to_dict() == {"activates": 4, "unsigned": 1}


def test_a_cx2_drawing_is_kept():
    source = cyplugin.reduce(PATHWAY, VALUES).save("first") / "network.cx2"
    drawn = aspects(json.loads(source.read_bytes()))
    copy = saved(
        cyplugin.flux(source, {"TP53": -3.0}, keep_layout=True, direction="directed"), "drawing"
    )
    assert [(n["x"], n["y"]) for n in copy["nodes"]] == [(n["x"], n["y"]) for n in drawn["nodes"]]
    assert [n["v"]["name"] for n in copy["nodes"] if "cyflux::value" in n["v"]] == ["TP53"]
    for kind in ("node", "edge"):
        mappings = copy["visualProperties"][0][f"{kind}Mapping"].values()
        declared = copy["attributeDeclarations"][0][f"{kind}s"]
        assert all(mapping["definition"]["attribute"] in declared for mapping in mappings)


def test_only_a_view_with_conditions_can_switch_between_them():
    values = pd.DataFrame({"weak": MEASURED / 10, "strong": MEASURED * 2})
    contrast, cluster, *_ = cyplugin.compare(
        mixed_table(["source", "target"]), values, contrast=["weak", "strong"]
    ).views
    assert cluster.in_condition("WEAK").colouring.heading == "weak"
    with pytest.raises(cyplugin.InputError, match="no conditions to switch"):
        contrast.in_condition("weak")


@pytest.mark.parametrize("analysis", [cyplugin.flux, cyplugin.reduce, cyplugin.explain])
@pytest.mark.parametrize(
    ("names", "first"),
    [(["1h", "2h", "4h", "8h"], [0.5, 0.0, 0.1]), (["w", "x", "y", "z"], [0.1, 0.0, -0.1])],
    ids=["a time course", "nothing changed in the first"],
)
def test_a_view_opens_on_the_condition_in_which_most_changed(analysis, names, first):
    edges = pd.DataFrame({"source": ["A", "B"], "target": ["B", "C"]})
    columns = [first, [0.0, 4.0, 0.1], [1.0, -1.0, 2.0], [1.0, 0.1, 2.0]]
    values = pd.DataFrame(dict(zip(names, columns, strict=True)), index=list("ABC"))
    assert str(analysis(edges, values, scale="log2").views[0].condition) == names[2]


def test_other_conditions_open_on_the_first():
    edges = pd.DataFrame({"source": ["A", "B"], "target": ["B", "C"]})
    values = pd.DataFrame({"x": [1.0, 0, 0], "y": [1, -1, 2], "z": [1, 0, 2]}, index=list("ABC"))
    assert str(cyplugin.flux(edges, values, scale="log2").views[0].condition) == "x"
