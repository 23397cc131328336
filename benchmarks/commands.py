"""Whole commands, from start to exit, against what no program could avoid."""

import cyplugin
from benchmarks.common import (
    BIOGRID,
    COHORT,
    CONDITION,
    GO,
    NUTLIN,
    OMNIPATH,
    PANEL,
    STRING,
    TIME_COURSE,
    heading,
    in_a_process,
    row,
)
from cyplugin import example

IMPORTS = "import ndex2.cx2, pandas, scipy.sparse.csgraph, typer"
DEMO = [example.PATHWAY, "--data", example.VALUES]
COURSE, ONE = ["--data", TIME_COURSE], ["--data", TIME_COURSE, "--column", CONDITION]


def run():
    """Time the command line: on files alone, and then with the gene table at hand."""
    _on_files()
    _on_biogrid()
    cyplugin.get(["genes", "wikipathways"])
    _by_name()


def timer(title, bare=IMPORTS):
    """Start a table. Return what adds a command to it, against some bare Python."""
    least = in_a_process("-c", bare, repeats=3)
    heading(f"{title}, {least}", "command", "seconds of CPU (on the clock)", "ratio", "GB")

    def time(name, *arguments, **options):
        cost = in_a_process("-m", "cyplugin", *arguments, **options)
        row(name, cost, cost.over(least), f"{cost.gigabytes:.1f}")

    return time


def _by_name():
    """Each is the best of several runs, of which the first parses the resources."""
    damage, ranking = ("flux", "WP707", "--data", NUTLIN), ("pathways", "--data", NUTLIN)
    time = timer("Pathways, against the bare imports")
    time("`--help`", "--help", repeats=3)
    time("`reduce`, the demo's pathway", "reduce", *DEMO, repeats=2)
    time("`flux WP707`, a DESeq2 table", *damage, repeats=2)
    time("the same, with its figures as PDF", *damage, "--figure", "pdf", repeats=2)
    time("`pathways`, the first run, which indexes", *ranking)
    time("`pathways`, painting five", *ranking, "--paint", 5, repeats=2)


def _on_files():
    time = timer("Large networks, against the bare imports")
    time("`reduce`, OmniPath, 31 conditions", "reduce", OMNIPATH, *COURSE, "--measured", PANEL)
    time("`reduce`, STRING, 31 conditions", "reduce", STRING, *COURSE, "--measured", PANEL)
    time("`reduce`, OmniPath, a transcriptome", "reduce", OMNIPATH, *ONE)
    time("`reduce`, STRING, a transcriptome: refused", "reduce", STRING, *ONE, expect=1)
    time("`validate`, OmniPath, 876 tumours", "validate", OMNIPATH, "--data", COHORT)
    time("`flux`, STRING, with `--excel`", "flux", STRING, *ONE, "--excel")
    time("`flux`, STRING, 200 permutations", "flux", STRING, *ONE, "--permutations", 200)
    time("`compare`, OmniPath, 31 conditions", "compare", OMNIPATH, *COURSE)
    time("`compare`, STRING, 31 conditions", "compare", STRING, *COURSE)
    time("`augment`, STRING with GO", "augment", STRING, "--go", GO)


def _on_biogrid():
    reading = f"import pandas; pandas.read_csv({str(BIOGRID)!r}, sep='\\t')"
    time = timer("BioGRID, against pandas starting and reading it", reading)
    time("`flux`", "flux", BIOGRID, *ONE)
    time("`reduce`", "reduce", BIOGRID, "--measured", PANEL)
