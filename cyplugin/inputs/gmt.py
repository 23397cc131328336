"""Gene sets in GMT: a line for each set, with its name, a description and its genes."""

from cyplugin.base.errors import InputError
from cyplugin.inputs.files import Source, is_file, read_file
from cyplugin.inputs.gene_sets import GeneSets
from cyplugin.inputs.lines import split_line


def read_gmt(source: Source | GeneSets) -> GeneSets:
    """Read a GMT file, gzipped or not. Lines that repeat a name add to its set."""
    if isinstance(source, GeneSets):
        return source
    if not is_file(source):
        raise InputError("Gene sets are given as the path of a GMT file.")
    file = read_file(source)
    sets: dict[str, list[str]] = {}
    for number, line in enumerate(file.text().split("\n"), start=1):
        cells = split_line(line, "\t")
        if not any(cells) or cells[0].startswith("#"):
            continue
        if len(cells) < 2 or not cells[0]:
            raise InputError(
                f"Line {number} of {file.name} is not GMT, which has a set's name, a description "
                "and then its genes, with tabs between them."
            )
        sets.setdefault(cells[0], []).extend(filter(None, cells[2:]))
    sets = {name: list(dict.fromkeys(genes)) for name, genes in sets.items() if genes}
    if not sets:
        raise InputError(
            f"{file.name} has no genes. In GMT they follow a set's name and a description, with "
            "tabs between them."
        )
    return GeneSets(file.name, sets)
