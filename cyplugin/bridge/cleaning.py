"""Remove the results that the user has not changed."""

from dataclasses import dataclass

from cyplugin.base.options.delivery import URL
from cyplugin.base.signatures import takes
from cyplugin.base.wording import Line, as_columns
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.markers import SOURCE
from cyplugin.bridge.open_view import ONE_CHANGE, open_results
from cyplugin.bridge.result_networks import remove


@dataclass(frozen=True)
class Cleaned:
    """What `clean` did, by the names of the results."""

    removed: list[str]
    kept: list[str]

    def lines(self) -> list[Line]:
        """Return a heading and a sentence for each fact."""
        lines = [("Removed", name) for name in self.removed] + [
            ("Kept", name) for name in self.kept
        ]
        why = "A result stays if you changed or kept it, or if a file or an earlier CyFlux made it"
        lines += [("Note", why)] if self.kept else []
        return lines or [("Note", "Cytoscape has no CyFlux results")]

    def __repr__(self) -> str:
        return as_columns(self.lines())


@takes(URL)
def clean(url: str | None = None) -> Cleaned:
    """Remove from Cytoscape the CyFlux results that you have not changed, with their styles.

    A result stays once you have moved, hidden, restyled, annotated, renamed or edited any of it.

    Returns
    -------
    The names of the results that were `removed`, and of those that were `kept`.

    Examples
    --------
    >>> _ = cyplugin.reduce("network.sif", "table.csv").push()
    >>> cyplugin.clean().removed
    ['Reduced: network, invented']
    """
    cytoscape = Cytoscape(url)
    with ONE_CHANGE:
        current, results = cytoscape.current_network(), open_results(cytoscape)
        unchanged = [result for result in results if result.is_unchanged()]
        kept = [result for result in results if result not in unchanged]
        sources = [r.markers.get(SOURCE, 0) for r in unchanged if r.suid == current]
        if sources and sources[0] in cytoscape.names():
            cytoscape.make_current(sources[0])
        # The filters stay. Deleting one makes Cytoscape apply the next to the user's network.
        remove(cytoscape, unchanged)
    return Cleaned([result.name for result in unchanged], [result.name for result in kept])
