"""How often the perturbed regulator is ranked high: `python -m benchmarks.regulators`.

Each experiment inhibited, removed or induced known regulators. It counts if one of them is among
the first in that direction. CyFlux scores them as `explain` does under defaults, without the map.

The defaults were chosen on these experiments, which flatters them. So each study is also scored
with the constants that do best on all the other studies.
"""

from itertools import product
from unittest.mock import patch

import numpy as np
import pandas as pd

import cyplugin
from benchmarks.common import DATA, heading, own_cache, row
from cyplugin.analyses.common.matching import matched_experiment, matcher_for
from cyplugin.analyses.explain import regulators, regulons
from cyplugin.analyses.explain.features import MatchedFeatures
from cyplugin.analyses.explain.prior import prior_knowledge
from cyplugin.base.limits import MAX_CONDITIONS
from cyplugin.resources.networks import by_name
from cyplugin.resources.versions import using
from engine.base import silent
from engine.statistics.regulators import activity
from tests.engine.statistics import studies

FOLDER, FIRST, SOLVED = DATA / "benchmarks", (1, 5, 10), 5

SPECIFICITIES, HALVES = (0, 1, 2, 4), (1, 3, 10, 50, 150)
REPRESSED = {"kinase": (1.0,), "factor": (1.0, 0.5, 0.25)}
"""With those above, the values that cross-validation chooses among."""


def main():
    """Print a table for kinases and one for transcription factors."""
    cyplugin.get("genes")
    sites = read_values("kinase")
    peers = {
        "benchmarKIN's z-score, on its curated library": z_scores(sites, 3),
        "the same, from 2 sites on": z_scores(sites, 2),
    }
    report("kinase", matched_parts("omnipath", sites), peers)
    genes = read_values("factor")
    names, targets = studies.regulons(studies.collectri(DATA), genes.index)
    unweighted = pd.DataFrame(activity(targets, genes.to_numpy(float).T).t.T, names, genes.columns)
    peers = {"decoupler's ULM, on CollecTRI": unweighted}
    report("factor", matched_parts("collectri", genes, measures="rna"), peers)


def read_values(kind):
    """Read the log ratios, with a column for each experiment."""
    return pd.read_table(FOLDER / f"{kind}_values.tsv.gz", index_col=0)


def matched_parts(name, values, **reading):
    """Match the experiments to the network called `name`, as many at a time as a run may have."""
    parts = []
    with using(silent):
        matcher = matcher_for(by_name(name, {}, with_companions=True), {})
        prior = prior_knowledge(matcher.network)
        for start in range(0, values.shape[1], MAX_CONDITIONS):
            some = values.iloc[:, start : start + MAX_CONDITIONS]
            how = reading | {"scale": "log2", "columns": list(some)}
            parts.append(MatchedFeatures.of(prior, matched_experiment(matcher, some, how)))
    return parts


def activities(parts, halves):
    """Return a table of regulators by experiments for each value of `HALF_TRUSTED` in `halves`."""
    tables = []
    for matched in parts:
        (found,) = regulons.measured_regulons(matched)
        fit = activity(
            found.weights, found.values(), least_targets=regulons.MIN_TARGETS[found.kind]
        )
        names = [condition.name for condition in matched.data.conditions]
        tables.append([pd.DataFrame(fit.shrunken(half).T, found.names, names) for half in halves])
    return [pd.concat(same, axis=1) for same in zip(*tables, strict=True)]


def cross_validated(kind, parts):
    """Place each study's experiments by the constants that solve most in the other studies."""
    candidates = []
    for specificity, repressed in product(SPECIFICITIES, REPRESSED[kind]):
        with (
            patch("engine.statistics.regulators.SPECIFICITY", specificity),
            patch.object(regulons, "REPRESSED", repressed),
        ):
            candidates += [places(kind, scores) for scores in activities(parts, HALVES)]
    shares = pd.concat(map(solved_by_study, candidates), axis=1, ignore_index=True)
    best = (shares.sum() - shares).idxmax(axis=1)
    return pd.concat(candidates[k][candidates[k]["study"] == study] for study, k in best.items())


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


def solved_by_study(table):
    """Return the share of each study's experiments that are solved, given their `places`."""
    return (table["place"] <= SOLVED).groupby(table["study"]).mean()


def report(kind, parts, peers):
    """Count the experiments that each method solves, and average that share over studies."""
    (default,) = activities(parts, [regulators.HALF_TRUSTED[kind]])
    found = {
        "CyFlux": places(kind, default),
        "CyFlux, cross-validated": cross_validated(kind, parts),
    } | {name: places(kind, scores) for name, scores in peers.items()}
    columns = (f"among the first {count}" for count in FIRST)
    title = f"{len(found['CyFlux'])} experiments on a {kind}"
    heading(title, "method", *columns, f"first {SOLVED}, mean over studies")
    for name, table in found.items():
        counts = ((table["place"] <= count).sum() for count in FIRST)
        row(name, *counts, f"{solved_by_study(table).mean():.0%}")


if __name__ == "__main__":
    with own_cache():
        main()
