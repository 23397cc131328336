"""Run all benchmarks of speed, or those named on the command line."""

import sys
import time
from compileall import compile_dir
from importlib import import_module
from pathlib import Path

from benchmarks.common import DATA, own_cache

PARTS = (
    *("jobs", "commands", "studies", "flux", "reduction", "statistics", "species"),
    *("growth", "maps", "page", "panel", "cytoscape"),
)

if not DATA.is_dir():
    sys.exit(f"The benchmarks need the public data in {DATA}. See docs/development.md.")
if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no part called {unknown.pop()}. The parts are: {', '.join(PARTS)}.")
# An installed CyFlux has its bytecode, as the libraries do, whatever this Python is told to keep.
for package in ("cyplugin", "engine", "styles"):
    compile_dir(Path(__file__).parents[1] / package, quiet=1)
for name in sys.argv[1:] or PARTS:
    start = time.perf_counter()
    with own_cache():
        import_module(f"benchmarks.{name}").run()
    print(f"\n({name} took {time.perf_counter() - start:.0f} s)", file=sys.stderr)
