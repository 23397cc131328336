"""Print the figures on reduction in docs/validation.md: `python -m benchmarks.validation`."""

import numpy as np
import pandas as pd

import cyplugin
from benchmarks.common import COHORT, DATA, OMNIPATH, PANEL, STRING, heading, row
from cyplugin.analyses.common.matching import read_inputs
from cyplugin.analyses.validate.comparison import Cohort

KINASES = DATA / "kinase_rppa" / "comKSI.csv"
TUMOURS_410 = DATA / "kinase_rppa" / "tcga_brca_rppa_410.tsv.gz"
COLUMNS = "kept / dropped", "mean -log10 p", "p", "paper's Welch"


def contrasts_of(pairs, network, table, seed=0):
    """Test a table of pairs on any cohort, with no new reduction."""
    data = read_inputs(network, table, {"collapse": "mean"})[1]
    nodes = np.flatnonzero(data.has_value)
    names = network.names[nodes]
    ends = np.column_stack([names.get_indexer(pairs[end]) for end in ("source", "target")])
    kept, first = pairs["kept"].to_numpy(), pairs["rank"].eq(1).fillna(False).to_numpy(bool)
    splits = {"connectivity": (kept, ~kept), "rank 1": (first, kept & ~first)}
    return Cohort.of(data, nodes).contrasts(ends, splits, seed)


def false_findings(network, draws):
    """Give the tumours' rows each other's labels. Return the shares of p and of Welch's ≤ 0.05."""
    network = cyplugin.read_network(network)
    table = pd.read_csv(COHORT, sep="\t", index_col=0).copy()
    pairs = cyplugin.validate(network, table, collapse="mean").tables["pairs"]
    rng, found = np.random.default_rng(1), []
    for seed in range(draws):
        noise = table.set_axis(rng.permutation(table.index))
        found.append(
            [(c.p_value, c.paper_welch_p) for c in contrasts_of(pairs, network, noise, seed)]
        )
    return (np.array(found) <= 0.05).mean(axis=0)


def dream4(number, draws=100):
    """Pool the pairs of random draws of 20 genes, and shuffle all 100 genes for all at once."""
    folder = DATA / "dream4"
    network = cyplugin.read_network(folder / f"goldstandard_size100_multifactorial_{number}.tsv")
    samples = pd.read_csv(folder / f"insilico_size100_{number}_multifactorial.tsv", sep="\t").T
    rng = np.random.default_rng(number)
    panels = (samples.loc[rng.choice(samples.index, 20, replace=False)] for _ in range(draws))
    results = [cyplugin.validate(network, panel, collapse="mean").tables for panel in panels]
    alone = sum(tables["validation"]["p_value"].astype(float)[0] <= 0.05 for tables in results)
    pairs = pd.concat(tables["pairs"] for tables in results)
    return contrasts_of(pairs, network, samples)[0], alone


def tumours():
    """Validate each network on breast tumours."""
    every = pd.read_csv(PANEL, sep="\t")
    first = every.assign(genes=every["genes"].str.split().str[0])
    runs = {
        "kinases, first gene": (KINASES, TUMOURS_410, first),
        "kinases, every gene": (KINASES, TUMOURS_410, every),
        "kinases, 876 tumours": (KINASES, COHORT, None),
        "OmniPath": (OMNIPATH, COHORT, None),
        "STRING": (STRING, COHORT, None),
    }
    for name, (network, table, id_map) in runs.items():
        result = cyplugin.validate(network, table, id_map=id_map, collapse="mean")
        yield f"{name} ({len(result.nodes)} nodes)", result.summary.analyses[-1]


def cells(found):
    """Return a contrast's cells."""
    means = f"{found.kept_log_p:.2f} / {found.dropped_log_p:.2f}"
    return f"{found.kept:,} / {found.dropped:,}", means, f"{found.p_value:.2g}", found.welch


def main():
    """Print all the tables."""
    runs = dict(tumours())
    heading("Breast tumours", "network", "comparison", *COLUMNS)
    for name, facts in runs.items():
        for found in facts.contrasts:
            if found.comparison in ("connectivity", "rank 1"):
                row(name * (found is facts.contrasts[0]), found.comparison, *cells(found))
    heading("Stability: least Jaccard index", "network", "from gamma 0.5", "from 0.9")
    for name, facts in runs.items():
        least = (min(o.jaccard for o in facts.stability if o.gamma >= low) for low in (0, 0.9))
        row(name, *(f"{jaccard:.2f}" for jaccard in least))
    heading("DREAM4", "network", *COLUMNS, "single draws with p ≤ 0.05")
    for number in range(1, 6):
        pooled, alone = dream4(number)
        row(number, *cells(pooled), alone)
    heading("Shuffled tumours", "network", "connectivity", "rank 1")
    for name, network in {"kinases": KINASES, "OmniPath": OMNIPATH, "STRING": STRING}.items():
        row(name, *(f"{own:.1%} ({welch:.1%})" for own, welch in false_findings(network, 400)))


if __name__ == "__main__":
    main()
