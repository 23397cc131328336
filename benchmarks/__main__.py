"""Run all benchmarks, or those named on the command line."""

import sys

from benchmarks import commands, flux, panel, reduction
from benchmarks.common import DATA

PARTS = {"reduction": reduction, "flux": flux, "commands": commands, "panel": panel}

if not DATA.is_dir():
    sys.exit(f"The benchmarks need the public data in {DATA}. See docs/development.md.")
for name in sys.argv[1:] or PARTS:
    PARTS[name].run()
