"""Whole jobs, from files to files, against the short script that a programmer would write.

The scripts write one table, and the second a bar chart. CyFlux writes its whole result folder.
"""

from importlib.util import find_spec
from pathlib import Path

import cyplugin
from benchmarks.common import (
    CONDITION,
    DATA,
    STRING,
    STUDIES,
    TIME_COURSE,
    heading,
    in_a_process,
    least,
    row,
)

PEER_FLUX = Path(__file__).parent / "peers" / "flux.py"
PEER_REGULATORS = Path(__file__).parent / "peers" / "regulators.py"


def run():
    """Print the table."""
    columns = "CyFlux", "script", "script / CyFlux"
    heading("Whole jobs: seconds of CPU (on the clock)", "job", *columns)
    flux, script = ("flux", STRING, "--data", TIME_COURSE), (PEER_FLUX, STRING, TIME_COURSE)
    _compare("`flux`, STRING, 1 condition", (*flux, "--column", CONDITION), (*script, CONDITION), 5)
    _compare("`flux`, STRING, 31 conditions", flux, script, 2)
    if not (find_spec("pydeseq2") and find_spec("decoupler")):
        print("\nSkipped the airway study: PyDESeq2 or decoupler is not installed.")
        return
    cyplugin.get(["genes", "collectri"])
    counts, sheet = STUDIES / "airway_counts.csv.gz", STUDIES / "airway_samples.csv"
    design = "--samples", sheet, "--group", "dex", "--block", "celltype"
    explain = "explain", "collectri", "--data", counts, *design, "--figure", "pdf"
    tables = DATA / "networks" / "collectri.csv", DATA / "providers" / "hgnc_complete_set.txt.gz"
    in_a_process("-m", "cyplugin", *explain)  # the first run indexes the genes
    script = PEER_REGULATORS, counts, sheet, *tables
    _compare("`explain`, airway counts to figures", explain, script, 1)


def _compare(name, command, script, repeats):
    turns = [
        (in_a_process("-m", "cyplugin", *command), in_a_process(*script)) for _ in range(repeats)
    ]
    ours, theirs = map(least, zip(*turns, strict=True))
    row(name, ours, theirs, theirs.over(ours))
