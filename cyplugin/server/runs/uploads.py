"""Add uploaded files and pasted text to a run, each in the role that its contents suggest."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import chain

import numpy as np

from cyplugin import example
from cyplugin.analyses.pathways import COLLECTION
from cyplugin.analyses.reduce import REDUCE
from cyplugin.base.errors import InputError
from cyplugin.base.options.methods import GENE_SETS
from cyplugin.base.options.networks import NETWORK
from cyplugin.base.options.tables import COLUMNS, ID_MAP, MEASURED, SAMPLES, VALUES
from cyplugin.inputs.assays.sample_sheet import read_sheet
from cyplugin.inputs.files import File, read_file, unpack
from cyplugin.inputs.networks.reading import JSON_SUFFIXES, XML_SUFFIXES, read_as_drawn
from cyplugin.inputs.tables import workbook
from cyplugin.inputs.tables.readers import first_grid, read_id_map, read_values
from cyplugin.model import vocabulary
from cyplugin.server.runs.store import Run, plain_name

_PASTED = "pasted genes.txt"

_HEAD = 200
_PROSE = re.compile(r"\b[a-z]+ [a-z]+\b")
_NUMBER = re.compile(r"[-+\u2212]?\d*\.?\d+(e[-+]?\d+)?", re.IGNORECASE)
_NETWORKS = ".sif", ".cys", ".gml", ".owl", ".sbml", ".kgml", *JSON_SUFFIXES, *XML_SUFFIXES
_BY_SUFFIX = {".gmt": GENE_SETS, ".zip": COLLECTION} | dict.fromkeys(_NETWORKS, NETWORK)


def add_files(run: Run, dropped: Mapping[str, bytes], role: str | None = None) -> None:
    """Copy files into a run. One that cannot be unpacked stops them all.

    `dropped` has each file's contents by its name. Without a `role`, a file keeps the one that it
    had under that name, or else gets the one that its contents suggest.
    """
    packed = {plain_name(name): content for name, content in dropped.items()}
    files = [unpack(name, content) for name, content in packed.items()]
    before = run.setup
    earlier = [read_file(run.inputs / name) for name in before.files_of(VALUES)]
    roles = {
        file.name: role or before.files.get(file.name) or role_of(file, [*earlier, *files])
        for file in files
    }
    with run.editing() as setup:
        (run.make() / run.inputs.name).mkdir(exist_ok=True)
        for name in sorted(packed, key=lambda name: roles[name] == SAMPLES.name):  # after tables
            (run.inputs / name).write_bytes(packed[name])
            setup.assign(name, roles[name])
        has_values = setup.files_of(VALUES) or COLUMNS.name in setup.choices
        if MEASURED.name in roles.values() and not has_values:
            setup.question = REDUCE.name  # which alone can work from names


def add_pasted(run: Run, text: str) -> None:
    """Take genes with their values, or names alone with any separator."""
    lines = [re.findall(r"[^\s,;]+", line) for line in text.strip().splitlines()]
    if not any(lines):
        raise InputError("Paste some gene names first.")
    lines = list(filter(None, lines))
    has_values = any(_NUMBER.fullmatch(word) for line in lines for word in line[1:])
    is_grid = len(lines) > 1 and len(set(map(len, lines))) == 1
    are_entrez_ids = all(map(str.isdecimal, chain(*lines))) and not is_grid
    spaced = [line.split() for line in text.splitlines() if line.strip()]
    content, role = text, VALUES.name
    if not has_values or are_entrez_ids:
        content, role = "\n".join(chain(*lines)), MEASURED.name
    elif max(map(len, spaced)) == 2 and not re.search(r"[,;]\s", text):
        # Mark each missing value, or its line could pass for a title.
        content = "".join(f"{gene}\t{value[0] if value else 'NA'}\n" for gene, *value in spaced)
    add_files(run, {_PASTED: content.encode()}, role)
    with run.editing() as setup:
        setup.pasted = text


def add_example(run: Run) -> None:
    """Set up the bundled pathway, with its invented values."""
    add_files(run, {path.name: path.read_bytes() for path in (example.PATHWAY, example.VALUES)})
    with run.editing() as setup:
        setup.question = REDUCE.name


def role_of(file: File, others: list[File]) -> str:
    """Guess the option that a file is for, or return "" if it looks like no input at all."""
    if file.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[file.suffix].name
    if _holds(lambda: _is_edge_table(file)):
        return NETWORK.name
    if any(describes(file, table) for table in others):
        return SAMPLES.name
    if _holds(lambda: read_values(file)):
        return VALUES.name
    if not _holds(lambda: _has_names(file)):
        return ""
    is_map = _holds(lambda: (read_id_map(file).cells != "").sum(axis=1).gt(1).sum() > 1)
    return ID_MAP.name if is_map else MEASURED.name


def _holds(test: Callable[[], object]) -> bool:
    """Run a test that reads a file. One that cannot be read in that way fails it."""
    try:
        return bool(test())
    except InputError:
        return False


def _has_names(file: File) -> bool:
    """Return True if a column holds names, as a gene list does and a letter does not."""
    grid = first_grid(file, separators="\t;,").head(_HEAD)
    grid = grid[~grid.iloc[:, 0].str.startswith("#")]
    body = grid.iloc[1:] if len(grid) > 1 else grid  # below a possible heading
    columns = ([cell for cell in body[column] if cell] for column in body)
    return any(
        2 * len(cells) > len(body) and sum(map(bool, map(_PROSE.search, cells))) <= len(cells) / 10
        for cells in columns
    )


def _is_edge_table(file: File) -> bool:
    """Return True for an edge list: many names are in both columns, unlike in an ID map."""
    if file.suffix not in workbook.SUFFIXES:  # a wide table takes long to refuse
        read_as_drawn(replace(file, content=b"\n".join(file.content.split(b"\n", _HEAD)[:_HEAD])))
    network = read_as_drawn(file)
    source, target = network.pairs[network.source != network.target].T
    in_both_columns = len(np.intersect1d(source, target))
    is_web = in_both_columns > 0.02 * min(len(set(source)), len(set(target)))
    is_known = network.stated.directed is not None
    is_full = len(source) > max(100, len(network.nodes) ** 2 / 2)  # as a square table of values is
    return not is_full and (is_known or (is_web and len(source) > len(network.source) / 2))


def describes(sheet: File, table: File) -> bool:
    """Return True if `sheet` is a sample sheet: it has a row for each column of `table`."""
    if len(sheet.content) >= len(table.content):
        return False
    try:
        found, _ = read_sheet(sheet, [list(one.cells.columns) for one in read_values(table)])
    except InputError:
        return False
    names_genes = any(vocabulary.is_a("symbol_column", column) for column in found.cells)
    return len(found.cells) > len(found.absent) / 10 and not names_genes
