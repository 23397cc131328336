"""The response map against its definition, built edge by edge with networkx."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin.analyses.explain import response
from engine.statistics.agreement import agreement
from tests.engine import reference

MECHANISMS = {
    "phosphorylation": 0.45,
    "dephosphorylation": 0.1,
    "binding": 0.3,
    "transcriptional regulation": 0.15,
}


def generated(seed):
    """Return a network like SIGNOR, and values for some of its sites and proteins."""
    rng = np.random.default_rng(seed)
    ends = np.array([rng.choice(12, 2, replace=False) for _ in range(34)])
    edges = pd.DataFrame([[f"G{a}", f"G{b}"] for a, b in ends], columns=["source", "target"])
    edges["sign"] = rng.choice([1, -1], len(edges))
    edges["mechanism"] = rng.choice(list(MECHANISMS), len(edges), p=list(MECHANISMS.values()))
    sites = rng.choice(["S100", "T200"], len(edges))
    edges["residue"] = np.where(edges["mechanism"].str.endswith("phosphorylation"), sites, "")
    names = sorted({*(edges["target"] + " " + edges["residue"]).str.strip()})
    measured = rng.choice(names, 9, replace=False)
    return edges, pd.Series(rng.choice([-1.0, 0.1, 1.0], 9), measured, name="drug")


def by_definition(edges):
    """A site is "G1 S100", an amount "G1", and an activity "G1*"."""
    arcs, with_site = [], set(map(tuple, edges.query("residue != ''")[["source", "target"]].values))
    effects = {}
    for source, target, sign, mechanism, residue in edges.values:
        arcs += [(source, f"{source}*", 1), (target, f"{target}*", 1)]
        if residue:
            adds = 1 if mechanism == "phosphorylation" else -1
            arcs.append((f"{source}*", f"{target} {residue}", adds))
            effects.setdefault((target, residue), []).append(sign * adds)
        elif mechanism != "binding":
            arcs.append((f"{source}*", target, sign))
        elif (source, target) not in with_site:
            arcs.append((f"{source}*", f"{target}*", sign))
    for (target, residue), signs in effects.items():
        effect = np.sign(np.mean(signs)) if abs(np.mean(signs)) >= 0.5 else 0
        arcs.append((f"{target} {residue}", f"{target}*", effect))
    graph = nx.DiGraph()
    for a, b, _ in arcs:
        signs = {sign for x, y, sign in arcs if (x, y) == (a, b)}
        graph.add_edge(a, b, weight=1, sign=signs.pop() if len(signs) == 1 else 0)
    return graph


def explained(edges, values):
    result = cyplugin.explain(edges, values, scale="log2", measures="protein")
    ends = ["source_feature", "target_feature"]
    return result.edges[result.edges[ends].isin(set(values.index)).all(axis=1)].set_index(ends)


@pytest.mark.parametrize("seed", range(12))
def test_edges_signs_and_verdicts_follow_the_definition(seed):
    edges, values = generated(seed)
    graph, measured, found = by_definition(edges), list(values.index), explained(edges, values)
    direct = {
        (a, b): graph[a][protein]["sign"] * graph[protein][b]["sign"]
        for a in measured
        for protein in graph[a]
        for b in graph[protein]
        if b in measured and b != a
    }
    adding = edges.query("mechanism == 'phosphorylation'")
    kinases = adding.groupby(adding["target"] + " " + adding["residue"])["source"].agg(set)
    for a, b in direct:  # two sites of one kinase are not predicted to move apart
        if kinases.get(a, set()) & kinases.get(b, set()):
            direct[a, b] = max(direct[a, b], 0)
    assert found.query("direct")["sign"].to_dict() == direct

    times = reference.passage_times(graph, measured, 0.99)
    linked = reference.linked_pairs(graph, measured)
    kept = reference.kept_pairs({pair: times[pair] for pair in linked})
    assert set(found.index) == kept | set(direct)

    moves = np.sign(values) * (values.abs() >= 0.3)
    for (a, b), row in found.iterrows():
        follows = " " in b and values[b] == values.get(b.split()[0])
        way = (
            moves[a]
            * moves[b]
            * (not follows)
            * (np.sign(row["sign"]) if abs(row["sign"]) >= 0.5 else 0)
        )
        assert row["verdict_drug"] == {1: "agrees", -1: "conflicts", 0: ""}[way]
        proteins = [f"{name}*" for name in row["route"].split(" -> ")[" " in a : -1]]
        assert all(nx.shortest_path_length(graph, *step) <= 2 for step in pairwise(proteins))


@pytest.mark.parametrize("seed", range(6))
def test_a_large_table_keeps_every_direct_edge_and_the_signs_of_longer_ones(seed, monkeypatch):
    edges, values = generated(seed)
    whole = explained(edges, values)
    monkeypatch.setattr(response, "MAX_REDUCED_NODES", 4)
    part = explained(edges, values)
    columns = ["sign", "verdict_drug", "route"]
    pd.testing.assert_frame_equal(part.query("direct")[columns], whole.query("direct")[columns])
    longer = part.query("not direct")
    assert len({*longer.index.get_level_values(0), *longer.index.get_level_values(1)}) <= 4
    both = longer.index.intersection(whole.index)
    for column in ("sign", "share"):
        assert longer.loc[both, column].tolist() == pytest.approx(whole.loc[both, column].tolist())


def test_chance_is_rarely_significant_although_a_proteins_sites_move_together():
    rng, protein = np.random.default_rng(0), np.arange(120) // 4
    pairs = rng.choice(30, (40, 2))
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    source, target = np.array(
        [(4 * a + i, 4 * b + j) for a, b in pairs for i in range(4) for j in range(4)]
    ).T
    noise = rng.choice([-1.0, 0, 1], (200, 30))[:, protein]
    found = agreement(noise, source, target, np.ones(len(source)), protein, seed=0)
    assert np.mean(found.p <= 0.05) <= 0.08
    assert np.mean(found.p) == pytest.approx(0.5, abs=0.1)

    planted = rng.choice([-1.0, 1], (1, 30))[:, protein]
    sign = planted[0, source] * planted[0, target]
    found = agreement(planted, source, target, sign, protein, seed=0)
    assert (found.agreeing.item(), found.conflicting.item()) == (len(source), 0)
    assert found.p.item() == 0.001
    assert found.by_chance[0] == pytest.approx([len(source) / 2] * 2, rel=0.1)
