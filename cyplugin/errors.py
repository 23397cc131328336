"""What CyFlux raises. Each message is written for the person who ran it."""

from collections.abc import Iterable

OUT_OF_MEMORY = "The computer ran out of memory. Use fewer nodes or conditions."


class CyFluxError(Exception):
    """The base of every error that CyFlux raises on purpose."""


class InputError(CyFluxError, ValueError):
    """A file, table or parameter cannot be used as it is."""


class ConvergenceError(CyFluxError, ArithmeticError):
    """A solve did not reach the promised accuracy, so there is no result."""


class OutputError(CyFluxError):
    """The results could not be saved. What was on disk is unchanged."""


class CytoscapeError(CyFluxError):
    """Cytoscape could not be reached, or could not do what was asked."""


def listing(items: Iterable[object], most: int = 6) -> str:
    """List the first few items for a message.

    >>> listing("abcd", most=2)
    'a, b and 2 more'
    """
    texts = [" ".join(str(item).split())[:60] for item in items]
    shown = ", ".join(texts[:most])
    return f"{shown} and {len(texts) - most:,} more" if len(texts) > most else shown
