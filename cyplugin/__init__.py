"""CyFlux: reduce a network to what was measured, and score its edges by the data.

import cyplugin

result = cyplugin.reduce("omnipath.tsv", "rppa.csv")
result.save("results")
cyplugin.flux(cyplugin.pull(), "rnaseq.tsv").push()
"""

from importlib import import_module
from typing import TYPE_CHECKING

from cyplugin.base.errors import (
    ConvergenceError,
    CyFluxError,
    CytoscapeError,
    DownloadError,
    FigureWarning,
    InputError,
    OutputError,
)

if TYPE_CHECKING:
    from cyplugin.analyses.augment.run import augment
    from cyplugin.analyses.compare.run import compare
    from cyplugin.analyses.explain.run import explain
    from cyplugin.analyses.figure.run import figure
    from cyplugin.analyses.flux.run import flux
    from cyplugin.analyses.pathways.run import pathways
    from cyplugin.analyses.preview.run import preview
    from cyplugin.analyses.reduce.run import reduce
    from cyplugin.analyses.rerun.run import rerun
    from cyplugin.analyses.validate.run import validate
    from cyplugin.bridge.cleaning import clean
    from cyplugin.bridge.open_view import filter
    from cyplugin.bridge.pull import pull
    from cyplugin.model.network import Network
    from cyplugin.resources.get import get
    from cyplugin.resources.networks import read_network
    from cyplugin.result import Result

__all__ = [
    "ConvergenceError",
    "CyFluxError",
    "CytoscapeError",
    "DownloadError",
    "FigureWarning",
    "InputError",
    "Network",
    "OutputError",
    "Result",
    "augment",
    "clean",
    "compare",
    "explain",
    "figure",
    "filter",
    "flux",
    "get",
    "pathways",
    "preview",
    "pull",
    "read_network",
    "reduce",
    "rerun",
    "validate",
]

# Loaded on first use, so that `cyflux --help` does not wait for pandas. Any other
# name is that of an analysis.
_MODULES = {
    "Network": "model.network",
    "Result": "result",
    "clean": "bridge.cleaning",
    "filter": "bridge.open_view",
    "get": "resources.get",
    "pull": "bridge.pull",
    "read_network": "resources.networks",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'cyplugin' has no attribute {name!r}")
    module = _MODULES.get(name, f"analyses.{name}.run")
    return getattr(import_module(f"cyplugin.{module}"), name)


def __dir__() -> list[str]:
    return __all__
