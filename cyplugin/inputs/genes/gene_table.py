"""Human and mouse genes under all their names, with the orthologues between them."""

import csv
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum
from io import BytesIO
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.inputs.files import File
from cyplugin.inputs.genes.identifiers import Names, folded_text, join
from cyplugin.model import vocabulary
from cyplugin.model.cells import as_one_text
from cyplugin.model.experiment import Species
from engine.base import Bools, Ints

_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


class NameKind(IntEnum):
    """How a name refers to its gene, from the most reliable kind to the least."""

    ID = 0
    SYMBOL = 1
    PREVIOUS = 2
    ALIAS = 3


class NamedGenes(NamedTuple):
    """Pairs of a position in a list of names and a gene that it names, as parallel arrays."""

    place: Ints
    gene: Ints
    standing: Ints

    @property
    def pairs(self) -> Ints:
        """Each pair as one number."""
        return np.asarray(self.place.astype(np.int64) << 32 | self.gene)

    def take(self, pairs: Ints | Bools) -> "NamedGenes":
        """Keep some pairs."""
        return NamedGenes(self.place[pairs], self.gene[pairs], self.standing[pairs])

    def outside(self, places: Ints) -> "NamedGenes":
        """Drop the pairs at some positions."""
        return self.take(~np.isin(self.place, places))

    def plus(self, other: "NamedGenes") -> "NamedGenes":
        """Add other pairs."""
        return NamedGenes(*map(np.append, self, other))


@dataclass(frozen=True, eq=False)
class Genes:
    """The gene table, as arrays that load in milliseconds and need no index."""

    symbols: np.ndarray
    """Each gene's current symbol, as bytes."""
    is_mouse: Bools
    keys: np.ndarray
    """Every name of every gene, in lower case and as bytes, sorted.

    None fills its width, so no longer name is cut down to one of them.
    """
    gene: Ints
    """For each key."""
    standing: Ints
    """For each key."""
    orthologues: Ints
    """Pairs of a human gene and a mouse gene."""

    def called(self, keys: Sequence[bytes]) -> NamedGenes:
        """Find every gene that has, or had, each of some keys."""
        wanted = np.array(keys, self.keys.dtype)
        order = np.argsort(wanted)  # which makes the searches faster
        first, last = (self.keys.searchsorted(wanted[order], side) for side in _SIDES)
        counts = last - first
        entries = np.repeat(last - np.cumsum(counts), counts) + np.arange(counts.sum())
        found = np.repeat(order, counts), self.gene[entries], self.standing[entries]
        return NamedGenes(*(column.astype(np.intp) for column in found))

    def symbols_of(self, genes: Ints) -> np.ndarray:
        """Return the current symbols of some genes."""
        return np.array([symbol.decode() for symbol in self.symbols[genes].tolist()], dtype=object)


_HGNC = {
    "symbol": NameKind.SYMBOL,
    "prev_symbol": NameKind.PREVIOUS,
    "alias_symbol": NameKind.ALIAS,
    "hgnc_id": NameKind.ID,
    "entrez_id": NameKind.ID,
    "ensembl_gene_id": NameKind.ID,
    "uniprot_ids": NameKind.ID,
}
_MOUSE = {
    "Symbol": NameKind.SYMBOL,
    "Symbol_from_nomenclature_authority": NameKind.SYMBOL,
    "Synonyms": NameKind.ALIAS,
    "GeneID": NameKind.ID,
    "mgi": NameKind.ID,
    "ensembl": NameKind.ID,
}
_LONGEST_NAME = 23
_LEAST_METHODS = 3


def build_genes(hgnc: File, mouse: File, hcop: File, string: File) -> Genes:
    """Read HGNC's complete set, the mouse's `gene_info`, HCOP's table and STRING's proteins."""
    humans = _read(hgnc, [*_HGNC, "mgd_id"], csv.QUOTE_MINIMAL)
    mice = _mice(mouse).rename(lambda row: row + len(humans))
    names = pd.concat([_names(humans, _HGNC), _names(mice, _MOUSE), _proteins(string, humans)])
    names["key"] = keys_of(names["name"].tolist())
    names = names[names["key"].map(len) <= _LONGEST_NAME]
    names = names.sort_values("standing", kind="stable").drop_duplicates(["key", "gene"])
    keys = np.array(names["key"], dtype=f"S{_LONGEST_NAME + 1}")
    order = np.argsort(keys, kind="stable")
    return Genes(
        symbols=np.array([symbol.encode() for symbol in [*humans["symbol"], *mice["Symbol"]]]),
        is_mouse=np.arange(len(humans) + len(mice)) >= len(humans),
        keys=keys[order],
        gene=names["gene"].to_numpy(np.int32)[order],
        standing=names["standing"].to_numpy(np.int8)[order],
        orthologues=_orthologues(humans, mice, hcop),
    )


def _read(file: File, columns: list[str], quoting: int = csv.QUOTE_NONE) -> pd.DataFrame:
    try:
        table: pd.DataFrame = pd.read_table(  # type: ignore[call-overload]
            BytesIO(file.content), usecols=columns, dtype=object, na_filter=False, quoting=quoting
        )
    except ValueError:
        raise InputError(f"{file.name} is no table of {', '.join(columns)}.") from None
    return table.mask(table == "-", "")


def _mice(file: File) -> pd.DataFrame:
    """Read the laboratory mouse's genes. Of those that share a symbol, MGI's own is kept."""
    mice = _read(file, ["#tax_id", "dbXrefs", *list(_MOUSE)[:4]])
    mice = mice[mice["#tax_id"] == "10090"]
    mice = mice.assign(
        mgi=mice["dbXrefs"].str.extract(r"(MGI:\d+)", expand=False).fillna(""),
        ensembl=mice["dbXrefs"].str.findall(r"ENSMUSG\d+").str.join("|"),
    )
    mice = mice.sort_values("mgi", key=lambda ids: ids == "", kind="stable")
    return mice.drop_duplicates("Symbol").reset_index(drop=True)


def _listed(cells: "pd.Series[str]") -> pd.DataFrame:
    """Give each name in some lists a row, with the gene whose cell it was in."""
    names = cells[cells != ""].str.split("|").explode()
    return pd.DataFrame({"name": names.to_numpy(), "gene": names.index})


def _names(genes: pd.DataFrame, standings: dict[str, NameKind]) -> pd.DataFrame:
    return pd.concat(_listed(genes[name]).assign(standing=int(k)) for name, k in standings.items())


def _proteins(file: File, humans: pd.DataFrame) -> pd.DataFrame:
    """Assign STRING's proteins to genes: by current symbol, or else by a unique previous one."""
    proteins = _read(file, ["#string_protein_id", "preferred_name"])
    previous = _listed(humans["prev_symbol"]).drop_duplicates("name", keep=False)
    symbols = pd.concat([_listed(humans["symbol"]), previous]).drop_duplicates("name")
    found = proteins.merge(symbols, left_on="preferred_name", right_on="name")
    return found[["gene"]].assign(name=found["#string_protein_id"], standing=int(NameKind.ID))


def _orthologues(humans: pd.DataFrame, mice: pd.DataFrame, hcop: File) -> Ints:
    """Take HGNC's curated pairs and, among genes that have none, HCOP's best supported."""
    mouse_of = _listed(mice["mgi"]).set_axis(["mgi_id", "mouse"], axis=1)
    curated = _listed(humans["mgd_id"]).set_axis(["mgi_id", "human"], axis=1).merge(mouse_of)
    human_of = _listed(humans["hgnc_id"]).set_axis(["hgnc_id", "human"], axis=1)
    pairs = _read(hcop, ["hgnc_id", "mgi_id", "support"]).merge(human_of).merge(mouse_of)
    pairs["methods"] = [len(set(methods.split(","))) for methods in pairs["support"]]
    is_best = pairs["methods"] == pairs.groupby("mouse")["methods"].transform("max")
    is_open = ~pairs["human"].isin(curated["human"]) & ~pairs["mouse"].isin(curated["mouse"])
    predicted = pairs[is_best & is_open & (pairs["methods"] >= _LEAST_METHODS)]
    both = pd.concat([curated, predicted])[["human", "mouse"]]
    return both.drop_duplicates().to_numpy(np.intp)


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
    """Return the species of a column of names, or None unless they are human or mouse genes.

    Symbols are the mouse's only if they are written as its are: Cdkn1a, and not CDKN1A.
    """
    cells = names.cells[names.named[:: 1 + len(names.named) // _SAMPLE]]
    if len(cells) == 0 or (are_numbers(names) and _only_count(cells, len(names.named))):
        return None
    owners, words = Names(cells, names.split).everything
    found = genes.called(keys_of(words))
    is_sure = (found.standing == NameKind.ID) | _is_exact(genes, found, words)
    is_mouse, is_known = genes.is_mouse[found.gene], found.standing <= NameKind.PREVIOUS
    mouse, human, known = (
        len(set(owners[found.place[pairs]])) / len(cells)
        for pairs in (is_sure & is_mouse, is_sure & ~is_mouse, is_known & ~is_mouse)
    )
    if mouse > human and mouse >= _LEAST_MOUSE:
        return "mouse"
    return "human" if known >= (_LEAST_NUMBERS if are_numbers(names) else _LEAST_HUMAN) else None


def are_numbers(names: Names) -> bool:
    """Return True if most of a column could be Entrez IDs."""
    sample = names.cells[names.named[:_SAMPLE]]
    return 2 * sum(cell.removesuffix(".0").isdecimal() for cell in sample) > len(sample)


def identify(genes: Genes, names: Names, species: Species) -> NamedGenes:
    """Look up the genes of each cell: of the whole cell, or else of its parts.

    A name stands for the gene to which it is surest. If several genes share it equally, an ID
    stands for all of them, and any other name for none.
    """
    owners, words = names.everything
    found = genes.called(keys_of(words))
    is_own = (genes.is_mouse[found.gene] == (species == "mouse")) | (found.standing == NameKind.ID)
    own = found.take(is_own)
    foreign = found.outside(own.place)
    foreign = foreign.take(_is_exact(genes, foreign, words))
    found = own.plus(foreign._replace(standing=np.full_like(foreign.place, NameKind.ALIAS)))
    found = found.take(is_least(found.standing, found.place))
    is_alone = np.bincount(found.place)[found.place] == 1
    found = found.take(is_alone | (found.standing == NameKind.ID))
    former = found.place[found.standing > NameKind.SYMBOL]
    found = found.outside(
        former[[vocabulary.is_a("misleading_name", word) for word in words[former]]]
    )
    found = found.take(is_least(found.place >= len(names.named), owners[found.place]))
    return found._replace(place=owners[found.place])


def as_genes_of(species: Species, genes: Genes, named: NamedGenes) -> NamedGenes:
    """Replace the genes of the other species by their orthologues in `species`."""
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


def _is_exact(genes: Genes, found: NamedGenes, words: np.ndarray) -> Bools:
    return np.asarray(genes.symbols_of(found.gene) == words[found.place], dtype=bool)


def _only_count(sample: np.ndarray, count: int) -> bool:
    """Return True for numbers too low or too dense to be Entrez IDs, such as row numbers."""
    numbers = [int(cell) for cell in sample if cell.isdecimal() and len(cell) < 12]
    if len(numbers) < 2:
        return False
    return max(numbers) - min(numbers) < 3 * count or (count >= 30 and max(numbers) < 15_000)
