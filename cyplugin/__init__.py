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
    from cyplugin.augmentation import augment
    from cyplugin.bridge.live import filter
    from cyplugin.bridge.pull import pull
    from cyplugin.comparison import compare
    from cyplugin.network import Network
    from cyplugin.previews import preview
    from cyplugin.readers.networks import read_network
    from cyplugin.reduction import reduce
    from cyplugin.repeating import rerun
    from cyplugin.result import Result
    from cyplugin.scoring import flux
    from cyplugin.validation import validate

__all__ = [
    "ConvergenceError",
    "CyFluxError",
    "CytoscapeError",
    "InputError",
    "Network",
    "OutputError",
    "Result",
    "augment",
    "compare",
    "filter",
    "flux",
    "preview",
    "pull",
    "read_network",
    "reduce",
    "rerun",
    "validate",
]

# Loaded on first use, so that `cyflux --help` does not wait for pandas.
_MODULES = {
    "Network": "network",
    "Result": "result",
    "augment": "augmentation",
    "compare": "comparison",
    "filter": "bridge.live",
    "flux": "scoring",
    "preview": "previews",
    "pull": "bridge.pull",
    "read_network": "readers.networks",
    "reduce": "reduction",
    "rerun": "repeating",
    "validate": "validation",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'cyplugin' has no attribute {name!r}")
    return getattr(import_module(f"cyplugin.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
