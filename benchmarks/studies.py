"""`explain` on whole studies, from start to exit: species, several assays and designs."""

import tempfile
from pathlib import Path

import cyplugin
from benchmarks.commands import timer
from benchmarks.common import DATA, SIGNOR, STUDIES
from benchmarks.invented import write_experiment


def _tables(*names):
    return [f"--data={STUDIES / name}.gz" for name in names]


def _sheet(study):
    return f"--samples={STUDIES / study}_samples.csv"


CASES = {
    "antibodies after four drugs": ["--data", DATA / "perturbation" / "korkut_single_drugs.tsv"],
    "rat sites, three treatments": _tables("rat_l6_sites.csv"),
    "mouse sites, genotype by treatment": [
        *_tables("mouse_cortex_sites.txt"),
        _sheet("mouse_cortex"),
    ],
    "mouse sites and proteins": _tables("mouse_pancreas_sites.csv", "mouse_pancreas_proteins.csv"),
    "kidney sites and RNA": _tables("kidney_sites.csv", "kidney_rna.csv"),
    "sites at eight times after EGF": [*_tables("egf_sites.csv"), _sheet("egf"), "--group=time"],
}


def run():
    """Time each study twice. The very first run indexes the genes, proteins and network."""
    cyplugin.get(["genes", "sequences", "omnipath"])
    time, explain = timer("`explain omnipath`, against the bare imports"), ("explain", "omnipath")
    time("rat sites, the first run, which indexes", *explain, *_tables("rat_l6_sites.csv"))
    for name, options in CASES.items():
        time(name, *explain, *options, repeats=2)
    with tempfile.TemporaryDirectory() as folder:
        table, sheet = write_experiment(Path(folder), 30_000, 50, groups=10, digits=15)
        name = "30,000 invented sites, 50 samples in 10 groups, on SIGNOR"
        time(name, "explain", SIGNOR, "--data", table, "--samples", sheet, repeats=2)
