"""Cytoscape's simple interaction format: a source, a type and one or more targets on each line."""

import re
from dataclasses import replace

import pandas as pd

from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.inputs.files import File, split_line
from cyplugin.inputs.networks.edge_table import (
    check_edge_count,
    from_grid,
    read_edge_table,
    to_network,
)
from cyplugin.inputs.networks.layouts import Layout
from cyplugin.model import vocabulary
from cyplugin.model.network import Network
from cyplugin.model.network.interactions import Choices
from cyplugin.model.sites import SITE_LIST

_SIF = Layout("SIF", source=["source"], target=["target"])
_NO_NAME = re.compile(r"-?\d*\.\d+|(?i:pmid|pubmed|https?):.*|.*;.*")
_WIDEST_TABLE = 40


def read_sif(file: File, choices: Choices) -> Network:
    """Read a SIF file. If it has a tab anywhere, names may hold spaces."""
    check_edge_count(file, file.line_ends)
    content = file.text()
    separator = "\t" if "\t" in content else None
    lines = content.split("\n")
    if len(content) > 2 * limits.MAX_EDGES:  # few lines can hold many targets
        check_edge_count(file, sum(len(_cells(line, separator)[2:]) for line in lines))
    rows = {
        number: cells
        for number, line in enumerate(lines, start=1)
        if (cells := _cells(line, separator)) and not line.startswith("#")
    }
    if all(len(cells) == 1 for cells in rows.values()):  # as when a spreadsheet saved it as CSV
        return read_edge_table(file, choices)
    if choices.source_column or choices.target_column or _is_a_table(list(rows.values())):
        grid = pd.DataFrame(
            [split_line(lines[k - 1], separator) for k in rows], [*rows], dtype=object
        )
        return from_grid(file, grid.fillna(""), choices)
    edges: list[tuple[str, str, str]] = []
    for number, cells in rows.items():
        if len(cells) == 2:
            raise InputError(
                f"Line {number} of {file.name} has two entries, but SIF needs a source, an "
                "interaction type and a target. If this is a plain edge list, name it .tsv."
            )
        if edges or not vocabulary.endpoints(cells):
            edges += [(cells[0], end, cells[1]) for end in cells[2:]] or [(cells[0], "", "")]
    table = pd.DataFrame(edges, columns=["source", "target", "interaction"], dtype=object)
    return replace(to_network(table, _SIF, file.stem), origin=file.origin, read_as=())


def _is_a_table(rows: list[list[str]]) -> bool:
    """Tell the edge tables that tools call .sif, in which not all later cells are targets."""
    rows = [cells for cells in rows if len(cells) > 2]
    if not rows or max(map(len, rows)) > _WIDEST_TABLE:
        return False
    if header := vocabulary.endpoints(rows[0]):
        return header[0][:2] != (0, 2) or len(rows[0]) > 3
    sources, types, targets = ({cells[place] for cells in rows} for place in range(3))
    unknown = {word for word in types & sources if vocabulary.interaction(word).directed is None}
    if 10 * len(unknown) > len(types) or all(map(_NO_NAME.fullmatch, targets)):
        return True  # the targets are where the types should be
    later = {cell for cells in rows for cell in cells[3:]}
    if not later or len(later & (sources | targets)) > 0.01 * len(later):
        return False
    is_regular = len(rows) > 3 and len(set(map(len, rows))) == 1
    are_sites = all(SITE_LIST.fullmatch(cells[-1]) for cells in rows if len(cells) > 3)
    return is_regular or are_sites or any(map(_NO_NAME.fullmatch, later))


def _cells(line: str, separator: str | None) -> list[str]:
    return list(filter(None, split_line(line, separator)))
