"""Layouts whose ends or rows must be taken apart before they are a plain edge table."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from cyplugin.inputs.networks.layouts import column_of
from cyplugin.inputs.networks.mitab import from_mitab
from cyplugin.model.cells import text


def _from_cytoscape(table: pd.DataFrame) -> pd.DataFrame:
    """Take the ends out of names such as "EGFR (pp) SRC"."""

    def ends(name: str, kind: str) -> list[str]:
        # A node's own name can have brackets, and the type can have been changed since.
        found = name.split(f" ({kind}) ", 1)
        if len(found) < 2:
            found = re.split(r" \([^()]*\) ", name, maxsplit=1)
        return [*found, ""][:2]

    if len(column_of(table, "source", "target")) == 2:
        return table
    names, types = (text(table[column]) for column in column_of(table, "name", "interaction"))
    source, target = np.array(list(map(ends, names, types)), dtype=object).reshape(-1, 2).T
    return table.assign(source=source, target=target)


def _from_pathway_commons(table: pd.DataFrame) -> pd.DataFrame:
    """Cut off the section on nodes, and keep its types."""
    first, middle, last = column_of(table, "participant_a", "interaction_type", "participant_b")
    is_node = np.cumsum(text(table[first]) == "PARTICIPANT") > 0
    if not is_node.any():
        return table
    kinds = table[middle][is_node].str.replace("Reference", "")
    types = dict(zip(table[first][is_node], kinds, strict=True))
    edges = table[~is_node]
    return edges.assign(source_type=edges[first].map(types), target_type=edges[last].map(types))


READERS: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
    "cytoscape": _from_cytoscape,
    "mitab": from_mitab,
    "pathway_commons": _from_pathway_commons,
}
