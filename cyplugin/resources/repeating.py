"""The versions that a saved run used."""

from collections.abc import Iterable

from cyplugin.base.errors import DownloadError, InputError
from cyplugin.base.options import Progress
from cyplugin.model.summary import Version
from cyplugin.resources import cache
from cyplugin.resources.cache import Copy
from cyplugin.resources.catalogue import named


def as_before(versions: Iterable[Version], progress: Progress) -> tuple[dict[str, Copy], list[str]]:
    """Find each version, here or at its provider. Also name those that another must stand for."""
    found = [(version, _nearest(version, progress)) for version in versions]
    lost = [str(version) for version, copy in found if copy.version.sha256 != version.sha256]
    return {version.name: copy for version, copy in found}, lost


def _nearest(version: Version, progress: Progress) -> Copy:
    resource = named(version.name)
    if copy := cache.exactly(resource, version.sha256):
        return copy
    from cyplugin.resources.fetching import fetch_aside  # requests is slow to import

    try:
        return fetch_aside(resource, progress)
    except DownloadError as error:
        if copy := cache.current(resource):
            return copy
        raise InputError(f"This run used {version}, which is not here. ", error.message) from None
