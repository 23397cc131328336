"""The protein sequences of human, mouse and rat, from UniProt's FASTA files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.inputs.files import File
from engine.alignment import END, FLANK, Residues
from engine.base import Ints

_ENTRY = re.compile(rb"^>(?:sp|tr)\|(\w+)\|(\w+)(?:[^\n]* GN=(\S+))?[^\n]*\n([^>]*)", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Sequences:
    """Proteins, numbered in the order of their accessions. The number -1 stands for none."""

    accessions: np.ndarray
    gene: Ints
    """Each protein's gene in the gene table, or -1."""
    spans: Ints
    """Each protein's start and stop in `residues`."""
    residues: Residues
    of_gene: Ints
    """Each gene's longest protein, and a last entry of -1 for no gene."""

    def called(self, accessions: Sequence[str]) -> Ints:
        """Return the protein of each accession. An isoform's gives the main one."""
        wanted = np.array([name.partition("-")[0][:20].encode() for name in accessions], dtype="S")
        found = self.accessions.searchsorted(wanted).clip(max=len(self.accessions) - 1)
        return np.where(self.accessions[found] == wanted, found, -1)

    def indices(self, proteins: Ints, positions: Ints) -> Ints:
        """Return the index in `residues` of a position in each protein, or 0 if there is none."""
        start, stop = self.spans[proteins].T
        is_inside = (proteins >= 0) & (positions > 0) & (positions <= stop - start)
        return np.where(is_inside, start + positions - 1, 0)

    def at(self, proteins: Ints, positions: Ints) -> Residues:
        """Return the residue at a position, counted from 1, in each protein, or else `END`."""
        return self.residues[self.indices(proteins, positions)]


def read_fasta(file: File) -> pd.DataFrame:
    """Return the `accession`, `entry` name, gene `symbol` and `sequence` of UniProt's proteins."""
    rows = [
        (
            accession.decode(),
            entry.decode(),
            symbol.decode(errors="replace"),
            b"".join(text.split()),
        )
        for accession, entry, symbol, text in _ENTRY.findall(file.content)
    ]
    if not rows:
        raise InputError(f"{file.name} is no FASTA file of UniProt.")
    return pd.DataFrame(rows, columns=["accession", "entry", "symbol", "sequence"], dtype=object)


def build_sequences(proteins: pd.DataFrame, gene: Ints, gene_count: int) -> Sequences:
    """Pack the `proteins` of `read_fasta`, each of which has a `gene` below `gene_count`, or -1."""
    accessions = np.array(proteins["accession"].tolist(), dtype="S")
    order = np.argsort(accessions)
    sequences, gene, gap = proteins["sequence"].to_numpy()[order], gene[order], bytes([END] * FLANK)
    lengths = np.fromiter(map(len, sequences), np.intp)
    stops = np.cumsum(lengths + FLANK)
    longest_first = np.argsort(-lengths, kind="stable")
    genes, first = np.unique(gene[longest_first], return_index=True)
    of_gene = np.full(gene_count + 1, -1)
    of_gene[genes[genes >= 0]] = longest_first[first[genes >= 0]]
    residues = np.frombuffer(gap.join([b"", *sequences, b""]), np.uint8)
    spans = np.column_stack([stops - lengths, stops])
    return Sequences(accessions[order], gene, spans, residues, of_gene)
