"""Print the figures on gene sets in docs/validation.md: `python -m benchmarks.enrichment`."""

from dataclasses import replace
from itertools import product

import numpy as np

import cyplugin
from benchmarks.common import (
    CONDITION,
    DATA,
    GO,
    OMNIPATH,
    STRING,
    TIME_COURSE,
    best_of,
    heading,
    row,
)
from cyplugin.analyses.common.enrichment import FDR, Background, shuffled_groups
from cyplugin.analyses.common.matching import conditions_of
from cyplugin.analyses.common.scored import score_network
from cyplugin.analyses.compare.clusters import cluster_edges
from cyplugin.analyses.compare.contrast import Contrast
from cyplugin.analyses.flux.run import ExtremeEdges
from cyplugin.inputs.gene_sets import read_gmt
from engine.base import silent

HALLMARKS = DATA / "annotation" / "hallmarks_v7.1.gmt"
NETWORKS = {
    "STRING": STRING,
    "OmniPath": OMNIPATH,
    "CollecTRI": DATA / "networks" / "collectri.csv",
}
_SHARING = 20
"""Shuffles of a shuffled table are shuffles of the table, so this many draws can share theirs."""


def views(scored, top=100):
    """Choose groups as `flux` does."""
    return [ExtremeEdges(scored, top, None).groups()]


def clusters(scored, top=100, count=6):
    """Choose groups as `compare` does, with a contrast of the last condition and the first."""
    contrast = Contrast(scored, len(scored.scores.conditions) - 1, 0, top)
    return [cluster_edges(scored, top, count).groups(top), contrast.groups()]


def false_findings(data, files, choose, draws):
    """Return, for each file of sets, the share of runs on shuffled data that find any set."""
    backgrounds = [Background.of(data, read_gmt(file)) for file in files]
    rng, measured, found = np.random.default_rng(1), np.flatnonzero(data.has_value), []
    for draw in range(draws):
        order = np.arange(len(data.has_value))
        order[measured] = rng.permutation(measured)
        noise = replace(data, log2=data.log2[:, order], shrunken=data.shrunken[:, order])
        scored = score_network(noise, None, 0, 0.01, silent)
        kinds = choose(scored)
        if draw % _SHARING == 0:
            shuffled = shuffled_groups(scored, kinds, draw, silent)
        found.append([one.test(kinds, shuffled).fdr.min() <= FDR for one in backgrounds])
    return np.mean(found, axis=0)


def p53(analysis, network, **options):
    """Return the p53 pathway's least FDR in the real data, and the time of the whole analysis."""
    seconds, result = best_of(
        1, lambda: analysis(network, TIME_COURSE, gene_sets=HALLMARKS, **options)
    )
    rows = result.tables["enrichment"].query("gene_set == 'HALLMARK_P53_PATHWAY'")
    return f"{rows['fdr'].min():.2g}", f"{seconds:.0f} s"


def main(draws=40):
    """Print the table."""
    columns = "noise, hallmarks", "noise, GO", "FDR of the p53 pathway", "time"
    heading("Gene sets", "network", "command", *columns)
    runs = (cyplugin.flux, views, {"columns": CONDITION}), (cyplugin.compare, clusters, {})
    for (name, network), (analysis, choose, options) in product(NETWORKS.items(), runs):
        data = conditions_of(network, TIME_COURSE, options)
        shares = (f"{share:.1%}" for share in false_findings(data, [HALLMARKS, GO], choose, draws))
        row(name, f"`{analysis.__name__}`", *shares, *p53(analysis, network, **options))
    data = conditions_of(OMNIPATH, TIME_COURSE, {})
    (share,) = false_findings(data, [HALLMARKS], clusters, 10 * draws)
    print(f"\nOmniPath, `compare`, hallmarks, {10 * draws} runs on noise: {share:.2%}")


if __name__ == "__main__":
    main()
