"""What every command returns."""

import base64
import html
import platform
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from cyplugin.errors import InputError
from cyplugin.network import CytoscapeOrigin, FileOrigin, Network
from cyplugin.options import Format, Width, check_choice
from cyplugin.paragraph import paragraph
from cyplugin.readers.files import PathLike
from cyplugin.summary import Summary
from cyplugin.views.scored import ScoredNetwork
from cyplugin.views.view import View
from engine.base import Floats

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.figure import Figure

    from cyplugin.bridge.push import Pushed


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The tables, summary and views of one run."""

    edges: pd.DataFrame
    """As in `edges.tsv`."""
    nodes: pd.DataFrame
    """As in `nodes.tsv`."""
    summary: Summary
    parameters: dict[str, Any]
    network: Network
    """The source network."""
    inputs: dict[str, FileOrigin | None]
    make_views: Callable[[], list[View]]
    make_matches: Callable[[], pd.DataFrame] | None
    find_routes: Callable[[str, str, int], pd.DataFrame] | None = None
    scored: ScoredNetwork | None = None
    """The scores of a whole network, which a push writes onto it."""
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    """Further tables, by the name of their file."""
    charts: dict[str, Callable[[float], "Figure"]] = field(default_factory=dict)
    """Further figures, by the name of their file. Each is drawn for a width in points."""
    all_conditions: bool = True
    """Whether a view's figure has a panel for each condition, or only for the shown one."""
    arguments: dict[str, Any] = field(default_factory=dict)
    """What the command was called with."""
    _pushed_to: list[str | None] = field(default_factory=list, init=False)

    def __repr__(self) -> str:
        return str(self.summary)

    @cached_property
    def views(self) -> list[View]:
        """The pictures that `save` and `push` deliver."""
        return self.make_views()

    @cached_property
    def matches(self) -> pd.DataFrame | None:
        """As in `matches.tsv`: what became of every row of the values, if there were any."""
        return self.make_matches() if self.make_matches else None

    @property
    def named_views(self) -> dict[str, View]:
        """The views, by the name of their files."""
        return {view.kind if k else "network": view for k, view in enumerate(self.views)}

    @property
    def all_tables(self) -> dict[str, pd.DataFrame]:
        """The tables, by the name of their files."""
        matches = {} if self.matches is None else {"matches": self.matches}
        return {"edges": self.edges, "nodes": self.nodes} | matches | self.tables

    @property
    def in_cytoscape(self) -> bool:
        """Whether the network was pulled or the result pushed."""
        return bool(self._pushed_to) or isinstance(self.network.origin, CytoscapeOrigin)

    @cached_property
    def versions(self) -> dict[str, str]:
        """The versions of CyFlux and of what it computes with."""
        libraries = {name: version(name) for name in ("cyflux", "numpy", "scipy", "pandas")}
        return libraries | {"python": platform.python_version()}

    @property
    def methods(self) -> str:
        """As in `methods.md`: a paragraph for a paper."""
        return paragraph(self.summary, self.parameters, self.versions)

    def routes(self, source: str, target: str, count: int = 3) -> pd.DataFrame:
        """List the most probable routes behind an edge of a reduced network.

        The columns are `route`, `probability` (that a walk from `source` takes it), `sign`,
        `references` and `rows`, the route's nodes as rows of `network.nodes`.
        """
        if self.find_routes is None:
            raise InputError("Only a reduced network has hidden routes.")
        return self.find_routes(source, target, count)

    def _repr_html_(self) -> str:
        from cyplugin.writers.figure import to_svg  # matplotlib is slow to import

        picture = base64.b64encode(to_svg(self.views[0])).decode()
        title = html.escape(self.views[0].full_title)
        image = f'<img alt="{title}" src="data:image/svg+xml;base64,{picture}">'
        return f"{image}<pre>{html.escape(str(self.summary))}</pre>"

    def to_networkx(self) -> "nx.DiGraph[str] | nx.MultiDiGraph[str]":
        """Return the tables as a graph, with their columns as attributes.

        It is a `DiGraph`, or a `MultiDiGraph` if rows repeat a pair. Nodes of one name are one.
        """
        import networkx as nx

        parallel = self.edges.duplicated(["source", "target"]).any()
        graph: nx.DiGraph[str] = nx.MultiDiGraph() if parallel else nx.DiGraph()
        nodes: list[dict[Any, Any]] = self.nodes.to_dict("records")
        edges: list[dict[Any, Any]] = self.edges.to_dict("records")
        graph.add_nodes_from((row.pop("name"), row) for row in nodes)
        graph.add_edges_from((row.pop("source"), row.pop("target"), row) for row in edges)
        return graph

    def save(
        self,
        folder: PathLike,
        *,
        figure: Format | None = None,
        width: Width = "double",
        excel: bool = False,
    ) -> Path:
        """Write the result folder, whole or not at all, and return its path.

        `figure` adds figures in that format, one or two journal columns wide. If the network was
        pulled or the result pushed, they have the node positions that are now in Cytoscape.
        `excel` adds the tables as a workbook.
        """
        from cyplugin.writers.results import write_result

        check_choice("width", width, Width)
        if figure is not None:
            check_choice("figure", figure, Format)
        folder = Path(folder).expanduser()
        result = self.as_arranged() if figure and self.in_cytoscape else self
        write_result(result, folder, figure, width, excel=excel)
        return folder

    def push(self, url: str | None = None) -> "Pushed":
        """Open the views in Cytoscape: the one at `url`, or the one the network came from."""
        from cyplugin.bridge.push import push

        pushed = push(self, url)
        self._pushed_to[:] = [url]
        return pushed

    def as_arranged(self, url: str | None = None) -> "Result":
        """Return this result with its nodes where Cytoscape has them, if it is running."""
        from cyplugin.bridge.push import arranged

        return arranged(self, url or next(iter(self._pushed_to), None))

    def placed(self, where: Callable[[View, str], Floats | None]) -> "Result":
        """Return this result with the positions that `where` finds for a view and its name."""
        views = [
            view if (found := where(view, name)) is None else replace(view, placed=found)
            for name, view in self.named_views.items()
        ]
        return replace(self, make_views=lambda: views)
