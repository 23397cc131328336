"""Regulators' scores, tests and pictures, and perturbations. Networks and values are invented."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cyplugin
from cyplugin.result import ranked_view
from tests.analyses.explain.test_explain import explain, verdicts

GENES = [f"G{k}" for k in range(60)]


def response_of_six_targets(change, **sign):
    network = pd.DataFrame({"tf": "TF", "target": GENES[:6], **sign})
    noise = np.random.default_rng(0).normal(0, 0.05, 60)
    return explain(
        dict(zip(GENES, noise + change * (np.arange(60) < 6), strict=True)), network, measures="rna"
    )


@pytest.mark.parametrize("change", [3, -3])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_factor_moves_with_the_genes_it_activates_and_against_those_it_represses(sign, change):
    result = response_of_six_targets(change, sign=sign)
    activity = result.nodes.set_index("name").loc["TF activity", "activity_drug"]
    assert np.sign(activity) == np.sign(sign * change)
    assert verdicts(result) == {("TF activity", gene): "agrees" for gene in GENES[:6]}


def test_in_a_list_of_targets_without_signs_all_are_activated():
    assert response_of_six_targets(3).tables["regulators"]["activity_drug"].item() > 0


@pytest.mark.parametrize(("option", "change"), [("activated", -1), ("inhibited", 1)])
def test_a_perturbation_agrees_with_the_opposite_change_in_what_it_inhibits(option, change):
    network = pd.DataFrame({"source": ["A", "B"], "target": ["B", "C"], "sign": [-1, 1]})
    result = explain({"B": change, "C": change}, network, measures="protein", **{option: "A"})
    assert verdicts(result)[f"A {option}", "B"] == "agrees"
    assert f"A ({option}) -| B, B -> C" in str(result)


@pytest.mark.parametrize(("sign", "word"), [(1, "activating"), (-1, "inhibiting"), (0, "unsigned")])
def test_the_summary_names_a_routes_sign(sign, word):
    network = pd.DataFrame({"source": ["A", "B"], "target": ["B", "C"], "sign": [1, sign]})
    assert f"1 {word}" in str(explain({"A": 1, "C": 1}, network, sources="A", targets="C"))


def test_a_target_counts_by_its_papers_and_sign_and_a_factors_own_change_does_not():
    papers = ["1;2;3", "1", "1", "1", "1", "1", "4;5;6"]
    network = pd.DataFrame({"tf": [*"AAAAAAB"], "target": [*GENES[:5], "A", "G1"], "PMID": papers})
    change = pd.Series(np.random.default_rng(0).normal(size=61), [*GENES, "A"])
    result = explain(change, network.assign(sign=[1, 1, -1, 1, 1, 1, 1]), measures="rna")
    three = 1 + np.log(3)
    # G1 is better known as B's, and G2 is repressed.
    weights = np.r_[three, 1 / three**2, -0.5, 1, 1, np.zeros(56)]
    line, evidence = stats.linregress(weights, change), weights @ weights
    found = result.tables["regulators"].iloc[0]
    trust = np.sqrt(evidence / (evidence + 50))
    assert found["activity_drug"] == pytest.approx(trust * line.slope / line.stderr)
    assert found["value_drug"] == change["A"]
    mean = np.average(np.sign(weights) * (change - change.mean()), weights=abs(weights))
    assert found["target_mean_drug"] == pytest.approx(mean)
    targets = result.tables["targets"].set_index("target").loc[GENES[:5]]
    assert list(targets["weight"]) == pytest.approx(abs(weights[:5]))
    assert list(targets["papers"]) == [3, 1, 1, 1, 1]


def test_any_ranked_regulator_opens_with_all_its_measured_targets():
    network = pd.DataFrame({"tf": ["ON"] * 6 + ["OFF"] * 6, "target": GENES[:12], "sign": 1})
    change = pd.Series(np.random.default_rng(0).normal(0, 0.05, 60), GENES)
    change[:6] += 3
    result = explain(change, network.assign(PMID="7"), measures="rna")
    assert "OFF activity" not in set(result.nodes["name"])
    view = ranked_view(result, "OFF")
    shown = view.nodes[view.shown_nodes].set_index("name")["value_drug"]
    assert shown.drop("OFF activity").to_dict() == change[6:12].to_dict()
    assert np.isnan(shown["OFF activity"])
    assert {route.steps[-1].evidence.papers for route in view.routes} == {("7",)}
    with pytest.raises(cyplugin.InputError, match="NONE has too few"):
        ranked_view(result, "NONE")


def test_one_that_shares_a_leaders_targets_is_its_echo_and_a_faint_one_does_not_lead():
    genes = [f"G{k}" for k in range(2_000)]
    regulons = {"MAIN": genes[:40], "SHARES": genes[:8] + genes[100:104], "FAINT": genes[200:205]}
    network = pd.Series(regulons, name="target").explode().rename_axis("tf").reset_index()
    change = np.random.default_rng(0).normal(0, 0.3, 2_000)
    change[:40] += 3
    change[200:205] += 1
    table = pd.DataFrame({"log2FC": change, "padj": 1e-6}, genes)
    table.loc[regulons["SHARES"], "padj"] = 0.9
    result = explain(table, network.assign(sign=1), measures="rna")
    found = result.tables["regulators"].set_index("name").loc[list(regulons)]
    assert list(found["fdr_log2FC"] <= 0.05) == [True, False, True]
    assert list(found["leader_log2FC"]) == ["MAIN", "MAIN", ""]
    assert list(result.nodes.query("kind == 'factor'")["genes"]) == ["MAIN"]
    assert "MAIN is echoed by SHARES" in result.views[0].caption


def test_bare_ratios_are_ranked_and_the_figure_and_methods_say_so():
    result = response_of_six_targets(3, sign=1)
    assert result.tables["regulators"][["p_drug", "fdr_drug"]].isna().all(axis=None)
    assert "a ranking, not a test" in " ".join(result.views[0].caption)
    assert "ranked there, and not tested" in result.methods


def test_where_nothing_changed_no_regulator_passes_and_the_figure_has_no_genes():
    network = pd.DataFrame({"tf": "TF", "target": GENES[:6], "sign": 1})
    table = pd.DataFrame({"log2FC": np.linspace(3, 0, 60), "padj": 0.9999}, GENES)
    result = explain(table, network, measures="rna")
    assert result.tables["regulators"]["fdr_log2FC"].item() > 0.05
    assert list(result.views[0].nodes["name"]) == ["Nothing changed"]
    assert "Nothing changed" in (result.save("out", figure="svg") / "network.svg").read_text()
    figure = cyplugin.flux(network, table).save("flux", figure="svg") / "network.svg"
    assert "none of these counts as changed" in figure.read_text()


RUNS, MODULES, SIZE = 40, 30, 12
MEMBERS = [f"G{k}" for k in range(MODULES * SIZE)]


def samples_of_modules(rng, groups):
    """Draw four samples for each group, in which the genes of a module vary together."""
    shared = rng.normal(0, 0.5, (MODULES, 4 * groups)).repeat(SIZE, axis=0)
    return 10 + shared + rng.normal(0, 0.3, shared.shape)


def findings_in(log2, network, genes=MEMBERS):
    """Compare each group of four samples with the first."""
    groups = np.arange(log2.shape[1]) // 4
    table = pd.DataFrame(log2, genes).add_prefix("s")
    sheet = pd.DataFrame({"sample": table.columns, "group": [f"g{k}" for k in groups]})
    result = explain(table, network, samples=sheet, control="g0", measures="protein")
    return result.summary.analyses[-1].findings


def test_regulators_hold_their_level_on_like_samples_and_on_shuffled_labels():
    rng, factors = np.random.default_rng(0), [f"TF{k // SIZE}" for k in range(len(MEMBERS))]
    network = pd.DataFrame({"tf": factors, "target": MEMBERS, "sign": 1})
    like, real, shuffled = 0, 0, 0
    for _ in range(RUNS // 4):
        log2 = samples_of_modules(rng, 5)
        like += sum(found.confirmed > 0 for found in findings_in(log2, network))
        log2[:SIZE, 4:] += 3
        real += sum(found.more_active[0].startswith("TF0 ") for found in findings_in(log2, network))
        other = findings_in(log2, network, rng.permutation(MEMBERS))
        shuffled += sum(found.confirmed > 0 for found in other)
    assert real == RUNS
    assert max(like, shuffled) <= RUNS // 10


def test_agreement_holds_its_level_although_linked_proteins_vary_together():
    rng, heads = np.random.default_rng(0), np.repeat(MEMBERS[::SIZE], SIZE)
    network = pd.DataFrame({"source": heads, "target": MEMBERS, "sign": 1}).query(
        "source != target"
    )
    like = [f for _ in range(RUNS // 4) for f in findings_in(samples_of_modules(rng, 5), network)]
    assert sum(found.direct.p <= 0.05 for found in like) <= RUNS // 10

    log2 = samples_of_modules(rng, 2)
    ratios = pd.Series(log2[:, 4:].mean(axis=1) - log2[:, :4].mean(axis=1), MEMBERS)
    bare = explain(ratios, network, measures="protein")
    assert "that is a count, not a test" in str(bare)
    log2[: 6 * SIZE, 4:] += 3
    assert findings_in(log2, network)[0].direct.p < 0.05
