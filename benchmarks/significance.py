"""Print the figures on shuffles in docs/validation.md: `python -m benchmarks.significance`."""

import numpy as np
import pandas as pd

import cyplugin
from benchmarks.common import OMNIPATH, STRING, TIME_COURSE, best_of, heading, row

CONDITIONS = ["IR_nutlin_9h", "IR_nutlin_12h", "IR_nutlin_24h"]


def scored(network, values, permutations, seed=0):
    """Return the edge table for one column of values."""
    values = values.rename("x")
    return cyplugin.flux(network, values, scale="log2", permutations=permutations, seed=seed).edges


def shuffled(network, values, seed):
    """Place the values of the network's nodes at random."""
    own = values.reindex(network.names).dropna()
    return pd.Series(np.random.default_rng([1, seed]).permutation(own), own.index)


def calibration(name, network, values, draws):
    """Count small p-values in shuffled data, by the degree of an edge's larger end."""
    tables = [scored(network, shuffled(network, values, k), 50, k) for k in range(draws)]
    p = np.array([table["p_x"] for table in tables])
    degree = np.bincount(np.append(network.source, network.target))
    larger = np.maximum(degree[network.source], degree[network.target])
    groups = larger > 0, larger >= 200, larger <= 10
    shares = (f"{(p[:, g] <= 0.05).mean():.3f}, {(p[:, g] <= 0.001).mean():.4f}" for g in groups)
    false = sum((table["fdr_x"] <= 0.05).any() for table in tables)
    row(name, *shares, f"{false} of {draws}")


def planted(name, network, values, shift):
    """Shift the subunits of the proteasome in shuffled data."""
    values = shuffled(network, values, 0)
    module = values.index[values.index.str.fullmatch(r"PSM[ABCD]\d+")]
    values[module] += shift
    edges = scored(network, values, 200)
    ends, found = edges[["source", "target"]].isin(set(module)).sum(axis=1), edges["fdr_x"] <= 0.05
    counts = (f"{found[ends == k].sum():,} of {(ends == k).sum():,}" for k in (2, 1, 0))
    row(name, f"{shift:+}", *counts)


def real(network, values):
    """Test one condition of the time course."""
    seconds, edges = best_of(1, lambda: scored(network, values, 200))
    fdr = edges["fdr_x"]
    genes = edges.loc[fdr <= 0.1, ["source", "target"]].stack().value_counts().index[:4]
    counts = (f"{(fdr <= level).sum():,}" for level in (0.05, 0.1))
    row(values.name, *counts, f"{fdr.min():.3f}", ", ".join(genes), f"{seconds:.0f} s")


if __name__ == "__main__":
    course = pd.read_csv(TIME_COURSE, sep="\t", index_col=0)
    string, omnipath = cyplugin.read_network(STRING), cyplugin.read_network(OMNIPATH)
    heading("Real data", "condition", "FDR 0.05", "FDR 0.1", "lowest FDR", "led by", "time")
    for condition in CONDITIONS:
        real(string, course[condition])
    heading(
        "A planted module", "background", "shift (log2)", "inside", "one end in it", "elsewhere"
    )
    noise = pd.Series(np.random.default_rng(0).normal(0, 0.5, len(course)), course.index)
    planted("normal, SD 0.5", string, noise, 1.5)
    for size in (-2, 3, -4):
        planted(f"{CONDITIONS[0]}, shuffled", string, course[CONDITIONS[0]], size)
    heading("Shuffled data", "network", "all edges", "hubs", "small nodes", "any FDR ≤ 0.05")
    calibration("OmniPath", omnipath, course[CONDITIONS[0]], 60)
    calibration("STRING", string, course[CONDITIONS[0]], 20)
