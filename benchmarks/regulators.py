"""How often the perturbed regulator is ranked high: `python -m benchmarks.regulators`.

Each experiment inhibited, removed or induced known regulators. It counts if one of them is among
the first in that direction. CyFlux scores them as `explain` does under defaults, without the map.
"""

import numpy as np
import pandas as pd

import cyplugin
from benchmarks.common import DATA, heading, own_cache, row
from cyplugin.analyses.common.matching import matched_experiment, matcher_for
from cyplugin.analyses.explain.assays import scored_assays
from cyplugin.analyses.explain.prior import prior_knowledge
from cyplugin.base.limits import MAX_CONDITIONS
from cyplugin.resources.networks import by_name
from cyplugin.resources.versions import using
from engine.base import silent
from engine.statistics.regulators import activity
from tests.engine.statistics import studies

FOLDER, FIRST = DATA / "benchmarks", (1, 5, 10)


def main():
    """Print a table for kinases and one for transcription factors."""
    cyplugin.get("genes")
    sites = read_values("kinase")
    report(
        "kinase",
        {
            "CyFlux, on `omnipath`": activities("omnipath", sites),
            "benchmarKIN's z-score, on its curated library": z_scores(sites, 3),
            "the same, from 2 sites on": z_scores(sites, 2),
        },
    )
    genes = read_values("factor")
    names, targets = studies.regulons(studies.collectri(DATA), genes.index)
    unweighted = pd.DataFrame(activity(targets, genes.to_numpy(float).T).t.T, names, genes.columns)
    report(
        "factor",
        {
            "CyFlux, on `collectri`": activities("collectri", genes, measures="rna"),
            "decoupler's ULM, on CollecTRI": unweighted,
        },
    )


def read_values(kind):
    """Read the log ratios, with a column for each experiment."""
    return pd.read_table(FOLDER / f"{kind}_values.tsv.gz", index_col=0)


def activities(name, values, **reading):
    """Return the activities of `regulators.tsv`, regulators by experiments."""
    parts = []
    with using(silent):
        matcher = matcher_for(by_name(name, {}, with_companions=True), {})
        prior = prior_knowledge(matcher.network)
        for start in range(0, values.shape[1], MAX_CONDITIONS):
            some = values.iloc[:, start : start + MAX_CONDITIONS]
            how = reading | {"scale": "log2", "columns": list(some)}
            (scored,) = scored_assays(prior, matched_experiment(matcher, some, how)).regulators
            parts.append(pd.DataFrame(scored.activity.T, scored.regulons.names, some.columns))
    return pd.concat(parts, axis=1)


def z_scores(values, least):
    """Score each kinase by the mean of its m sites, times sqrt(m), over the spread of all sites."""
    library = pd.read_table(FOLDER / "kinase_peer_library.tsv.gz").drop_duplicates()
    sites = library.join(values, on="target").drop(columns="target").groupby("source")
    counts = sites.count()
    return (sites.mean() * np.sqrt(counts) / values.std()).where(counts >= least)


def places(kind, scores):
    """Return each experiment's `study`, and the best `place` of its perturbed regulators."""
    answers = pd.read_table(FOLDER / f"{kind}_answers.tsv")
    ranks = {sign: (-sign * scores).rank(method="max") for sign in (1, -1)}
    found = [
        ranks[sign][experiment].get(target, np.nan)
        for experiment, target, sign in answers[["experiment", "target", "sign"]].to_numpy()
    ]
    experiments = answers.assign(place=found).groupby("experiment")
    return experiments.agg({"study": "first", "place": "min"})


def report(kind, methods):
    """Count the experiments that each method solves, and average that share over studies."""
    found = {name: places(kind, scores) for name, scores in methods.items()}
    columns = (f"among the first {count}" for count in FIRST)
    title = f"{len(next(iter(found.values())))} experiments on a {kind}"
    heading(title, "method", *columns, "first 5, mean over studies")
    for name, table in found.items():
        by_study = (table["place"] <= FIRST[1]).groupby(table["study"]).mean().mean()
        row(name, *((table["place"] <= count).sum() for count in FIRST), f"{by_study:.0%}")


if __name__ == "__main__":
    with own_cache():
        main()
