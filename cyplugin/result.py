"""What `reduce` and `flux` return."""

import base64
import html
import platform
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson
import pandas as pd

from cyplugin.errors import InputError
from cyplugin.network import CytoscapeOrigin, FileOrigin, Network
from cyplugin.readers.files import PathLike
from cyplugin.summary import Summary
from cyplugin.views.view import View
from cyplugin.writers.folder import write_folder
from cyplugin.writers.tsv import write_tsv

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
    make_source_columns: Callable[[], tuple[pd.DataFrame, pd.DataFrame]] | None = None
    """Gives the node and edge columns for the source network, if this run has any."""
    find_routes: Callable[[str, str, int], pd.DataFrame] | None = None
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    """Further tables, by the name of their file."""
    charts: dict[str, Callable[[float], "Figure"]] = field(default_factory=dict)
    """Further figures, by the name of their file. Each is drawn for a width in points."""
    arguments: dict[str, Any] = field(default_factory=dict)
    """What the command was called with."""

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
        figure: str | None = None,
        width: str = "double",
        excel: bool = False,
    ) -> Path:
        """Write the result folder, whole or not at all, and return its path."""
        folder = Path(folder).expanduser()
        writers = {
            "edges.tsv": partial(write_tsv, self.edges),
            "nodes.tsv": partial(write_tsv, self.nodes),
        }
        if self.matches is not None:
            writers["matches.tsv"] = partial(write_tsv, self.matches)
        for name, table in self.tables.items():
            writers[f"{name}.tsv"] = partial(write_tsv, table)
        for name, chart in self.charts.items() if figure else ():
            writers[f"{name}.{figure}"] = partial(_write_chart, chart, width)
        for view in self.views:
            name = "network" if view is self.views[0] else view.kind
            writers[f"{name}.cx2"] = partial(_write_view, view)
        write_folder(folder, writers, self._record())
        return folder

    def push(self, url: str | None = None) -> "Pushed":
        """Open the views in Cytoscape: the one at `url`, or the one the network came from."""
        from cyplugin.bridge.push import push

        return push(self, url)

    def _record(self) -> dict[str, Any]:
        inputs = {role: asdict(origin) for role, origin in self.inputs.items() if origin}
        network = self.network
        if isinstance(network.origin, FileOrigin):
            inputs["network"] = asdict(network.origin)
        else:
            source = "Cytoscape" if isinstance(network.origin, CytoscapeOrigin) else "Python"
            inputs["network"] = {"name": network.name, "from": source, "sha256": network.digest()}
        reading = asdict(network.choices)
        libraries = {name: version(name) for name in ("cyflux", "numpy", "scipy", "pandas")}
        return {
            "command": self.summary.command,
            "inputs": inputs,
            "parameters": reading | self.parameters,
            "counts": {"nodes": len(self.nodes), "edges": len(self.edges)},
            "summary": self.summary.to_dict(),
            "versions": libraries | {"python": platform.python_version()},
        }


def _write_view(view: View, path: Path) -> None:
    from cyplugin.writers.cx2 import to_cx2  # ndex2 is slow to import

    path.write_bytes(orjson.dumps(to_cx2(view, view.positions)))


def _write_chart(chart: Callable[[float], "Figure"], width: str, path: Path) -> None:
    import matplotlib as mpl

    from cyplugin.writers.figure import SETTINGS, save

    with mpl.rc_context(SETTINGS):
        path.write_bytes(save(chart(510 if width == "double" else 241), path.suffix[1:]))
