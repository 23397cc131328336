"""How often noise gives a regulator, a pathway or agreement: `python -m benchmarks.noise`.

Tables are read and tested as `explain` and `pathways` do under defaults. Nothing is drawn.
"""

import numpy as np
import pandas as pd
from scipy import stats

import cyplugin
from benchmarks.common import COHORT, DATA, NUTLIN, SIGNOR, heading, own_cache, row
from cyplugin.analyses.common.matching import matched_experiment, matcher_for
from cyplugin.analyses.explain.assays import scored_assays
from cyplugin.analyses.explain.prior import prior_knowledge
from cyplugin.analyses.pathways.ranking import Ranked
from cyplugin.model.values import collapse
from cyplugin.resources.networks import by_name
from cyplugin.resources.pathways import wikipathways
from cyplugin.resources.versions import using
from engine.base import silent

MOUSE = DATA / "perturbation" / "mouse_cerebellum_counts.csv.gz"
STUDIES = DATA / "studies"
RUNS, TUMOUR_SPLITS, LEVEL = 30, 100, 0.05


def main():
    """Count the runs with a finding where there is none to make."""
    cyplugin.get(["genes", "wikipathways"])
    with using(silent):
        rankings(np.random.default_rng(1))
    agreement(np.random.default_rng(1))


def rankings(rng):
    """Print how many runs of each kind of noise have any regulator, and any pathway."""
    factors, kinases = regulator_test("collectri"), regulator_test("omnipath")
    nutlin, airway = (
        pd.read_csv(f, index_col=0) for f in (NUTLIN, STUDIES / "airway_counts.csv.gz")
    )
    paired = {"samples": STUDIES / "airway_samples.csv", "group": "dex", "block": "celltype"}
    egf = pd.read_csv(STUDIES / "egf_sites.csv.gz")
    sheet = pd.read_csv(STUDIES / "egf_samples.csv").query("time in ('0min', '4min')")
    by_time = {"samples": sheet, "group": "time"}
    noise = {
        "like mice, 3 against 3": (factors, like_mice(rng)),
        "nutlin's DESeq2 table, labels shuffled": (factors, shuffled(nutlin, nutlin, {}, rng)),
        "dexamethasone's counts, labels shuffled": (factors, shuffled(airway, airway, paired, rng)),
        "EGF's sites at 4 min, labels shuffled": (
            kinases,
            shuffled(egf, sheet["sample"], by_time, rng),
        ),
    }
    pathways = pathway_test()
    heading(f"Runs of {RUNS} with an FDR of {LEVEL}", "noise", "any regulator", "any pathway")
    for name, (regulators, draws) in noise.items():
        found = [
            [(test(*draw) <= LEVEL).any() for test in (regulators, pathways)] for draw in draws
        ]
        row(name, *np.sum(found, axis=0))


def regulator_test(name):
    """Return a function from a table and its options to the FDRs of a network's regulators."""
    matcher = matcher_for(by_name(name, {}, with_companions=True), {})
    prior = prior_knowledge(matcher.network)
    return lambda *table: (
        scored_assays(prior, matched_experiment(matcher, *table)).regulators[0].fdr
    )


def pathway_test():
    """Return a function from a table and its options to the FDRs of WikiPathways."""
    collection = wikipathways()
    matcher = matcher_for(collection.network, {})

    def fdr(*table):
        return Ranked.of(collection, collapse(matched_experiment(matcher, *table)), None).found.fdr

    return fdr


def shuffled(table, measured, reading, rng):
    """Yield `table` with the rows of its `measured` columns in random order, and `reading`."""
    for _ in range(RUNS):
        order = rng.permutation(len(table))
        yield table.assign(**{name: table[name].to_numpy()[order] for name in measured}), reading


def like_mice(rng):
    """Yield the counts of six mice of one day, with a sample sheet that halves them at random."""
    counts = pd.read_csv(MOUSE, index_col=0)
    sheet = pd.read_csv(MOUSE.with_name("mouse_cerebellum_samples.csv"))
    days = [like.to_numpy(object) for _, like in sheet.groupby("time")["sample"]]
    for run in range(RUNS):
        six = rng.permutation(days[run % len(days)])[:6]
        halves = pd.DataFrame({"sample": six, "group": list("aaabbb")})
        yield counts[six], {"samples": halves, "control": "a"}


def agreement(rng):
    """Print how many random splits of tumours have more agreeing links than chance gives."""
    tumours = pd.read_table(COHORT, index_col=0).dropna(axis=1, thresh=190)
    network, found = cyplugin.read_network(SIGNOR), []
    for _ in range(TUMOUR_SPLITS):
        some = tumours.iloc[:, rng.permutation(tumours.shape[1])[:20]]
        sheet = pd.DataFrame({"sample": some.columns, "group": ["a", "b"] * 10})
        a, b = some.iloc[:, ::2], some.iloc[:, 1::2]
        tested = {"log2FC": b.mean(axis=1) - a.mean(axis=1), "pvalue": stats.ttest_ind(a.T, b.T)[1]}
        results = (
            cyplugin.explain(network, some, samples=sheet, control="a"),
            cyplugin.explain(network, pd.DataFrame(tested)),
        )
        found.append([one.summary.analyses[-1].findings[0].direct.p <= LEVEL for one in results])
    title = f"Splits of {TUMOUR_SPLITS} with more agreement than chance"
    heading(title, "noise", "as samples", "with raw p-values")
    row("breast tumours, 10 against 10", *np.sum(found, axis=0))


if __name__ == "__main__":
    with own_cache():
        main()
