"""CyFlux: reduce a network to what was measured, and score its edges by the data.

import cyplugin

result = cyplugin.reduce("omnipath.tsv", "rppa.csv")
result.save("results")
cyplugin.flux(cyplugin.pull(), "rnaseq.tsv").push()
"""

from importlib import import_module
from typing import TYPE_CHECKING

from cyplugin.errors import ConvergenceError, CyFluxError, CytoscapeError, InputError, OutputError

if TYPE_CHECKING:
    from cyplugin.bridge.live import filter
    from cyplugin.bridge.pull import pull
    from cyplugin.network import Network
    from cyplugin.previews import preview
    from cyplugin.readers.networks import read_network
    from cyplugin.reduction import reduce
    from cyplugin.result import Result
    from cyplugin.scoring import flux

__all__ = [
    "ConvergenceError",
    "CyFluxError",
    "CytoscapeError",
    "InputError",
    "Network",
    "OutputError",
    "Result",
    "filter",
    "flux",
    "preview",
    "pull",
    "read_network",
    "reduce",
]

# Loaded on first use, so that `cyflux --help` does not wait for pandas.
_MODULES = {
    "Network": "network",
    "Result": "result",
    "filter": "bridge.live",
    "flux": "scoring",
    "preview": "previews",
    "pull": "bridge.pull",
    "read_network": "readers.networks",
    "reduce": "reduction",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'cyplugin' has no attribute {name!r}")
    return getattr(import_module(f"cyplugin.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
