"""How often noise gives a pathway, a regulator or agreement: `python -m benchmarks.ranking`."""

import numpy as np
import pandas as pd
from scipy import stats

import cyplugin
from benchmarks.common import COHORT, DATA, NUTLIN, SIGNOR, heading, own_cache, row

MOUSE = DATA / "perturbation" / "mouse_cerebellum_counts.csv.gz"
AIRWAY = DATA / "studies" / "airway_counts.csv.gz"
RUNS, LEVEL = 30, 0.05


def main():
    """Count the runs with a finding where there is none to make."""
    cyplugin.get(["genes", "wikipathways"])
    rng, network = np.random.default_rng(1), cyplugin.read_network("collectri")
    heading(f"Runs of {RUNS} with an FDR of {LEVEL}", "noise", "any pathway", "any regulator")
    for name, draws in _transcriptomes(rng).items():
        found = [
            (
                _passes(cyplugin.pathways(table, paint=0, **reading).tables["pathways"]),
                _passes(cyplugin.explain(network, table, **reading).tables["regulators"]),
            )
            for table, reading in draws
        ]
        row(name, *np.sum(found, axis=0))
    _agreement(rng)


def _transcriptomes(rng):
    """Return, for each kind of noise, an iterator of tables with the options to read them by."""
    nutlin, mice, airway = (pd.read_csv(path, index_col=0) for path in (NUTLIN, MOUSE, AIRWAY))
    sheet = pd.read_csv(MOUSE.with_name("mouse_cerebellum_samples.csv"))
    days = [like.to_numpy(object) for _, like in sheet.groupby("time")["sample"]]
    paired = {
        "samples": AIRWAY.with_name("airway_samples.csv"),
        "group": "dex",
        "block": "celltype",
    }

    def shuffled(table, reading):
        return ((table.set_axis(rng.permutation(table.index)), reading) for _ in range(RUNS))

    def split(day):
        halves = pd.DataFrame({"sample": rng.permutation(day)[:6], "group": list("aaabbb")})
        return mice[halves["sample"]], {"samples": halves, "control": "a"}

    return {
        "the Nutlin table with shuffled gene labels": shuffled(nutlin, {}),
        "dexamethasone's counts with shuffled gene labels": shuffled(airway, paired),
        "like mice, 3 against 3": (split(days[k % 3]) for k in range(RUNS)),
    }


def _passes(table):
    return bool((table.filter(like="fdr_") <= LEVEL).any(axis=None))


def _agreement(rng):
    tumours = pd.read_table(COHORT, index_col=0).dropna(axis=1, thresh=190)
    network, found = cyplugin.read_network(SIGNOR), []
    for _ in range(RUNS):
        some = tumours.iloc[:, rng.permutation(tumours.shape[1])[:20]]
        sheet = pd.DataFrame({"sample": some.columns, "group": ["a", "b"] * 10})
        a, b = some.iloc[:, ::2], some.iloc[:, 1::2]
        tested = {"log2FC": b.mean(axis=1) - a.mean(axis=1), "pvalue": stats.ttest_ind(a.T, b.T)[1]}
        results = (
            cyplugin.explain(network, some, samples=sheet, control="a"),
            cyplugin.explain(network, pd.DataFrame(tested)),
        )
        found.append([one.summary.analyses[-1].findings[0].direct.p <= LEVEL for one in results])
    title = f"Splits of {RUNS} with more agreement than chance"
    heading(title, "noise", "as samples", "with raw p-values")
    row("breast tumours, 10 against 10", *np.sum(found, axis=0))


if __name__ == "__main__":
    with own_cache():
        main()
