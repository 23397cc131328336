"""Whole commands, from start to exit, against the bare import of the libraries they need."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import cyplugin
from benchmarks.common import BIOGRID, OMNIPATH, PANEL, STRING, TIME_COURSE, best_of, heading, row

EXAMPLE = Path(cyplugin.__file__).with_name("example")
IMPORTS = "import ndex2.cx2, pandas, scipy.sparse.csgraph, typer"


def run():
    """Time the command line on files and, if CYFLUX_CYTOSCAPE gives an address, with a push."""
    pathway = [EXAMPLE / "growth_and_damage.sif", "--data", EXAMPLE / "invented_values.csv"]
    course, one = ["--data", TIME_COURSE], ["--data", TIME_COURSE, "--column", "IR_nutlin_9h"]
    jobs = {
        "`--help`": ["--help"],
        "`reduce`, the demo's pathway": ["reduce", *pathway],
        "`reduce`, OmniPath, 31 conditions": ["reduce", OMNIPATH, *course, "--measured", PANEL],
        "`reduce`, STRING": ["reduce", STRING, "--measured", PANEL],
        "`reduce`, BioGRID": ["reduce", BIOGRID, "--measured", PANEL],
        "`flux`, STRING, 31 conditions": ["flux", STRING, *course],
        "`flux`, BioGRID": ["flux", BIOGRID, *one],
    }
    with tempfile.TemporaryDirectory() as folder:

        def python(*arguments, repeats=3):
            command = [sys.executable, *map(str, arguments)]
            options = {"cwd": folder, "check": True, "capture_output": True}
            return best_of(repeats, lambda: subprocess.run(command, **options))[0]

        imports = python("-c", IMPORTS)
        heading(
            f"Commands (the imports alone take {imports:.2f} s)", "command", "time", "/ imports"
        )
        for name, arguments in jobs.items():
            seconds = python("-m", "cyplugin", *arguments)
            row(name, f"{seconds:.2f} s", f"{seconds / imports:.1f}x")
        if url := os.environ.get("CYFLUX_CYTOSCAPE"):
            for name in list(jobs)[1:3]:  # once, since a second push would add nothing
                seconds = python("-m", "cyplugin", *jobs[name], "--push", "--url", url, repeats=1)
                row(f"{name}, `--push`", f"{seconds:.2f} s", f"{seconds / imports:.1f}x")
