"""Add uploaded files and pasted text to a run, each in the role that its contents suggest."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from cyplugin import example
from cyplugin.analyses.pathways import COLLECTION
from cyplugin.analyses.reduce import REDUCE
from cyplugin.base.errors import InputError
from cyplugin.base.options.methods import GENE_SETS
from cyplugin.base.options.networks import NETWORK
from cyplugin.base.options.tables import ID_MAP, MEASURED, SAMPLES, VALUES
from cyplugin.inputs.assays.sample_sheets import read_sheet
from cyplugin.inputs.files import File, read_file, unpack
from cyplugin.inputs.networks.reading import JSON_SUFFIXES, XML_SUFFIXES, read_as_drawn
from cyplugin.inputs.tables import workbook
from cyplugin.inputs.tables.readers import read_id_map, read_values
from cyplugin.model import vocabulary
from cyplugin.server.runs.store import Run, plain_name

_PASTED = "pasted genes.txt"

_HEAD = 200
_NETWORKS = ".sif", ".cys", ".gml", ".owl", ".sbml", ".kgml", *JSON_SUFFIXES, *XML_SUFFIXES
_BY_SUFFIX = {".gmt": GENE_SETS, ".zip": COLLECTION} | dict.fromkeys(_NETWORKS, NETWORK)


def add_files(run: Run, dropped: Mapping[str, bytes], role: str | None = None) -> None:
    """Copy files into a run. One that cannot be unpacked stops them all."""
    packed = {plain_name(name): content for name, content in dropped.items()}
    files = [unpack(name, content) for name, content in packed.items()]
    earlier = [read_file(run.inputs / name) for name in run.setup.files_of(VALUES)]
    roles = {file.name: role or role_of(file, [*earlier, *files]) for file in files}
    with run.editing() as setup:
        (run.make() / run.inputs.name).mkdir(exist_ok=True)
        for name, content in packed.items():
            (run.inputs / name).write_bytes(content)
            setup.assign(name, roles[name])
        if setup.files_of(MEASURED) and not setup.files_of(VALUES):
            setup.question = REDUCE.name  # which alone can work from names


def add_pasted(run: Run, text: str) -> None:
    """Take genes with their values, or names alone with any separator."""
    lines = [re.findall(r"[^\s,;]+", line) for line in text.strip().splitlines()]
    if not any(lines):
        raise InputError("Paste some gene names first.")
    if (
        len(lines) > 1
        and len(lines[-1]) > 1
        and _holds(lambda: read_values(unpack(_PASTED, text.encode())))
    ):
        add_files(run, {_PASTED: text.encode()}, VALUES.name)
    else:
        add_files(run, {_PASTED: "\n".join(chain(*lines)).encode()}, MEASURED.name)


def add_example(run: Run) -> None:
    """Set up the bundled pathway, with its invented values."""
    add_files(run, {path.name: path.read_bytes() for path in (example.PATHWAY, example.VALUES)})
    with run.editing() as setup:
        setup.question = REDUCE.name


def role_of(file: File, others: list[File]) -> str:
    """Tell what a file is for. The page shows the answer, and the user can change it."""
    if file.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[file.suffix].name
    if _holds(lambda: _is_edge_table(file)):
        return NETWORK.name
    if any(_holds(partial(_describes, file, table)) for table in others):
        return SAMPLES.name
    if _holds(lambda: read_values(file)):
        return VALUES.name
    is_map = _holds(lambda: len(read_id_map(file).cells) > 1)
    return ID_MAP.name if is_map else MEASURED.name


def _holds(test: Callable[[], object]) -> bool:
    try:
        return bool(test())
    except InputError:
        return False


def _is_edge_table(file: File) -> bool:
    """Tell edges from a table of genes, whose two columns of names pair off or are the same."""
    if file.suffix not in workbook.SUFFIXES:  # a wide table takes long to refuse
        read_as_drawn(replace(file, content=b"\n".join(file.content.split(b"\n", _HEAD)[:_HEAD])))
    network = read_as_drawn(file)
    source, target = network.pairs[network.source != network.target].T
    in_both_columns = len(np.intersect1d(source, target))
    is_web = in_both_columns > 0.02 * min(len(set(source)), len(set(target)))
    is_known = network.stated.directed is not None
    is_full = len(source) > max(100, len(network.nodes) ** 2 / 2)  # as a square table of values is
    return not is_full and (is_known or (is_web and len(source) > len(network.source) / 2))


def _describes(sheet: File, table: File) -> bool:
    """Tell whether a file has a row for each of another's columns."""
    if len(sheet.content) >= len(table.content):
        return False
    found, _ = read_sheet(sheet, [list(one.cells.columns) for one in read_values(table)])
    names_genes = any(vocabulary.is_a("symbol_column", column) for column in found.cells)
    return len(found.cells) > len(found.absent) / 10 and not names_genes
