"""Inputs, timing and printing for the benchmarks."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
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
STUDIES = DATA / "studies"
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


class Cost(NamedTuple):
    """Seconds of CPU time on all cores, seconds on the clock, and the peak memory of a process."""

    cpu: float
    clock: float
    gigabytes: float = 0.0

    def __str__(self):
        return f"{self.cpu:.2f} ({self.clock:.2f})"

    def over(self, other):
        """Return the ratio of CPU times, and in brackets that of the times on the clock."""
        return f"{self.cpu / other.cpu:.1f}x ({self.clock / other.clock:.1f}x)"


def cost_of(repeats, work):
    """Return the least `Cost` of several calls, and the last result."""
    costs = []
    for _ in range(repeats):
        cpu, clock = time.process_time(), time.perf_counter()
        result = work()
        costs.append(Cost(time.process_time() - cpu, time.perf_counter() - clock))
    return least(costs), result


def best_of(repeats, work):
    """Return the shortest of several times on the clock, in seconds, and the last result."""
    cost, result = cost_of(repeats, work)
    return cost.clock, result


def least(costs):
    """Return the least CPU time, time on the clock and memory among several `Cost`s."""
    return Cost(*map(min, zip(*costs, strict=True)))


# A process starts with the peak memory of its parent, so a small one goes in between.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(code, used.ru_utime + used.ru_stime, time.perf_counter() - start, used.ru_maxrss)
"""


def measured(*command, folder=None):
    """Run a command. Return its exit code, its `Cost` and what it wrote to stderr."""
    command = sys.executable, "-c", _MEASURE, *map(str, command)
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    code, cpu, clock, peak = map(float, done.stdout.split())
    gigabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e9
    return int(code), Cost(cpu, clock, gigabytes), done.stderr


def in_a_process(*arguments, repeats=1, expect=0):
    """Run Python in an empty folder. Return the least `Cost` of several runs."""
    costs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            code, cost, message = measured(sys.executable, *arguments, folder=folder)
        if code != expect:
            raise RuntimeError(f"{arguments} ended with code {code}: {message}")
        costs.append(cost)
    return least(costs)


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
