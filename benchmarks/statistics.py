"""The gene-level test against limma, regulators against decoupler, and calibration.

limma is timed inside R, on a matrix that it already holds. Regulators are timed from a table of
values and a table of targets on both sides, warm. decoupler needs Python 3.12 or later.
"""

from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.common import DATA, TIME_COURSE, best_of, heading, row
from engine.statistics.design import Design
from engine.statistics.linear_model import compare_groups
from engine.statistics.regulators import activity
from tests.engine.statistics import r, studies

REPEATS, SPLITS = 7, 30
# `treat` with no least change is the t-test, without the other statistics that `eBayes` adds.
_LIMMA = """
design <- if (any(block > 0)) model.matrix(~ factor(group) + factor(block)) else
    model.matrix(~ factor(group))
timed <- function(moderate) {
    start <- Sys.time()
    fit <- moderate(lmFit(values, design)[, 1 + seq_len(max(group))], trend = TRUE)
    fdr <<- apply(fit$p.value, 2, p.adjust, "BH")
    as.double(Sys.time() - start, units = "secs")
}
seconds <- replicate(repeats, c(timed(function(...) treat(..., lfc = 0)), timed(eBayes)))
give(seconds = min(seconds), fdr = fdr)
"""


def run():
    """Print the three tables."""
    mcf7, mouse, collectri = studies.mcf7(DATA), studies.mouse(DATA), studies.collectri(DATA)
    try:
        _genes(mcf7, mouse)
    except r.NoReferenceError as error:
        print(f"\nSkipped limma: it {error}.")
    _regulators(collectri)
    _calibration(mcf7, mouse, collectri)


def _genes(mcf7, mouse):
    cases = []
    for name, study, columns in [
        ("MCF7, 2 against 2", mcf7.where("arm == 'IR_nutlin' and hours in (0, 9)"), ["hours"]),
        ("mouse, 3 days by sex", mouse, ["time", "sex"]),
        ("MCF7, 14 times by replicate", mcf7.where("arm == 'IR'"), ["hours", "replicate"]),
    ]:
        design = study.design(*columns)
        cases.append((name, study.log2(design).to_numpy(), design))
    rng = np.random.default_rng(0)
    sites = rng.normal(size=(50, 30_000)) * rng.lognormal(-1, 0.4, 30_000) + 20
    sites[rng.random(sites.shape) < 0.2] = np.nan
    pairs = Design(np.arange(50) % 2, np.arange(50) // 2)
    cases.append(("generated, 25 pairs, a fifth missing", sites, pairs))

    rows = [
        (name, "{} x {:,}".format(*case[0].shape), *_against_limma(*case)) for name, *case in cases
    ]
    columns = "samples x genes", "CyFlux", "limma", "limma / CyFlux", "largest difference in FDR"
    heading("Moderated t-test with a trend: seconds", "data", *columns)
    for cells in rows:
        row(*cells)


def _against_limma(values, design):
    repeats = 2 if np.isnan(values).any() else REPEATS
    block = 0 if design.block is None else design.block
    limma = r.run("limma", _LIMMA, values=values, group=design.group, block=block, repeats=repeats)
    seconds, found = best_of(repeats, partial(compare_groups, values, design, trend=True))
    return _cells(seconds, limma["seconds"].item(), found.fdr.ravel() - limma["fdr"])


def _regulators(collectri):
    try:
        import decoupler
    except ImportError:
        print("\nSkipped decoupler: it is not installed.")
        return
    values = pd.read_csv(TIME_COURSE, sep="\t", index_col=0).T

    def ours():
        names, targets = studies.regulons(collectri, values.columns)
        return pd.DataFrame(activity(targets, values.to_numpy()).t, values.index, names)

    seconds, found = best_of(REPEATS, ours)
    theirs, (expected, _) = best_of(REPEATS, partial(decoupler.mt.ulm, values, collectri))
    difference = (found.dropna(axis=1) - expected).to_numpy()
    columns = "CyFlux", "decoupler", "decoupler / CyFlux", "largest difference in t"
    heading("Regulators on CollecTRI: seconds", "conditions x regulators", *columns)
    row("{} x {}".format(*expected.shape), *_cells(seconds, theirs, difference))


def _cells(ours, theirs, difference):
    return f"{ours:.4f}", f"{theirs:.4f}", f"{theirs / ours:.1f}x", f"{abs(difference).max():.0e}"


def _calibration(mcf7, mouse, collectri):
    omnipath = studies.omnipath(DATA)
    title = f"{SPLITS} random splits, 3 against 3: share with p < 0.05 (splits with FDR ≤ 0.05)"
    heading(title, "like samples", "genes", "genes, by limma", "edges of OmniPath")
    for name, study in [
        ("MCF7, irradiation and nutlin, 7 to 12 h", mcf7.where(studies.LIKE_MCF7)),
        ("MCF7, irradiation, 7 to 12 h", mcf7.where("arm == 'IR' and 7 <= hours <= 12")),
        ("mouse, day 0", mouse.where("time == 'Day0'")),
        ("mouse, day 4", mouse.where(studies.LIKE_MICE)),
    ]:
        found = studies.on_random_splits(study, omnipath, collectri, SPLITS)
        with suppress(r.NoReferenceError):
            found["limma"] = studies.limma_on_random_splits(r.run, study, SPLITS)
        cells = {kind: f"{share:.3f} ({splits})" for kind, (share, splits) in found.items()}
        row(name, cells["genes"], cells.get("limma", "not installed"), cells["edges"])


if __name__ == "__main__":
    run()
