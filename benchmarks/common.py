"""Inputs, timing and printing for the benchmarks."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

DATA = Path(os.environ.get("CYFLUX_SHARED", Path(__file__).parents[2] / "shared")) / "data"
OMNIPATH = DATA / "networks" / "omnipath_signed_directed.tsv"
SIGNOR = DATA / "networks" / "signor_direct.tsv.gz"
STRING = DATA / "networks" / "string_v12_800.tsv.gz"
INTACT = DATA / "networks" / "intact_2022.tsv.gz"
BIOGRID = DATA / "networks" / "biogrid_4.4.232.tsv.gz"
TIME_COURSE = DATA / "expression" / "mcf7_p53_timecourse_log2fc.tsv.gz"
NUTLIN = DATA / "expression" / "mcf7_IR_nutlin_9h_deseq2.csv.gz"
PATHWAY = DATA / "cytoscape" / "WP707_dna_damage_response.gpml"
COHORT = DATA / "kinase_rppa" / "brca_tcga_cbioportal_data_rppa.txt.gz"
GO = DATA / "annotation" / "go_bp_direct.gmt.gz"
CONDITION = "IR_nutlin_9h"
PANEL = DATA / "kinase_rppa" / "tcga_brca_rppa_410_antibody_genes.tsv"


@contextmanager
def own_cache():
    """Start with no resources at hand, and fetch any from the public data."""
    with tempfile.TemporaryDirectory() as folder:
        (mirror := Path(folder, "mirror")).mkdir()
        for path in [*DATA.glob("providers/*.*"), *DATA.glob("pathways/*.zip"), SIGNOR]:
            shutil.copyfile(path, mirror / path.name)
        with patch.dict(os.environ, CYFLUX_MIRROR=str(mirror), CYFLUX_CACHE=f"{folder}/cache"):
            yield


def best_of(repeats, work):
    """Return the shortest of several times, in seconds, and the last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


# A process starts with the peak memory of its parent, so a small one goes in between.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.run([sys.executable, *sys.argv[1:]], capture_output=True).returncode
print(code, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def in_a_process(*arguments, repeats=1, expect=0):
    """Run Python in an empty folder. Return its shortest time, and its peak memory in GB."""
    command, runs = [sys.executable, "-c", _MEASURE, *map(str, arguments)], []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            code, seconds, peak = map(float, subprocess.check_output(command, cwd=folder).split())
        if code != expect:
            raise subprocess.CalledProcessError(int(code), arguments)
        runs.append((seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e9))
    return min(runs)


def heading(title, *columns):
    """Start a Markdown table."""
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    """Print a row of a Markdown table."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def generated(nodes, edges, seed=0):
    """Return a directed network with hubs, in which every node has a way out."""
    rng = np.random.default_rng(seed)
    appeal = rng.pareto(2.0, nodes) + 1
    source = np.concatenate([np.arange(nodes), rng.integers(nodes, size=edges - nodes)])
    target = rng.choice(nodes, edges, p=appeal / appeal.sum())
    names = np.array([f"n{k}" for k in range(nodes)], dtype=object)
    return pd.DataFrame({"source": names[source], "target": names[target]})
