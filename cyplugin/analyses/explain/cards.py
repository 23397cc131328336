"""A protein as one card of the response map: its activity or amount on top, its sites beneath."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csgraph

from cyplugin.analyses.explain.nodes import FACTOR, KINASE, PERTURBATION
from cyplugin.analyses.explain.response import Response
from cyplugin.model.sites import sites_in, without_modification
from cyplugin.views.columns import EFFECT_MARKS, heads, node_columns, shortened, widths_for
from cyplugin.views.view import View
from engine.base import Ints
from engine.graph import is_first, occurrence, square

_ORDER = pd.Index([KINASE, FACTOR, "protein", PERTURBATION, "rna", "site"])
"""The kinds of node, from the top of a card down. The first three can head other rows."""
_WORDS = {KINASE: "activity", FACTOR: "activity", "protein": "amount", "rna": "RNA"}
_MOST_LISTED = 3
"""A card lists this many of its largest changes, beside the rows that links begin or end on."""
_LARGEST_FAMILY = 3
_LONGEST_ROW = 17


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
        families = sorted((its for its in genes if len(its) <= _LARGEST_FAMILY), key=len)[::-1]
        family = [next((its for its in families if own <= its), own) for own in genes]
        stems = [without_modification(label).casefold() for label in nodes.about["label"]]
        keys, count = pd.factorize(pd.Series([*family, *stems]))[0], 2 * len(nodes)
        alike = square(count, *keys.reshape(2, -1), np.ones(len(nodes)))
        return np.asarray(csgraph.connected_components(alike)[1][keys[: len(nodes)]], np.intp)

    def completed(self, linked: Ints) -> Ints:
        """Add to the nodes that links join the heads of their cards, and their largest changes."""
        wanted = np.isin(self.card, self.card[linked]) & (self._is_head | self._is_listed)
        return np.union1d(linked, np.flatnonzero(wanted))

    def drawn(self, view: View, nodes: Ints) -> View:
        """Stack up a view of these `completed` nodes, and let its edges leave the heads.

        A protein with no activity or amount gets a head without a value. An arrowhead then tells
        what the protein does, which is the opposite of what an inhibiting site does.
        """
        about, source = self.response.nodes.about.iloc[nodes], view.pairs[:, 0]
        table = view.nodes.assign(card=self.card[nodes], is_head=self._is_head[nodes])
        stems = np.array(list(map(without_modification, about["label"])), dtype=object)
        stems[(about["kind"] == PERTURBATION).to_numpy()] = ""
        breadth = about["genes"].str.count(" ").to_numpy()
        leaders = table.iloc[np.lexsort((-breadth, stems == "", ~table["is_head"]))]
        leaders = leaders.drop_duplicates("card")  # each names its card
        titles = pd.Series(stems[leaders.index], leaders["card"])
        bare = leaders[~leaders["is_head"]]
        bare = bare[["card", "genes"]].assign(name=bare["genes"] + " (protein)", kind="protein")
        bare = node_columns(bare, titles[bare["card"]], None)

        effects = about["effect"].fillna("") if "effect" in about else [""] * len(about)
        is_namesake = table["genes"].eq(table["card"].map(leaders.set_index("card")["genes"]))
        implied = np.where(is_namesake & (stems != ""), stems, titles[table["card"]])
        parts = about["label"], about["kind"], implied, table["is_head"], effects
        table["card_text"] = list(map(_text, *parts))
        sign = view.edges["sign"].to_numpy() * np.where(np.equal(effects, "inhibits"), -1, 1)[source]
        table["listed"] = self._is_listed[nodes] | np.isin(table.index, source[sign != 0])
        first_site = [next((site.position for site in sites_in(k)), 0) for k in about["label"]]
        order = np.lexsort((first_site, _ORDER.get_indexer(about["kind"]), ~table["is_head"]))
        table["card_row"] = 1 + occurrence(self.card[nodes][order])[np.argsort(order)]

        blanks = {name: False for name, cells in table.items() if cells.dtype == bool}
        blanks |= {"on_demand": True, "is_head": True, "edge_count": 0, "card_row": 0}
        table = pd.concat([table, bare.assign(**blanks, card_text=bare["label"])], ignore_index=True)
        is_head, by_card = table.pop("is_head"), table.groupby("card")
        head = pd.Series(table.index[is_head], table["card"][is_head])[table["card"]].to_numpy()
        is_plain = (table["role"] != "perturbation") | (by_card["name"].transform("size") > 1)
        table["role"] = table["role"].mask(is_plain, np.where(is_head, "head", "row"))
        widths = widths_for(table["card_text"]) * np.where(is_head, 1.06, 1) + 16 * ~is_plain
        table["width"] = widths.round().groupby(head).transform("max")
        return replace(
            view,
            nodes=table.assign(card=table["name"].to_numpy()[head], card_row=table["card_row"] * ~is_head),
            edges=view.edges.assign(head=heads(sign, np.ones(len(sign), dtype=bool))),
            pairs=np.column_stack([head[source], view.pairs[:, 1]]),
        )

    @cached_property
    def _is_head(self) -> np.ndarray:
        """Mark each card's first activity or amount, or else its one node if that is no site."""
        place = _ORDER.get_indexer(self.response.nodes.about["kind"])
        is_alone = np.bincount(self.card)[self.card] == 1
        can_head = (place < 3) | (is_alone & ~self.response.nodes.are("site"))
        order = np.argsort(place, kind="stable")
        return is_first(can_head[order], self.card[order])[np.argsort(order)]

    @cached_property
    def _is_listed(self) -> np.ndarray:
        nodes = self.response.nodes
        size = np.where(nodes.moves != 0, np.abs(np.nan_to_num(nodes.shrunken)), 0).max(axis=0)
        order = np.argsort(-size, kind="stable")
        is_repeat = nodes.about["label"].iloc[order].duplicated().to_numpy()[np.argsort(order)]
        order = np.lexsort((-size, is_repeat | ~nodes.are("site")))
        is_large = occurrence(self.card[order])[np.argsort(order)] < _MOST_LISTED
        return np.asarray((size > 0) & ((is_large & ~is_repeat) | ~nodes.are("site")))


def _text(label: str, kind: str, title: str, is_head: bool, effect: str) -> str:
    """Word a node on the card that has this `title`, which a row does not repeat.

    >>> _text("AKT pS473", "site", "AKT", False, "activates"), _text("AKT", "rna", "AKT", False, "")
    ('pS473 (+)', 'RNA')
    """
    if is_head:
        return shortened(label) + " activity" * (kind in (KINASE, FACTOR))
    if kind == PERTURBATION:
        return label.removeprefix(f"{title} ")
    own = _WORDS.get(kind, label) if label == title else label.removeprefix(f"{title} ")
    return shortened(own, _LONGEST_ROW) + EFFECT_MARKS.get(effect, "")
