"""`explain` on a large phosphoproteome, from files to results, against pandas reading those files.

The sites are generated. A tenth are known to the network, as in real tables, and the others lie on
its proteins. A fifth of the values are missing, and a tenth of the sites change in each group.
Numbers have 15 digits, as R writes them, or 8, which pandas reads much sooner.
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import cyplugin
from benchmarks.common import SIGNOR, best_of, heading, in_a_process, row

SITES, SAMPLES, REPEATS = 30_000, 50, 2


def run():
    """Print the times in one process, and those of a whole command."""
    columns = "explain", "pandas", "explain / pandas", "command, with its folder", "peak GB"
    heading(
        f"{SITES:,} sites and {SAMPLES} samples on SIGNOR: seconds", "groups", "digits", *columns
    )
    for groups, digits in ((2, 15), (2, 8), (10, 15)):
        with tempfile.TemporaryDirectory() as folder:
            table, sheet = write_experiment(Path(folder), SITES, SAMPLES, groups, digits)
            ours, _ = best_of(REPEATS, partial(cyplugin.explain, SIGNOR, table, samples=sheet))
            read, _ = best_of(REPEATS, partial(_read, SIGNOR, table, sheet))
            options = "--data", table, "--samples", sheet, "--out", "results"
            whole, peak = in_a_process("-m", "cyplugin", "explain", SIGNOR, *options)
        times = f"{ours:.2f}", f"{read:.2f}", f"{ours / read:.1f}x", f"{whole:.1f}"
        row(groups, digits, *times, f"{peak:.2f}")


def write_experiment(folder, sites, samples, groups, digits):
    """Write a table of intensities and its sample sheet."""
    rng, network = np.random.default_rng(0), cyplugin.read_network(SIGNOR)
    known = pd.DataFrame({"Gene": network.names[network.target], "Site": network.effects.sites})
    known = known.query("Site != ''").drop_duplicates()
    known = known.sample(min(sites // 10, len(known)), random_state=0)
    proteins = network.names[network.molecules.kind == "protein"]
    places = rng.permutation(len(proteins) * 2_000)[: sites - len(known)]
    others = {"Gene": proteins[places // 2_000], "Site": [f"S{k % 2_000 + 1}" for k in places]}
    group = np.arange(samples) % groups
    change = rng.normal(0, 1.5, (sites, groups)) * (rng.random((sites, groups)) < 0.1)
    log2 = rng.normal(24, 2, (sites, 1)) + rng.normal(0, 0.4, (sites, samples))
    log2 += np.where(group > 0, change[:, group], 0)
    log2[rng.random(log2.shape) < 0.2] = np.nan
    names = [f"run{k}" for k in range(samples)]
    table = pd.concat([known, pd.DataFrame(others)], ignore_index=True)
    table = table.join(pd.DataFrame(np.exp2(log2), columns=names))
    table.to_csv(folder / "sites.tsv", sep="\t", index=False, float_format=f"%.{digits}g")
    levels = [f"drug {k}" if k else "control" for k in group]
    pd.DataFrame({"sample": names, "group": levels}).to_csv(folder / "samples.csv", index=False)
    return folder / "sites.tsv", folder / "samples.csv"


def _read(network, table, sheet):
    return pd.read_table(network), pd.read_table(table), pd.read_csv(sheet)
