"""A protein as one card of the response map: its activity or amount on top, its sites beneath."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csgraph

from cyplugin.analyses.explain.nodes import FACTOR, KINASE, PERTURBATION
from cyplugin.analyses.explain.response import Response
from cyplugin.model.cells import text
from cyplugin.model.sites import sites_in, without_modification
from cyplugin.views.columns import EFFECT_MARKS, heads, node_columns, shortened, widths_for
from cyplugin.views.view import View
from engine.base import Bools, Ints
from engine.graph import cumcount, is_first, square

_ORDER = (KINASE, FACTOR, "protein", PERTURBATION, "rna", "site")
"""The kinds of node, from the top of a card down. The first three can head other rows."""
_WORDS = {KINASE: "activity", FACTOR: "activity", "protein": "amount", "rna": "RNA"}
_MOST_LISTED = 3
"""A card lists this many of its largest changes, beside the rows that links begin or end on."""
_LARGEST_FAMILY = 3
_LONGEST_ROW = 20
_NARROWEST = 72.0
"""Room for the stripes of a time course, and for several arrowheads."""
_BOLD, _BRACKETED = 1.12, 1.07
"""A head's bold letters, and a row's brackets, are that much wider than gene symbols."""


@dataclass(frozen=True)
class ProteinCards:
    """The nodes of a response, grouped by the protein that they measure."""

    response: Response

    @cached_property
    def card(self) -> Ints:
        """Each node's card. Nodes of the same genes share one.

        So do antibodies of the same name, and one to a member of a family with one to the family.
        """
        nodes = self.response.nodes
        if not any(assay.features.are_antibodies for assay in self.response.data.assays):
            return nodes.genes
        genes = [frozenset(cell.split()) for cell in nodes.about["genes"]]
        families = sorted((group for group in genes if len(group) <= _LARGEST_FAMILY), key=len)[
            ::-1
        ]
        family = [next((group for group in families if own <= group), own) for own in genes]
        stems = [_protein_in(label).casefold() for label in nodes.about["label"]]
        keys, count = pd.factorize(pd.Series([*family, *stems]))[0], 2 * len(nodes)
        alike = square(count, keys[: len(nodes)], keys[len(nodes) :], np.ones(len(nodes)))
        return np.asarray(csgraph.connected_components(alike)[1][keys[: len(nodes)]], np.intp)

    def completed(self, linked: Ints) -> Ints:
        """Add to the nodes that links join the heads of their cards, and their largest changes."""
        wanted = np.isin(self.card, self.card[linked]) & (self._is_head | self._is_listed)
        return np.union1d(linked, np.flatnonzero(wanted))

    def drawn(self, view: View, nodes: Ints) -> View:
        """Stack up a view of these `completed` nodes, and let its edges leave the heads.

        An arrowhead then tells what the protein does: the opposite of what an inhibiting site does.
        """
        source, is_off = view.pairs[:, 0], self._effects[nodes] == "inhibits"
        sign = np.where(is_off[source], -1, 1) * view.edges["sign"].to_numpy()
        listed = self._is_listed[nodes] | np.isin(np.arange(len(nodes)), source[sign != 0])
        table = self._with_heads(view.nodes.assign(listed=listed), nodes)
        is_head = table["card_row"] == 0
        head = pd.Series(table.index[is_head], table["card"][is_head])[table["card"]].to_numpy()
        is_hexagon = (table["role"] == "perturbation") & is_head
        widths = widths_for(table["card_text"]) * np.where(is_head, _BOLD, _BRACKETED)
        widths = np.maximum(widths, _NARROWEST)
        table = table.assign(
            card=table["name"].to_numpy()[head],
            role=table["role"].where(is_hexagon, np.where(is_head, "head", "row")),
            width=table["width"].where(is_hexagon, widths.round()).groupby(head).transform("max"),
        )
        edges = view.edges.assign(head=heads(sign, np.ones(len(sign), dtype=bool)))
        pairs = np.column_stack([head[source], view.pairs[:, 1]])
        return replace(view, nodes=table, edges=edges, pairs=pairs)

    def _with_heads(self, table: pd.DataFrame, nodes: Ints) -> pd.DataFrame:
        """Add `card`, `card_row` and `card_text` to a view's table of `nodes`.

        A protein with no activity or amount gets a further row: a head without a value.
        """
        about, card, is_head = self.response.nodes.about, self.card[nodes], self._is_head[nodes]
        labels, kinds, genes = about[["label", "kind", "genes"]].to_numpy()[nodes].T
        stems = np.array(list(map(_protein_in, labels)), dtype=object)
        breadth = np.where(kinds == PERTURBATION, 0, [len(cell.split()) for cell in genes])
        # A card is named after its head, or else after the row that has the most genes.
        by_precedence = np.lexsort((-breadth, ~is_head, card))
        title_row = by_precedence[np.searchsorted(card[by_precedence], card)]
        is_same_protein = (genes == genes[title_row]) & (kinds != PERTURBATION)
        titles = np.where(is_same_protein, stems, stems[title_row])
        site = np.array([next((one.position for one in sites_in(label)), 0) for label in labels])
        order = np.lexsort((site, self._place[nodes], ~is_head))
        table = table.assign(
            card=card,
            card_row=cumcount(card[order])[np.argsort(order)] + ~is_head[title_row],
            card_text=list(map(_text, labels, kinds, titles, is_head, self._effects[nodes])),
        )
        own = np.unique(title_row[~is_head[title_row]])
        bare = pd.DataFrame({"name": genes[own] + " (protein)", "genes": genes[own]})
        bare = node_columns(bare, stems[own], None).assign(card=card[own], card_row=0, edge_count=0)
        bare[list(table.select_dtypes(bool).columns)] = False
        bare = bare.assign(card_text=bare["label"], on_demand=bool(table["on_demand"].any()))
        return pd.concat([table, bare], ignore_index=True) if len(own) else table

    @cached_property
    def _place(self) -> Ints:
        """The place of each node's kind in `_ORDER`."""
        return np.array(list(map(_ORDER.index, self.response.nodes.about["kind"])))

    @cached_property
    def _effects(self) -> np.ndarray:
        return text(self.response.nodes.about["effect"])

    @cached_property
    def _is_head(self) -> Bools:
        """Mark each card's first activity or amount, or else its one node if that is no site."""
        is_alone = np.bincount(self.card)[self.card] == 1
        can_head = (self._place < 3) | (is_alone & ~self.response.nodes.are("site"))
        order = np.argsort(self._place, kind="stable")
        return is_first(can_head[order], self.card[order])[np.argsort(order)]

    @cached_property
    def _is_listed(self) -> Bools:
        """Mark what changed in any condition: amounts, activities, and each card's top sites."""
        nodes = self.response.nodes
        size = np.where(nodes.moves != 0, np.abs(np.nan_to_num(nodes.shrunken)), 0).max(axis=0)
        order = np.argsort(-size, kind="stable")
        is_repeat = nodes.about["label"].iloc[order].duplicated().to_numpy()[np.argsort(order)]
        order = np.lexsort((-size, is_repeat | ~nodes.are("site")))
        is_large = cumcount(self.card[order])[np.argsort(order)] < _MOST_LISTED
        return np.asarray((size > 0) & ((is_large & ~is_repeat) | ~nodes.are("site")))


def _protein_in(label: str) -> str:
    """Return the part of a node's label that names its protein.

    >>> list(map(_protein_in, ["Trp53 S18 (S15)", "AKT (inhibited)", "MYC RNA", "p38 MAPK pT180"]))
    ['Trp53', 'AKT', 'MYC', 'p38 MAPK']
    """
    return without_modification(label.partition(" (")[0].removesuffix(" RNA"))


def _text(label: str, kind: str, title: str, is_head: bool, effect: str) -> str:
    """Return the text of one row of a card.

    Parameters
    ----------
    label, kind, effect
        The node's entries in `Nodes.about`.
    title
        The card's protein, which a row does not repeat.
    is_head
        Whether the node is the card's top row.

    Examples
    --------
    >>> _text("AKT pS473", "site", "AKT", False, "activates"), _text("AKT", "rna", "AKT", False, "")
    ('pS473 (+)', 'RNA')
    """
    if is_head:
        return f"{shortened(label)} activity" if kind in (KINASE, FACTOR) else shortened(label)
    if kind == PERTURBATION and label.startswith(f"{title} ("):
        return label.removeprefix(f"{title} ").strip("()")
    own = _WORDS.get(kind, label) if label == title else label.removeprefix(f"{title} ")
    if len(own) > _LONGEST_ROW:  # the network's numbers, in brackets, go first
        own = re.sub(r" \([^()]*\d\)", "", own)
    return shortened(own, _LONGEST_ROW) + EFFECT_MARKS.get(effect, "")
