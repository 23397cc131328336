"""`measurements.tsv`: the change in every row of the user's tables, in the network or not."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.model.experiment import Assay, Features, on_or_off
from cyplugin.model.matches import MatchedAssay, MatchedExperiment
from cyplugin.model.network import Network

BETWEEN_NODES = " | "
_MOST_NAMED = 3


def measurement_table(
    data: MatchedExperiment,
    about: Sequence[pd.DataFrame] = (),
    drawn_in: Sequence[MatchedExperiment] | None = None,
) -> pd.DataFrame | None:
    """List each feature that has a value. A cohort has no changes, and so no such table.

    Parameters
    ----------
    data
        The experiment, matched to a network.
    about
        For each assay, cells that replace the usual `name`, `label` and `nodes`. Their index is
        the position of the feature.
    drawn_in
        The same experiment matched to each of several drawings, whose nodes are to be named.
    """
    if data.facts.cohort:
        return None
    tables, is_study = [], len(data.assays) > 1
    for k, (matched, label) in enumerate(zip(data.assays, data.experiment.labels, strict=True)):
        table = _description(matched, data.network)
        table["nodes"] = _nodes([data] if drawn_in is None else drawn_in, k, len(table))
        if is_study:
            table.loc[table["kind"] == "rna", "label"] += " RNA"
            table.insert(3, "assay", label)
        if about:
            table.update(about[k])
        tables.append(table.join(_changes(matched.assay))[matched.assay.has_value])
    return pd.concat(tables, ignore_index=True)


def _nodes(matches: Sequence[MatchedExperiment], assay: int, count: int) -> np.ndarray:
    """Name the nodes that each of an assay's `count` features has in any of the `matches`."""
    found: dict[int, dict[str, None]] = {}
    for data in matches:
        links = data.assays[assay]
        names = data.network.names.to_numpy()[links.node].tolist()
        for feature, name in zip(links.feature.tolist(), names, strict=True):
            found.setdefault(feature, {})[name] = None
    cells = np.full(count, "", dtype=object)
    cells[list(found)] = list(map(BETWEEN_NODES.join, found.values()))
    return cells


def feature_labels(
    features: Features, genes: Sequence[Sequence[str]], antibodies: bool
) -> list[str]:
    """Label an antibody by its name, and any other feature by its `genes` and sites."""
    if antibodies:
        return [label.replace("_", " ") for label in features.labels]
    ends = (
        "/".join(map(str, sites[0])) if sites else modification
        for sites, modification in zip(features.sites, features.modifications, strict=True)
    )
    labels = [
        f"{_group_label(group)} {end}".strip() for group, end in zip(genes, ends, strict=True)
    ]
    if not features.modifications.any():
        return labels
    # One site on peptides with one and with two phosphates is two features, such as "S235_M2".
    forms = pd.Series(features.modifications).groupby(labels).transform("nunique").to_numpy()
    for k in np.flatnonzero((forms > 1) & (features.modifications != "")).tolist():
        labels[k] = f"{_group_label(genes[k])} {features.modifications[k].replace('_', ' ')}"
    return labels


def _group_label(genes: Sequence[str]) -> str:
    """Name a protein group so that it fits in a box.

    >>> _group_label(["AKT1", "AKT2", "AKT3"]), _group_label(["H2BC4", "H2BC5", "H2BC9", "H2BC12"])
    ('AKT1/AKT2/AKT3', 'H2BC4/H2BC5/...')
    """
    return "/".join(genes if len(genes) <= _MOST_NAMED else [*genes[: _MOST_NAMED - 1], "..."])


def _description(matched: MatchedAssay, network: Network) -> pd.DataFrame:
    """Name the features. One that has a node's ID is called as that node is drawn."""
    features, symbols = matched.features, matched.symbols.astype(object)
    by_id = features.identifiers[matched.feature] == network.names.to_numpy()[matched.node]
    by_id &= (network.labels != network.names)[matched.node]
    symbols[matched.feature[by_id]] = network.labels[matched.node[by_id]]
    pairs = zip(symbols.tolist(), features.genes.tolist(), strict=True)
    genes = [(symbol,) if symbol else own for symbol, own in pairs]
    labels = np.array(feature_labels(features, genes, features.are_antibodies), dtype=object)
    labels = np.where(labels == "", features.labels, labels) + on_or_off(matched.assay.change)
    columns = {"name": features.labels, "genes": list(map(" ".join, genes)), "kind": features.kinds}
    return pd.DataFrame(columns | {"label": labels})


def _changes(assay: Assay) -> pd.DataFrame:
    """Make the columns of log2 ratios, of p-values and of what changed, as `nodes.tsv` has them."""
    columns: dict[str, Any] = {}
    for k, condition in enumerate(assay.conditions):
        columns[condition.column("value")] = assay.change[k]
        if assay.p is not None and (assay.tested[k] or assay.has_raw_p[k]):
            columns[condition.column("fdr" if assay.tested[k] else "p")] = assay.p[k]
        columns[condition.column("changed")] = pd.array(assay.changed[k], dtype="boolean")
    return pd.DataFrame(columns)
