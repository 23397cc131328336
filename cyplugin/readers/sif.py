"""Cytoscape's simple interaction format: a source, a type and one or more targets on each line."""

from dataclasses import replace

import pandas as pd

from cyplugin import vocabulary
from cyplugin.errors import InputError
from cyplugin.network import Network
from cyplugin.readers.edge_table import check_lines, from_edge_frame
from cyplugin.readers.files import File
from cyplugin.vocabulary import Meaning


def read_sif(file: File) -> Network:
    """Read a SIF file. If it has a tab anywhere, names may hold spaces."""
    check_lines(file, header=0)
    content = file.text()
    separator = "\t" if "\t" in content else None
    rows: list[tuple[str, str, str]] = []
    for number, line in enumerate(content.split("\n"), start=1):
        cells = [cell for cell in map(str.strip, line.split(separator)) if cell]
        if not cells or line.startswith("#") or (not rows and vocabulary.endpoints(cells)):
            continue
        if len(cells) == 2:
            raise InputError(
                f"Line {number} of {file.name} has two entries, but SIF needs a source, an "
                "interaction type and a target. If this is a plain edge list, name it .tsv."
            )
        rows += [(cells[0], target, cells[1]) for target in cells[2:]] or [(cells[0], "", "")]
    table = pd.DataFrame(rows, columns=["source", "target", "interaction"], dtype=object)
    return replace(from_edge_frame(table, file.stem), stated=Meaning(), origin=file.origin)
