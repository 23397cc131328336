"""What every analysis returns."""

import html
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

import pandas as pd

from cyplugin.base.arrows import with_drawn_arrows
from cyplugin.base.errors import InputError
from cyplugin.base.options import Option
from cyplugin.base.options.delivery import FOLDER, OUTPUTS, STRIPES, URL, Outputs, Stripes
from cyplugin.base.signatures import takes
from cyplugin.inputs.files import PathLike
from cyplugin.model.network import Network
from cyplugin.model.origins import CytoscapeOrigin
from cyplugin.model.summary import Summary
from cyplugin.outputs.folder.contents import Chart, Contents, write_contents
from cyplugin.outputs.folder.record import Call, versions
from cyplugin.outputs.page.document import in_a_frame
from cyplugin.outputs.page.report import Report
from cyplugin.views.columns import SourceColumns
from cyplugin.views.view import View
from cyplugin.views.visual_properties import with_stripes
from engine.base import Floats

if TYPE_CHECKING:
    import networkx as nx

    from cyplugin.bridge.push import Pushed

SOURCE = Option(
    "source", str, None, "Source", "The name of the measured node that the edge leaves."
)
TARGET = Option("target", str, None, "Target", "The name of the measured node that it reaches.")
COUNT = Option("count", int, 3, "Routes", "How many routes, at most.", at_least=1, at_most=100)
REPLACE = Option(
    "replace",
    bool,
    True,
    "Replace",
    "Whether to replace an earlier result in the folder. If not, the new folder gets a number.",
)


class Findings(ABC):
    """What an analysis keeps beside its tables. The rest is made from this data on demand."""

    panel_for_each_condition: ClassVar[bool] = True
    """Whether a view's figure may show all conditions, or only the one that colours it."""

    @abstractmethod
    def views(self) -> list[View]:
        """Make the pictures, the main one first."""

    def ranked_view(self, name: str) -> View:
        """Make the picture of any ranked pathway or regulator, given by its ID or name."""
        raise InputError(f"This result has no picture of {name}.")

    def matches(self) -> pd.DataFrame | None:
        """Return the table of what became of each row of the values, if there is one."""
        return None

    def measurements(self) -> pd.DataFrame | None:
        """Return the table of the change in each row of the values, if there is one."""
        return None

    def charts(self) -> dict[str, Chart]:
        """Return further figures, by the name of their file."""
        return {}

    def source_columns(self) -> SourceColumns | None:
        """Return the columns to write onto the source network in Cytoscape, if any."""
        return None

    def routes(self, source: str, target: str, count: int) -> pd.DataFrame:
        """List the `count` likeliest routes behind the edge from `source` to `target`."""
        raise InputError("Only a reduced network has hidden routes.")


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The tables, summary and views of one run. It can be pickled, and a notebook shows its report.

    Attributes
    ----------
    edges, nodes
        DataFrames, as in `edges.tsv` and `nodes.tsv`.
    matches
        As in `matches.tsv`: what became of each row of the values, if there were any.
    measurements
        As in `measurements.tsv`: the change in each row, whether or not the network has it.
    tables
        Any further DataFrames, by the name of their file.
    summary
        What was read, decided and found. Print it, or take `summary.to_dict()`.
    methods
        As in `methods.md`: a paragraph for a paper.
    network
        The source network or, after `augment`, the widened one.
    views
        The pictures that `save` and `push` deliver. Each has a `title`, and its `nodes` and `edges`
        as DataFrames. It opens on the rows that `shown_nodes` and `shown` mark.
    source_columns
        What `push` writes onto a network from Cytoscape, if anything: `nodes` and `edges`.
    """

    edges: pd.DataFrame
    nodes: pd.DataFrame
    summary: Summary
    network: Network
    _findings: Findings
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    _call: Call = field(default_factory=Call)
    _positions: Mapping[int, Floats] = field(default_factory=dict)
    _pushed_to: list[str | None] = field(default_factory=list, init=False)

    def __repr__(self) -> str:
        return str(self.summary)

    @cached_property
    def views(self) -> list[View]:
        """The pictures that `save` and `push` deliver."""
        return [
            replace(view, placed=self._positions[k]) if k in self._positions else view
            for k, view in enumerate(self._findings.views())
        ]

    @cached_property
    def matches(self) -> pd.DataFrame | None:
        """What became of each row of the values."""
        return self._findings.matches()

    @cached_property
    def measurements(self) -> pd.DataFrame | None:
        """The change in each row of the values."""
        return self._findings.measurements()

    @property
    def methods(self) -> str:
        """A paragraph for a paper."""
        return self.summary.paragraph(versions())

    @property
    def source_columns(self) -> SourceColumns | None:
        """What `push` writes onto a network from Cytoscape."""
        return self._findings.source_columns()

    @takes(SOURCE, TARGET, COUNT)
    def routes(self, source: str, target: str, count: int = COUNT.default) -> pd.DataFrame:
        """List the most probable routes behind an edge of a reduced network.

        Returns
        -------
        A DataFrame with the columns `route`, `probability` (that a walk from `source` takes it),
        `sign`, `references` and `rows`, the route's nodes as rows of `network.nodes`.

        Examples
        --------
        >>> edges = pd.DataFrame({"source": ["ATM", "CHEK2"], "target": ["CHEK2", "TP53"]})
        >>> result = cyplugin.reduce(edges, measured=["ATM", "TP53"])
        >>> list(result.routes("ATM", "TP53")["route"])
        ['ATM -> CHEK2 -> TP53']
        """
        return self._findings.routes(source, target, count)

    def to_networkx(self) -> "nx.DiGraph[str] | nx.MultiDiGraph[str]":
        """Make a graph of the tables, with their columns as attributes.

        Returns
        -------
        A `DiGraph`, or a `MultiDiGraph` if rows repeat a pair. Nodes of one name are one.

        Examples
        --------
        >>> result = cyplugin.reduce("network.sif", "table.csv")
        >>> result.to_networkx()["BAX"]["CASP3"]["direct"]
        False
        """
        import networkx as nx  # slow to import

        ends = ["source", "target"]
        if "source_feature" in self.edges:  # its nodes are rows of the user's table, and not genes
            ends = ["source_feature", "target_feature"]
        is_parallel = self.edges.duplicated(ends).any()
        graph: nx.DiGraph[str] = nx.MultiDiGraph() if is_parallel else nx.DiGraph()
        nodes: list[dict[Any, Any]] = self.nodes.to_dict("records")
        edges: list[dict[Any, Any]] = self.edges.to_dict("records")
        graph.add_nodes_from((row.pop("name"), row) for row in nodes)
        graph.add_edges_from((row.pop(ends[0]), row.pop(ends[1]), row) for row in edges)
        return graph

    @takes(FOLDER, *OUTPUTS, REPLACE, URL)
    def save(
        self,
        folder: PathLike,
        *,
        replace: bool = True,
        url: str | None = None,
        **outputs: Unpack[Outputs],
    ) -> Path:
        """Write the result folder, whole or not at all.

        If the network was pulled, the result was pushed or `url` is given, figures have the node
        positions that are now in Cytoscape.

        Returns
        -------
        The folder's path.

        Examples
        --------
        >>> folder = cyplugin.reduce("network.sif", "table.csv").save("results", figure="svg")
        >>> (folder / "network.svg").exists()
        True
        """
        views = self._striped(outputs.get("stripes", STRIPES.default))
        is_open = url or self._pushed_to or isinstance(self.network.origin, CytoscapeOrigin)
        if outputs.get("figure") and is_open:
            from cyplugin.bridge.push import arranged  # requests is slow to import

            views = arranged(views, self.network, url or next(iter(self._pushed_to), None))
        contents = Contents(
            summary=self.summary,
            network=self.network,
            call=self._call,
            tables=all_tables(self),
            views=views,
            charts=self._findings.charts(),
            panel_for_each_condition=self._findings.panel_for_each_condition,
        )
        return write_contents(contents, Path(folder).expanduser(), outputs, replace=replace)

    @takes(URL, STRIPES)
    def push(self, url: str | None = None, *, stripes: Stripes = STRIPES.default) -> "Pushed":
        """Open the views in Cytoscape, and write `source_columns` if the network came from there.

        Returns
        -------
        What was opened. Its `networks` each have a `title` and a `suid`.

        Examples
        --------
        >>> pushed = cyplugin.reduce("network.sif", "table.csv").push()
        >>> [opened.title for opened in pushed.networks]
        ['Reduced: network, invented']
        """
        from cyplugin.bridge.push import push  # requests is slow to import

        is_pulled = isinstance(self.network.origin, CytoscapeOrigin)
        pushed = push(
            self._striped(stripes), self.network, self.source_columns if is_pulled else None, url
        )
        self._pushed_to[:] = [url]
        return pushed

    def _striped(self, how: Stripes) -> list[View]:
        return [with_stripes(view, how) for view in self.views]

    def _repr_html_(self) -> str:
        viewer = in_a_frame(Report.of(self.views, all_tables(self), self.summary))
        return f"{viewer}<pre>{html.escape(with_drawn_arrows(str(self.summary)))}</pre>"


def all_tables(result: Result) -> dict[str, pd.DataFrame]:
    """Give a result's tables the names of their files."""
    of_values = {"matches": result.matches, "measurements": result.measurements}
    present = {name: table for name, table in of_values.items() if table is not None}
    return {"edges": result.edges, "nodes": result.nodes} | present | result.tables


def ranked_view(result: Result, name: str) -> View:
    """Make the picture of a ranked pathway or regulator, which need not be among the best."""
    return result._findings.ranked_view(name)


def with_call(result: Result, call: Call) -> Result:
    """Note how a result was asked for, so that its folder can repeat the run."""
    return replace(result, _call=call)


def with_positions(result: Result, positions: Mapping[int, Floats]) -> Result:
    """Put the nodes of some views, given by their place in `views`, where they were before."""
    return replace(result, _positions=positions)
