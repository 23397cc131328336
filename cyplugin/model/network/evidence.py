"""The evidence for edges: the databases that report them, and the distinct papers they cite."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
import pandas as pd

from cyplugin.model import vocabulary
from cyplugin.model.cells import NAMESPACE, text
from engine.base import Ints, Matrix
from engine.graph import incidence

DATABASES = f"{NAMESPACE}databases"
"""The edge column in which CyFlux lists databases, when it converts or merges networks."""

CURATED = ("PhosphoSite", "SIGNOR", "HPRD", "phosphoELM", "dbPTM", "Li2012", "DEPOD")
"""The databases whose enzyme-site links were read from papers by curators, or measured.

OmniPath's other sources of sites predict them, mine text, or map these databases' entries anew.
"""

_CURATED = {name.casefold(): name for name in CURATED} | {"phosphositeplus": "PhosphoSite"}
_SEPARATOR = r"""|;,\s\[\]'"""
_PREFIX = r"(?!doi)[a-z][\w.-]*:|pmid[_-]?|pubmed[_-]?|\S*?pubmed(?:\.ncbi\.nlm\.nih\.gov)?/"
_PUBMED_ID = re.compile(
    rf"(?<![^{_SEPARATOR}])(?:{_PREFIX})??(\d{{1,9}})/?(?![^{_SEPARATOR}])", re.IGNORECASE
)


@dataclass(frozen=True)
class Evidence:
    """What supports one edge, or one step of a route."""

    databases: tuple[str, ...] = ()
    """As the network names them, such as "SIGNOR"."""
    papers: tuple[str, ...] = ()
    """Distinct PubMed IDs."""

    @property
    def curated(self) -> set[str]:
        """Those of `CURATED` that are among its databases, in any letter case.

        >>> Evidence(("Signor", "SIGNOR", "HPRD_MIMP", "KEA")).curated
        {'SIGNOR'}
        """
        return {_CURATED[name] for name in map(str.casefold, self.databases) if name in _CURATED}

    @classmethod
    def pooled(cls, parts: Iterable["Evidence"]) -> "Evidence":
        """Return the union of the evidence of parallel edges, sorted.

        >>> Evidence.pooled([Evidence(("KEA",), ("10", "9")), Evidence(("HPRD",), ("9",))])
        Evidence(databases=('HPRD', 'KEA'), papers=('9', '10'))
        """
        databases, papers = set[str](), set[str]()
        for part in parts:
            databases.update(part.databases)
            papers.update(part.papers)
        return cls(tuple(sorted(databases)), tuple(sorted(papers, key=int)))


class EdgeEvidence:
    """The `Evidence` of each edge of a network, parsed from its columns on demand.

    Nothing is parsed or stored until it is asked for, and then each distinct cell only once.

    Parameters
    ----------
    edges
        The network's edge table.
    database
        The database that all edges are from, for a table with no column of databases.

    Examples
    --------
    >>> evidence = EdgeEvidence(pd.DataFrame({"references": ["HPRD:7;KEA:7;KEA:3", ""]}), "SIGNOR")
    >>> evidence[0]
    Evidence(databases=('SIGNOR',), papers=('7', '3'))
    """

    def __init__(self, edges: pd.DataFrame, database: str | None = None) -> None:
        self._edges, self._database = edges, database or ""
        self._references = vocabulary.first("reference_column", edges.columns)
        self._databases = vocabulary.first("database_column", edges.columns)

    def __getitem__(self, row: int) -> Evidence:
        return self.take(np.array([row]))[0]

    def take(self, rows: Ints) -> list[Evidence]:
        """Return the evidence of the edges in `rows`."""
        if "_all" in vars(self):
            codes, distinct = self._all[0][rows], self._all[1]
        else:
            codes, distinct = self._parse(rows)
        return [distinct[code] for code in codes.tolist()]

    def map(self, function: Callable[[Evidence], object], dtype: type = float) -> np.ndarray:
        """Return `function` of each edge's evidence, as an array of `dtype`.

        It is called once for each distinct evidence, so scores and filters are cheap.

        >>> evidence = EdgeEvidence(pd.DataFrame({"sources": ["HPRD;SIGNOR", "MIMP"]}))
        >>> evidence.map(lambda edge: "SIGNOR" in edge.databases, bool)
        array([ True, False])
        """
        codes, distinct = self._all
        return np.asarray(np.array([function(one) for one in distinct], dtype=dtype)[codes])

    def pooled(self, groups: Matrix) -> list[Evidence]:
        """Pool the evidence of each row of `groups`, which has a column for each edge."""
        own = self.take(groups.indices)
        return [Evidence.pooled(own[start:end]) for start, end in pairwise(groups.indptr.tolist())]

    def count(self, groups: Matrix, items: Callable[[Evidence], Collection[str]]) -> Ints:
        """Count the distinct papers or databases of each of some groups of edges.

        `groups` has a row for each group and a column for each edge. `items` says what to count.

        >>> evidence = EdgeEvidence(pd.DataFrame({"references": ["7;3", "7;8"]}))
        >>> both = incidence(np.array([0, 0]), np.array([0, 1]), (1, 2))
        >>> evidence.count(both, lambda edge: edge.papers)
        array([3])
        """
        codes, distinct = self._all
        lists = list(map(items, distinct))
        item, names = pd.factorize(np.fromiter(chain.from_iterable(lists), object))
        owner = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        has = incidence(owner, item, (len(lists), len(names)))[codes]
        return np.asarray(np.diff((groups @ has).indptr), dtype=np.intp)

    @cached_property
    def has_papers(self) -> bool:
        """Whether any edge cites a paper."""
        column = self._references
        return column is not None and any(map(pubmed_ids, pd.unique(text(self._edges[column]))))

    @property
    def has_databases(self) -> bool:
        """Whether the network says which databases its edges are from."""
        return bool(self._databases or self._database)

    @property
    def is_known(self) -> bool:
        """Whether edges can differ in their evidence, so that tables have columns for it."""
        return self.has_papers or self._databases is not None

    def columns(self, each: Sequence[Evidence] | None = None) -> dict[str, np.ndarray]:
        """Format the columns `references`, `papers` and `databases`, as far as they are known.

        They have a row for `each` evidence, or else for each of the network's edges.

        >>> EdgeEvidence(pd.DataFrame({"references": ["HPRD:7;KEA:7;KEA:3"]})).columns()
        {'references': array(['7;3'], dtype=object), 'papers': array([2])}
        """
        if not self.is_known:
            return {}
        codes, distinct = self._all if each is None else (np.arange(len(each)), each)
        columns: dict[str, np.ndarray] = {}
        if self.has_papers:
            columns["references"] = np.array([";".join(one.papers) for one in distinct], object)
            columns["papers"] = np.array([len(one.papers) for one in distinct], np.intp)
        if self.has_databases:
            columns["databases"] = np.array([";".join(one.databases) for one in distinct], object)
        return {name: cells[codes] for name, cells in columns.items()}

    @cached_property
    def _all(self) -> tuple[Ints, list[Evidence]]:
        return self._parse(slice(None))

    def _parse(self, rows: Ints | slice) -> tuple[Ints, list[Evidence]]:
        """Return a code for each of `rows`, and the evidence that each code stands for."""
        count = len(self._edges.index[rows])

        def factorize(column: str | None, default: str) -> tuple[Ints, Iterable[str]]:
            if column is None:
                return np.broadcast_to(np.intp(0), count), [default]
            return pd.factorize(text(self._edges[column].iloc[rows]))

        database_codes, database_cells = factorize(self._databases, self._database)
        paper_codes, paper_cells = factorize(self._references, "")
        databases = list(map(_database_names, database_cells))
        papers = list(map(pubmed_ids, paper_cells))
        codes, pairs = pd.factorize(database_codes * len(papers) + paper_codes)
        size = len(papers)
        return codes, [Evidence(databases[k // size], papers[k % size]) for k in pairs.tolist()]


def pubmed_ids(citations: str) -> tuple[str, ...]:
    """Return the distinct PubMed IDs in a cell, whatever their separators and prefixes.

    >>> pubmed_ids("pubmed:19107203|doi:10.1038/35042675;SIGNOR:9836640, PMID9836640")
    ('19107203', '9836640')
    >>> pubmed_ids("19107203;https://pubmed.ncbi.nlm.nih.gov/9836640/")
    ('19107203', '9836640')
    """
    return tuple(dict.fromkeys(_PUBMED_ID.findall(citations)))


def _database_names(cell: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, re.split("[|;,]", cell)))))
