"""What CyFlux raises. Each message is written for the person who ran it."""

from typing import TYPE_CHECKING

from cyplugin.base.wording import Message

if TYPE_CHECKING:
    from cyplugin.base.options import Mention

OUT_OF_MEMORY = "The computer ran out of memory. Use fewer nodes or conditions."


class CyFluxError(Exception):
    """The base of every error that CyFlux raises on purpose.

    `options` has the Python names of the options that its message mentions.
    """

    def __init__(self, *parts: "str | Mention") -> None:
        self.message = Message(*parts)
        super().__init__(self.message)

    @property
    def options(self) -> list[str]:
        """The options that could settle the problem."""
        from cyplugin.base.options import Option  # which raises these errors

        parts = self.message.parts
        return list(dict.fromkeys(part.name for part in parts if isinstance(part, Option)))


class InputError(CyFluxError, ValueError):
    """A file, table or parameter cannot be used as it is."""


class ConvergenceError(CyFluxError, ArithmeticError):
    """A solve did not reach the promised accuracy, so there is no result."""


class DownloadError(CyFluxError):
    """A public resource could not be fetched. The cache is as it was."""


class OutputError(CyFluxError):
    """The results could not be saved. What was on disk is unchanged."""


class CytoscapeError(CyFluxError):
    """Cytoscape could not be reached, or could not do what was asked."""


class FigureWarning(UserWarning):
    """A figure was drawn, but is not fit to print."""
