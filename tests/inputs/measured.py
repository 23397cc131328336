"""Read invented tables, with and without a network."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cyplugin.inputs.assays.assay import read_assay
from cyplugin.inputs.genes.id_map import IdMap
from cyplugin.inputs.genes.identifiers import kind_of
from cyplugin.inputs.genes.matching import Matcher
from cyplugin.inputs.tables.readers import read_id_map, read_values
from cyplugin.inputs.tables.table import keys_of
from cyplugin.model import vocabulary
from cyplugin.model.cells import text
from cyplugin.model.network import Network
from tests.samples import write


def measure(table, genes=None, **reading):
    """Read a table by the column that names `genes` or, with none, that its headers suggest."""
    if isinstance(table, str):
        table = write("study_1.txt", table)
    (table,) = read_values(table, reading.get("sheet"))
    id_map = IdMap(read_id_map(reading["id_map"])) if "id_map" in reading else None
    if genes:
        known = Network.of_nodes("known", pd.DataFrame({"name": genes}))
        match = Matcher(known, id_map).match(table)
        return read_assay(match, Matcher(known, id_map), reading)
    keys = keys_of(table)
    keys.sort(key=lambda name: kind_of(text(table.cells[name])) != "names")
    key = reading.get("key") or vocabulary.first("symbol_column", keys) or keys[0]
    matcher = Matcher(Network.of_nodes("none", pd.DataFrame({"name": ["-"]})), id_map)
    return read_assay(
        replace(matcher.link("", np.array(["-"], object)), table=table, key=key), matcher, reading
    )


def site_names(features):
    """Give each feature's sites as text, gene by gene."""
    return [tuple(tuple(map(str, own)) for own in sites) for sites in features.sites]


def changes(table, **reading):
    """Give each condition's values by the rows' labels."""
    found = measure(table, **reading)
    frame = pd.DataFrame(found.change.T, found.features.labels, found.facts.conditions)
    return {name: column.dropna().round(3).to_dict() for name, column in frame.items()}


def experiment(columns, rows=400, seed=0):
    """Log2 intensities. In samples called drug, the first 20 genes are up fourfold."""
    rng = np.random.default_rng(seed)
    table = rng.normal(22, 2, (rows, 1)) + rng.normal(0, 0.2, (rows, len(columns)))
    table[:20, ["drug" in name for name in columns]] += 2
    return pd.DataFrame(table, pd.Index([f"G{k}" for k in range(rows)], name="gene"), columns)


def ring(count=400):
    """Each gene acts on the next, and on the one 50 further on."""
    source = np.tile(np.arange(count), 2)
    target = (source + np.repeat([1, 50], count)) % count
    names = np.char.add("G", np.column_stack([source, target]).astype(str))
    return pd.DataFrame(names, columns=["source", "target"])
