"""What the readers of JSON and XML share: safe parsing, and one error for a damaged file."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.inputs.files import File, too_large_error

THEN_PULL = "and use Cytoscape's current network in place of the file"
"""Ends the advice on a file that only Cytoscape can read, in words that suit every front end."""

_PATHWAY = re.compile(rb"<(\w+:)?[Pp]athway\s")
_DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
    RecursionError,
    SyntaxError,
)


def xml_root(file: File) -> Element:
    """Parse XML. A pathway that is too large is refused unparsed."""
    if len(file.content) > limits.MAX_PATHWAY_BYTES and _PATHWAY.search(file.content, 0, 10_000):
        raise too_large_error(f"The pathway {file.name}", limits.MAX_PATHWAY_BYTES)
    root: Element = ElementTree.fromstring(file.text().lstrip())
    return root


@contextmanager
def damage_errors(file: File) -> Iterator[None]:
    """Report what goes wrong in reading JSON or XML as a fault of the file."""
    try:
        yield
    except InputError:
        raise
    except DefusedXmlException:
        raise InputError(
            f"{file.name} declares XML entities, which CyFlux does not read."
        ) from None
    except _DAMAGE:
        raise damaged_error(file) from None


def damaged_error(file: File) -> InputError:
    """Say that a file is not what its name says."""
    return InputError(f"{file.name} is damaged or cut short, or is not a {file.suffix} file.")
