"""What each row of a table measures: its genes, its antibody or sites, and their effect."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from cyplugin.inputs.genes.id_map import IdMap
from cyplugin.inputs.genes.identifiers import genes_in, identifiers_in
from cyplugin.inputs.tables.site_columns import site_cells, site_effects
from cyplugin.inputs.tables.table import Table
from cyplugin.model import vocabulary
from cyplugin.model.cells import are_words, text
from cyplugin.model.experiment import Features
from cyplugin.model.sites import modification_in, sites_by_gene
from cyplugin.model.vocabulary.tables import named
from engine.base import Bools

_FEW = 0.02
"""In a smaller share of the rows, what looks like a site is a gene such as the mouse's H2-T23."""


def describe(table: Table, key: str, id_map: IdMap | None) -> tuple[Features, list[str]]:
    """Describe the rows, and name the columns that their sites came from."""
    cells, names = table.cells, identifiers_in(table.cells[key])
    written, site_columns = site_cells(cells, key)
    labels, are_antibodies = _labels(table, key, names, written)
    if written is None:
        written = _sites_in_labels(labels, are_antibodies)
    genes = _genes(names, written != "")
    effects = site_effects(cells)
    if id_map:
        known = id_map.describe(labels if are_antibodies else names)
        genes[known.rows] = _objects(known.genes)
        are_antibodies |= known.are_antibodies
        if known.sites is not None and not site_columns:
            written[known.rows] = np.where(known.sites == "", written[known.rows], known.sites)
            effects[known.rows] = known.effects

    modified = written != ""
    sites = np.empty(len(names), dtype=object)
    sites.fill(())
    found = zip(written[modified], genes[modified], strict=True)
    parse = cache(lambda *a: tuple(tuple(map(str, its)) for its in sites_by_gene(*a)))  #
    sites[modified] = _objects([parse(cell, len(its)) for cell, its in found])
    kinds = np.array(["unknown", "site"], dtype=object)[modified.astype(int)]
    distinct = bool(are_antibodies or modified.any())
    symbols = _symbols(cells, key)
    features = Features(cells.index, names, symbols, labels, genes, sites, effects, kinds, distinct)
    return features, site_columns


def of_nodes(names: "pd.Index[str]") -> Features:
    """Describe a network's own nodes, each of which is one row."""
    table = Table("", pd.DataFrame({"name": names}, dtype=object))
    return replace(describe(table, "name", None)[0], distinct=False)


def _genes(names: np.ndarray, modified: Bools) -> np.ndarray:
    genes = np.fromiter(zip(names.tolist()), dtype=object, count=len(names))
    several = modified | (names == "")
    odd = np.flatnonzero(~several & ~are_words(names))
    several[odd] = [not name.replace("-", "").isalnum() for name in names[odd]]
    codes, different = pd.factorize(names[several])
    split = [tuple(filter(None, map(str.strip, genes_in(name)))) for name in different]
    genes[several] = _objects(split)[codes]
    return genes


def _labels(
    table: Table, key: str, names: np.ndarray, sites: np.ndarray | None
) -> tuple[np.ndarray, bool]:
    """Tell the rows of a gene apart, and say whether they are antibodies."""
    headers = table.cells.columns
    antibodies = vocabulary.first("antibody_column", headers)
    for header in named(table.layout.label, headers):
        return text(table.cells[header]), True
    if sites is not None and antibodies is None:
        pairs = zip(names, sites, strict=True)
        labels = [
            site if name in site and modification_in(site) else f"{name} {site}"
            for name, site in pairs
        ]
        return _objects([label.strip() for label in labels]), False
    whole = names if antibodies in (None, key) else text(table.cells[antibodies])
    if "|" not in "".join(whole.tolist()):
        return whole, bool(antibodies)
    labels = [_antibody(label) if "|" in label else label for label in whole]
    return _objects(labels), bool(antibodies) or np.mean(whole != labels).item() > _FEW


def _antibody(label: str) -> str:
    """Take "Akt" from "AKT1 AKT2|Akt". "TP53|7157" and "sp|P04637|P53_HUMAN" name no antibody."""
    head, _, tail = label.partition("|")
    is_id = tail.isdigit() or tail.startswith("ENS") or head in ("sp", "tr")
    return label if is_id or not tail else tail.strip()


def _sites_in_labels(labels: np.ndarray, are_antibodies: bool) -> np.ndarray:
    could = ~are_words(labels)
    if "p" in "".join(labels.tolist()):
        could |= ["p" in label for label in labels]
    found = {
        row: site
        for row in np.flatnonzero(could).tolist()
        if (site := modification_in(labels[row]))
    }
    sites, are_rare = np.full(len(labels), "", dtype=object), len(found) <= _FEW * len(labels)
    for row, site in found.items():
        if are_antibodies or not are_rare:
            # "Phospho-Akt (Ser473)" names its site after the word that was found.
            sites[row] = labels[row][labels[row].rindex(site) :]
        elif site.startswith("p"):
            sites[row] = site
    return sites


def _symbols(cells: pd.DataFrame, key: str) -> np.ndarray:
    column = vocabulary.first("label_column", cells.columns)
    column = column or vocabulary.first("symbol_column", cells.columns)
    if column in (None, key):
        return np.full(len(cells), "", dtype=object)
    symbols = text(cells[column])
    return np.where(np.isin(symbols, ["NA", "-"]), "", symbols)


def _objects(items: Sequence[object]) -> np.ndarray:
    return np.fromiter(items, dtype=object, count=len(items))
