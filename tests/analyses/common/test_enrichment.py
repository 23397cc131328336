"""Gene sets in `flux` and `compare`: planted ones are found, and noise gives next to none."""

from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cyplugin
from benchmarks.common import CONDITION, OMNIPATH, STRING, TIME_COURSE
from benchmarks.enrichment import HALLMARKS, clusters, false_findings, p53, views
from cyplugin.analyses.common.enrichment import shuffled_groups
from cyplugin.analyses.common.matching import conditions_of
from cyplugin.analyses.common.scored import score_network
from engine.base import silent
from tests.samples import write

GENES = [f"G{k}" for k in range(300)]
MODULES = {f"module {k}": GENES[10 * k : 10 * k + 10] for k in range(30)}


def modular(kind="pp"):
    """Modules of ten genes, each a gene set, and invented noise for all but five genes."""
    rng = np.random.default_rng(0)
    pairs = [pair for genes in MODULES.values() for pair in combinations(genes, 2)]
    pairs = [rng.permutation(pair) for pair in pairs if rng.random() < 0.6]
    edges = pd.DataFrame([*pairs, *rng.choice(GENES, (200, 2))], columns=["source", "target"])
    values = pd.DataFrame(rng.normal(0, 0.4, (295, 3)), GENES[:295], ["1h", "4h", "8h"])
    return edges.assign(interaction=kind), values.rename_axis("gene")


@pytest.fixture
def gmt():
    sets = MODULES | {"just enough": GENES[292:], "too small": [*GENES[293:], "absent"]}
    return write("sets.gmt", "\n".join("\t".join([k, "-", *genes]) for k, genes in sets.items()))


def best(result):
    return {group: list(sets) for group, sets in result.summary.analyses[-1].best.items() if sets}


@pytest.fixture
def planted():
    edges, values = modular()
    values.loc[MODULES["module 3"], "8h"] += 2
    values.loc[MODULES["module 7"], "8h"] -= 2
    return edges, values


def test_planted_modules_are_found_in_the_views_of_the_shown_condition(planted, gmt):
    stages = []
    result = cyplugin.flux(
        *planted, top=25, show="8h", gene_sets=gmt, seed=3, progress=lambda *s: stages.append(s)
    )
    assert best(result) == {"highest": ["module 3"], "lowest": ["module 7"]}
    assert stages[-1] == ("Shuffling gene labels", 1)
    assert "31 of 32 in sets.gmt tested, against 199 shuffles of 295 measured" in str(result)
    assert "199 permutations of the gene labels (seed 3)" in result.methods
    for view in result.views:
        genes = set(view.nodes["name"][view.shown_nodes]) & set(GENES[:295])
        table = result.tables["enrichment"].query("group == @view.kind").set_index("gene_set")
        assert table["p"].is_monotonic_increasing
        assert set(table["group_size"]) == {len(genes)}
        for name, own in MODULES.items():
            shared = sorted(genes & set(own))
            assert (name in table.index) == bool(shared)
            if shared:
                cells = table.loc[name, ["overlap", "set_size", "genes"]].tolist()
                assert cells == [len(shared), len(set(own) - set(GENES[295:])), "|".join(shared)]


def test_planted_modules_are_found_in_their_clusters_and_sides(planted, gmt):
    result = cyplugin.compare(*planted, top=40, contrast=("8h", "1h"), gene_sets=gmt)
    cluster = result.edges.groupby("source")["cluster"].median()
    up, down = (
        f"cluster {cluster.filter(MODULES[k]).mode()[0]:.0f}" for k in ("module 3", "module 7")
    )
    found = best(result)
    assert found[up][0] == found["higher in 8h"][0] == "module 3"
    assert found[down][0] == found["higher in 1h"][0] == "module 7"


@pytest.mark.parametrize("analysis", [cyplugin.flux, cyplugin.compare])
def test_the_seed_repeats_the_shuffles(analysis, gmt):
    runs = (analysis(*modular(), top=10, gene_sets=gmt, seed=seed) for seed in (1, 1, 2))
    first, again, other = (result.tables["enrichment"] for result in runs)
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize("kind", ["pp", "activates", "pd"])
@pytest.mark.parametrize("choose", [views, clusters])
def test_a_shuffle_that_moves_nothing_finds_the_real_groups(choose, kind, monkeypatch):
    unmoved = lambda fed, *_, **__: iter([np.arange(fed.shape[0])])  # noqa: E731
    monkeypatch.setattr("cyplugin.analyses.common.enrichment.shuffles", unmoved)
    scored = score_network(conditions_of(*modular(kind), {}), None, 1, 0.3, silent)
    kinds = choose(scored, top=15)
    (found,) = shuffled_groups(scored, kinds, 0, silent)
    assert [set(edges) for edges in found] == [set(e) for k in kinds for e in k.edges.values()]


@pytest.mark.parametrize(("choose", "kind"), [(views, "pp"), (clusters, "activates")])
def test_noise_gives_a_finding_in_about_one_run_of_twenty(choose, kind, gmt):
    edges, values = modular(kind)
    values.iloc[:4] *= 10  # a few genes lead, and bring their modules with them
    data = conditions_of(edges, values, {})
    assert false_findings(data, [gmt], partial(choose, top=25), 60) <= 0.12


def test_the_neighbours_of_one_changed_gene_are_no_finding(gmt):
    edges, values = modular()
    values.loc["G35"] += 5
    result = cyplugin.flux(edges, values, top=10, gene_sets=gmt)
    table = result.tables["enrichment"]
    drawn = stats.hypergeom.sf(table["overlap"] - 1, 295, table["set_size"], table["group_size"])
    assert drawn.min() < 1e-5
    assert best(result) == {}
    assert "highest: none at FDR 0.05" in str(result)


@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize("network", [STRING, OMNIPATH], ids=["STRING", "OmniPath"])
def test_nutlin_gives_the_p53_pathway_and_its_shuffles_seldom_anything(network):
    assert float(p53(cyplugin.flux, network, columns=CONDITION)[0]) <= 0.05
    data = conditions_of(network, TIME_COURSE, {"columns": CONDITION})
    assert false_findings(data, [HALLMARKS], views, 20) <= 0.15
