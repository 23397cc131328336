"""Networks as tables with a row for each edge: a delimited file or a DataFrame."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.base.wording import counted, listing
from cyplugin.inputs.files import File
from cyplugin.inputs.networks.conventions import as_laid_out
from cyplugin.inputs.networks.layouts import Layout, column_of, rows_matching
from cyplugin.inputs.networks.mitab import from_mitab
from cyplugin.inputs.networks.table_columns import layout_of_grid, layout_of_table
from cyplugin.inputs.tables import workbook
from cyplugin.inputs.tables.delimited import read_grid
from cyplugin.model.cells import factorised, text, words_of
from cyplugin.model.network import Network
from cyplugin.model.network.interactions import Choices
from engine.base import Ints

_OF_NODES = {
    "type": ["source_type", "target_type"],
    "members": ["source_members", "target_members"],
    "accession": ["source_id", "target_id"],
}
"""The columns of any edge table that describe its nodes."""

_NO_NAME = ("NA", "NaN", "nan", "N/A", "#N/A", "-", "None", "NULL")
_LIST = re.compile(r"\w[\w.-]+([,;|] ?\w[\w.-]+){2,}")


def read_edge_table(file: File, choices: Choices) -> Network:
    """Read an edge list or an adjacency matrix, with or without a header."""
    if file.suffix in workbook.SUFFIXES:
        grids = list(workbook.read_sheets(file).values())
    else:
        check_edge_count(file, file.line_ends - 1)
        grids = [read_grid(file)]
        _check_quotes(file, grids[0])
    if len(grids) > 1:
        raise InputError(f"{file.name} has several sheets. Save the one with the edges by itself.")
    return from_grid(file, grids[0], choices)


def from_grid(file: File, grid: pd.DataFrame, choices: Choices) -> Network:
    """Read the cells of a file."""
    table, layout = layout_of_grid(grid, file.name, choices)
    return replace(
        to_network(table, layout, _name(file, table)), origin=file.origin, choices=choices
    )


def from_edge_frame(table: pd.DataFrame, choices: Choices) -> Network:
    """Read a DataFrame as its file would be read."""
    if table.index.names != [None] or table.index.dtype.kind not in "iu":
        table = table.reset_index(allow_duplicates=True)
    table, layout = layout_of_table(table, "the table", choices)
    return replace(to_network(table, layout, "network"), choices=choices)


def check_edge_count(file: File, count: int) -> None:
    """Refuse too many edges before parsing them, which takes gigabytes."""
    if count > limits.MAX_EDGES:
        raise InputError(
            f"{file.name} holds more than the limit of {limits.MAX_EDGES:,} edges. Keep only "
            "the edges that you trust most."
        )


def to_network(table: pd.DataFrame, layout: Layout, name: str) -> Network:
    """Make the network of a table whose layout is known."""
    table, done = _edge_rows(READERS[layout.reader](table) if layout.reader else table, layout)
    sides = [column_of(table, *words) for words in (layout.source, layout.target)]
    ends, names = _ends(table, sides)
    rest = table.drop(columns=[columns[0] for columns in sides])
    has_source, has_target = (names != "")[ends.T]
    _check_lone_ends(rest[has_source != has_target], name)
    _check_targets(names[ends[:50, 1]], name)
    rows = np.flatnonzero(has_source & has_target)
    if layout.both_ways:
        a, b = ends.T[:, rows]
        once = ~pd.Index(np.minimum(a, b) * len(names) + np.maximum(a, b)).duplicated()
        rows, done = rows[once], done + _left_out(~once, "that repeat a pair")
    if len(rows) < len(ends):
        rest, ends = rest.iloc[rows], ends[rows]

    # A lone name is a node without edges, and a lone remark no part of the table.
    is_node = np.bincount(ends.ravel(), minlength=len(names)) > 0
    if not is_node.all():
        is_node[~is_node] = [" " not in word and word[:1].isalnum() for word in names[~is_node]]
        ends = (np.cumsum(is_node) - 1)[ends]
    nodes = pd.DataFrame({"name": names[is_node]})
    for column, pair in (_OF_NODES | dict(layout.nodes)).items():
        if len(found := column_of(rest, *pair)) == 2:
            nodes[column], rest = _per_node(rest[found], ends, len(nodes)), rest.drop(columns=found)
    edges, notes = rest.reset_index(drop=True), _case_notes(names[is_node])
    network = Network(name, nodes, edges, ends[:, 0], ends[:, 1], notes=notes, read_as=(*done,))
    return as_laid_out(network, layout)


def _edge_rows(table: pd.DataFrame, layout: Layout) -> tuple[pd.DataFrame, list[str]]:
    """Leave out the rows that are no edges, and those of other species. Say which."""
    done = []
    if layout.skip and (skipped := rows_matching(table, layout.skip)).any():
        table, done = table[~skipped], _left_out(skipped, layout.skipped)
    if len(table) and (columns := [words_of(table, c) for c in column_of(table, *layout.species)]):
        species = np.array([np.char.lower(cells.astype(str))[codes] for codes, cells in columns])
        usual = pd.Series(species[-1]).mode()[0]
        other = (species != usual).any(axis=0)
        table, done = table[~other], done + _left_out(other, f"of other species than {usual}")
    return table, done


def _left_out(rows: np.ndarray, which: str) -> list[str]:
    return [f"{counted(int(rows.sum()), 'row')} {which} left out"] if rows.any() else []


def _ends(table: pd.DataFrame, sides: list[list[str]]) -> tuple[Ints, np.ndarray]:
    """Give the names numbers. Where an end's first column is empty, the next one names it."""
    both = table[[columns[0] for columns in sides]].to_numpy()
    ends, names = _numbered(both)
    for depth in range(1, min(map(len, sides))):
        if (unnamed := (names == "") | (names == "-")).any():
            both = np.where(unnamed[ends], table[[columns[depth] for columns in sides]], both)
            ends, names = _numbered(both)
    return ends, names


def _numbered(both: np.ndarray) -> tuple[Ints, np.ndarray]:
    cell_of_end, words = factorised(both.ravel())
    for place in np.flatnonzero(pd.Index(words, dtype=object).isin(_NO_NAME)):
        # One NA is a gene. Several are the mark for a missing name.
        if np.count_nonzero(cell_of_end == place) > 1 and len(both) > 8:
            words[place] = ""
    name_of_cell, names = pd.factorize(words)
    return name_of_cell[cell_of_end].reshape(-1, 2), names


def _check_lone_ends(rest: pd.DataFrame, name: str) -> None:
    for row, others in rest.iterrows():
        if any(text(others)):
            raise InputError(f"In {name}, the edge in row {row} has only one end.")


def _check_targets(targets: np.ndarray, name: str) -> None:
    lists = list(filter(_LIST.fullmatch, targets))
    if 2 * len(lists) > len(targets):
        raise InputError(
            f"In {name}, a cell lists several targets, such as {listing(lists[:1])}. Give each "
            "edge a row of its own."
        )


def _check_quotes(file: File, grid: pd.DataFrame) -> None:
    """Refuse a stray quotation mark that has swallowed the rows up to the next one."""
    if b'"' not in file.content or grid.index[-1] >= file.line_ends:
        return
    for row, cells in zip(grid.index, grid.to_numpy().tolist(), strict=True):
        if any("\n" in cell and "\t" in cell for cell in cells):
            raise InputError(f"In {file.name}, a quotation mark in line {row} is not closed.")


def _per_node(pair: pd.DataFrame, ends: Ints, count: int) -> np.ndarray:
    """Give each node its cell in the first row that has it."""
    place = np.full(count, -1)
    place[ends.ravel()[::-1]] = np.arange(ends.size)[::-1]
    cells = text(pd.Series(pair.to_numpy()[place // 2, place % 2]).infer_objects())
    return np.where((place < 0) | (cells == "-"), "", cells)


def _name(file: File, table: pd.DataFrame) -> str:
    """Call a network after its file, but `augment`'s `edges.tsv` as `augment` called it."""
    is_widened = file.stem == "edges" and {"transcriptional", "origin"} <= set(table.columns)
    return f"{table['origin'].iloc[0]}, widened" if is_widened and len(table) else file.stem


def _case_notes(names: np.ndarray) -> tuple[str, ...]:
    """Point out likely slips of the shift key. They are not mended: in flies, Dl is not dl."""
    folded = pd.Series(list(map(str.casefold, names)), dtype=object)
    alike = sorted(names[folded.duplicated(keep=False)], key=str.casefold)
    note = f"Names that differ only in letter case are different nodes: {listing(alike)}"
    return (note,) if alike else ()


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
