"""What became of every row of a table: `matches.tsv`."""

import numpy as np
import pandas as pd

from cyplugin.values.collapse import Collapsed
from cyplugin.values.identifiers import DATE
from cyplugin.values.matching import Match
from engine.base import Bools


def outcomes(
    match: Match, collapsed: Collapsed, has_value: Bools, names: "pd.Index[str]", in_result: Bools
) -> pd.DataFrame:
    """List each row once for each node that it matched, or once if it matched none."""
    node, used = match.node_of[match.slots], collapsed.used
    reasons = {
        "no value": ~has_value[match.rows],
        "another row was chosen": ~used,
        "node not measured": ~in_result[node],
        "member of a family": match.slots != node,
        "averaged": np.bincount(node[used], minlength=len(names))[node] > 1,
    }
    linked = np.select(list(reasons.values()), list(reasons), "used")
    lost = np.flatnonzero(~match.matched)
    why = [
        "no identifier" if not name else "turned into a date" if DATE.fullmatch(name) else "no node"
        for name in match.identifiers[lost]
    ]
    rows = np.concatenate([match.rows, lost])
    table = pd.DataFrame(
        {
            "row": match.table.cells.index[rows],
            "identifier": match.identifiers[rows],
            "node": np.concatenate([names.to_numpy()[node], np.full(len(lost), "", dtype=object)]),
            "outcome": np.concatenate([linked.astype(object), np.array(why, dtype=object)]),
        }
    )
    table = pd.concat([table.iloc[np.argsort(rows, kind="stable")], match.table.rejected])
    return table.reset_index(drop=True)
