"""Whether a table measures RNA or protein, where neither its layout nor the user says."""

import re
from collections.abc import Sequence

import numpy as np

from cyplugin.base.options.tables import Measures
from cyplugin.inputs.genes.identifiers import kind_of
from cyplugin.inputs.tables.table import Table, name_columns
from cyplugin.model import vocabulary
from cyplugin.model.cells import as_one_text, sample, text
from cyplugin.model.experiment import Features
from cyplugin.model.network import Network

_MOST_PROTEINS, _SAMPLE, _FEW = 5_000, 2_000, 0.01
_IN_A_NAME: dict[Measures, re.Pattern[str]] = {
    "rna": re.compile(
        r"(?i)(?<![a-z])(?:m?rna|transcriptom|microarray|nanostring|qpcr|deseq"
        r"|(?:degs?|[ct]pm|[fr]pkm|(?<!spectral.)counts)(?![a-z]))"
    ),
    "protein": re.compile(r"(?i)(?<![a-z])prote(?:in(?![\W_]?coding)|om)"),
}
_NON_CODING = re.compile(
    r"(?i)\0(?:LINC\d+|MIR\d[\w-]*|SNOR[AD]\d\w*|SNHG\d+|\w+-(?:AS|IT)\d|RP\d+-\d+[A-Z]\d+\.\d+"
    r"|A[CLP]\d{6}\.\d+)(?=\0)"
)
_OF_TRANSCRIPTS = re.compile(r"\0(?:ENS[A-Z]*[GT]\d{11}|[NX][MR]_\d)")


def is_transcriptome(count: int) -> bool:
    """Guess from its number of features whether a table that does not say so measures RNA."""
    return count > _MOST_PROTEINS


def measures_by_name(table: Table) -> Measures | None:
    """Return what the name of a table's sheet, or else of its file, says that it measures."""
    for name in filter(None, (table.sheet, table.name)):
        if len(said := [kind for kind, word in _IN_A_NAME.items() if word.search(name)]) == 1:
            return said[0]
    return None


def likely_measures(features: Features, table: Table, network: Network) -> Measures:
    """Guess what a table measures, from the surest sign that it has.

    The signs are a column that only RNA's tables have, genes that make no protein, the table's
    name, its kind of identifiers, its length, and last a network that is mostly transcription.
    """
    if vocabulary.best("transcriptomics_column", table.cells.columns):
        return "rna"
    step = 1 + len(features) // _SAMPLE
    symbols = np.where(features.symbols == "", features.identifiers, features.symbols)[::step]
    if _share(_NON_CODING, symbols) > _FEW:
        return "rna"
    if named := measures_by_name(table):
        return named
    # Identifiers further to the right may only annotate the genes, so they count for less.
    leading = features.identifiers[:_SAMPLE], text(table.cells.iloc[:_SAMPLE, 0])
    if found := _by_identifiers(leading):
        return found
    if is_transcriptome(len(features)):
        return "rna"
    if found := _by_identifiers([sample(table.cells[name]) for name in name_columns(table.cells)]):
        return found
    edges = network.interactions
    arcs = 2 * len(edges.directed) - edges.directed.sum()
    return "rna" if 2 * edges.transcriptional.sum() > arcs else "protein"


def _by_identifiers(columns: Sequence[np.ndarray]) -> Measures | None:
    kinds = set(map(kind_of, columns))
    if "UniProt accessions" in kinds:
        return "protein"
    are_transcripts = any(_share(_OF_TRANSCRIPTS, names) > 0.5 for names in columns)
    return "rna" if are_transcripts or "probe IDs" in kinds else None


def _share(pattern: re.Pattern[str], names: np.ndarray) -> float:
    return len(pattern.findall(as_one_text(names))) / max(len(names), 1)
