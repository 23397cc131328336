"""Which genes a column of names stands for."""

import re
from collections.abc import Collection

import numpy as np

from cyplugin.inputs.values.identifiers import folded_text
from cyplugin.inputs.values.lookup import Names, join
from cyplugin.model import vocabulary
from cyplugin.model.cells import as_one_text
from cyplugin.model.genes import Genes, Named, Species, Standing
from engine.base import Bools, Ints

_NUMBERED_ELSEWHERE = re.compile(
    r"(?i)\0(?!entrez|ncbi ?gene|gene ?id|hsa:|mmu:|string)(?:[a-z]+:)?([a-z][a-z. ]*):(?=\d)"
)
_STRING_ID = re.compile(r"\0\d+\.(?=ensp)")
_ISOFORM = re.compile(r"(\0(?:[opq]\d[a-z\d]{3}\d|[a-nr-z]\d(?:[a-z][a-z\d]{2}\d){1,2}))-\d+(?=\0)")
_SAMPLE = 400
_LEAST_HUMAN, _LEAST_MOUSE, _LEAST_NUMBERS = 0.25, 0.5, 0.6
"""Shares of a column. By chance, a tenth of yeast's names are human symbols, a fifth of antibodies'
are the mouse's, and many numbers are Entrez IDs."""


def keys_of(names: Collection[str]) -> list[bytes]:
    """Write names as the gene table has them. A bare number is an Entrez ID.

    >>> keys_of(["P04637-2", "9606.ENSP00000269305", "ncbigene:7157", "HGNC:11998", "CHEBI:7157"])
    [b'p04637', b'ensp00000269305', b'7157', b'hgnc#11998', b'chebi#7157']
    """
    text = as_one_text(names)
    if ":" in text:
        text = _NUMBERED_ELSEWHERE.sub("\0\\1#", text)
    text = _ISOFORM.sub(r"\1", _STRING_ID.sub("\0", folded_text(text)))
    return text.encode(errors="replace").split(b"\0")[1:-1]


def species_of(genes: Genes, names: Names) -> Species | None:
    """Tell whose genes some names are, if they are those of human or mouse at all.

    Symbols are the mouse's only if they are written as its are: Cdkn1a, and not CDKN1A.
    """
    cells = names.cells[names.named[:: 1 + len(names.named) // _SAMPLE]]
    if len(cells) == 0 or (are_numbers(names) and _only_count(cells, len(names.named))):
        return None
    owners, words = Names(cells, names.split).everything
    found = genes.called(keys_of(words))
    is_sure = (found.standing == Standing.ID) | _is_exact(genes, found, words)
    is_mouse, is_known = genes.is_mouse[found.gene], found.standing <= Standing.PREVIOUS
    mouse, human, known = (
        len(set(owners[found.place[pairs]])) / len(cells)
        for pairs in (is_sure & is_mouse, is_sure & ~is_mouse, is_known & ~is_mouse)
    )
    if mouse > human and mouse >= _LEAST_MOUSE:
        return "mouse"
    return "human" if known >= (_LEAST_NUMBERS if are_numbers(names) else _LEAST_HUMAN) else None


def are_numbers(names: Names) -> bool:
    """Tell whether most of a column could be Entrez IDs."""
    sample = names.cells[names.named[:_SAMPLE]]
    return 2 * sum(cell.removesuffix(".0").isdecimal() for cell in sample) > len(sample)


def identify(genes: Genes, names: Names, species: Species) -> Named:
    """Give each cell the genes that it names as a whole, or else those of its parts.

    A name stands for the gene to which it is surest. If several genes share it equally, an ID
    stands for all of them, and any other name for none.
    """
    owners, words = names.everything
    found = genes.called(keys_of(words))
    is_own = (genes.is_mouse[found.gene] == (species == "mouse")) | (found.standing == Standing.ID)
    own = found.take(is_own)
    foreign = found.outside(own.place)
    foreign = foreign.take(_is_exact(genes, foreign, words))
    found = own.plus(foreign._replace(standing=np.full_like(foreign.place, Standing.ALIAS)))
    found = found.take(is_least(found.standing, found.place))
    is_alone = np.bincount(found.place)[found.place] == 1
    found = found.take(is_alone | (found.standing == Standing.ID))
    former = found.place[found.standing > Standing.SYMBOL]
    found = found.outside(
        former[[vocabulary.is_a("misleading_name", word) for word in words[former]]]
    )
    found = found.take(is_least(found.place >= len(names.named), owners[found.place]))
    return found._replace(place=owners[found.place])


def as_genes_of(species: Species, genes: Genes, named: Named) -> Named:
    """Put their orthologues in the place of the other species' genes."""
    own, other = genes.orthologues.T[:: 1 if species == "human" else -1]
    is_own = genes.is_mouse[named.gene] == (species == "mouse")
    foreign = named.take(~is_own)
    pairs, orthologues = join(foreign.gene, other)
    return named.take(is_own).plus(foreign.take(pairs)._replace(gene=own[orthologues]))


def is_least(values: np.ndarray, groups: Ints) -> Bools:
    """Mark the values that are the least of their group.

    >>> is_least(np.array([2, 1, 3, 1]), np.array([0, 0, 1, 0])).tolist()
    [False, True, True, True]
    """
    least = np.full(groups.max(initial=0) + 1, np.inf)
    np.minimum.at(least, groups, values.astype(float))
    return np.asarray(values == least[groups])


def _is_exact(genes: Genes, found: Named, words: np.ndarray) -> Bools:
    return np.asarray(genes.symbols_of(found.gene) == words[found.place], dtype=bool)


def _only_count(sample: np.ndarray, count: int) -> bool:
    """Tell numbers that are too low or too close together for Entrez IDs, as those of rows are."""
    numbers = [int(cell) for cell in sample if cell.isdecimal() and len(cell) < 12]
    if len(numbers) < 2:
        return False
    return max(numbers) - min(numbers) < 3 * count or (count >= 30 and max(numbers) < 15_000)
