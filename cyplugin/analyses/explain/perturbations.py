"""The genes that the user names: what a treatment acts on, and the ends of routes."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.analyses.explain import ACTIVATED, INHIBITED
from cyplugin.analyses.explain.features import are_antibodies
from cyplugin.analyses.explain.nodes import PERTURBATION, Nodes
from cyplugin.base.errors import InputError
from cyplugin.base.options import Option
from cyplugin.base.wording import listing
from cyplugin.inputs.genes.identifiers import genes_in
from cyplugin.inputs.genes.matching import Matcher
from cyplugin.inputs.options import names_in
from cyplugin.model.experiment import find_condition
from cyplugin.model.sites import without_modification
from cyplugin.model.values import Values
from engine.base import Ints
from engine.response_map import Readouts, Role

Genes = str | Sequence[str] | None


def find_genes(matcher: Matcher, data: Values, name: str, option: Option[Any]) -> Ints:
    """Find the nodes of a name. It can list genes, or be an antibody's or a family's, as AKT is."""
    labels, links, rows = matcher.network.labels, data.rows.links, data.measurements.features
    if name not in labels and len(parts := genes_in(name + "|")) > 1:
        return np.unique(np.concatenate([find_genes(matcher, data, p, option) for p in parts]))
    match = matcher.link(str(option), np.array([name], dtype=object))
    nodes = match.nodes
    if are_antibodies(rows):
        own = [without_modification(label).casefold() == name.casefold() for label in rows.labels]
        nodes = links.node[np.array(own)[links.row]] if any(own) else nodes
    if name not in labels[nodes]:
        family = np.flatnonzero(labels.str.fullmatch(rf"{re.escape(name)}\d", case=False))
        nodes = family if len(family) > len(set(nodes)) else nodes
    if len(nodes) == 0:
        close = get_close_matches(name.upper(), labels.tolist())
        hint = f" It has {listing(close)}." if close else ""
        raise InputError(option, f": {matcher.network.name} has no gene {listing([name])}.{hint}")
    return np.unique(nodes)


def perturbations(matcher: Matcher, data: Values, inhibited: Genes, activated: Genes) -> Nodes:
    """Make a node of each protein that was acted on. It counts as halved or doubled."""
    moves: dict[tuple[str, str], tuple[Ints, np.ndarray]] = {}
    for option, entries, way in ((INHIBITED, inhibited, -1), (ACTIVATED, activated, 1)):
        for entry in names_in(entries):
            condition, _, gene = (part.strip() for part in entry.rpartition("="))
            proteins = find_genes(matcher, data, gene, option)
            _, row = moves.setdefault((gene, option.name), (proteins, np.zeros(len(data.log2))))
            row[find_condition(data.conditions, condition, option) if condition else ...] = way
    names = [" ".join(key) for key in moves]
    labels = [f"{gene} ({way})" for gene, way in moves]
    groups = [proteins for proteins, _ in moves.values()]
    value = np.array([row for _, row in moves.values()]).reshape(len(moves), len(data.log2)).T
    genes = [" ".join(matcher.network.labels[proteins]) for proteins in groups]
    feature = np.arange(len(groups)).repeat(list(map(len, groups)))
    protein, nothing = np.concatenate([feature[:0], *groups]), np.full(value.shape, np.nan)
    samples = np.full((len(data.replicates.log2) if data.replicates else 0, len(moves)), np.nan)
    return Nodes(
        about=pd.DataFrame({"name": names, "genes": genes, "label": labels}, dtype=str).assign(
            kind=PERTURBATION
        ),
        readouts=Readouts.of_activities(feature, protein, Role.CAUSE),
        value=value,
        shrunken=value,
        moves=value,
        fdr=nothing,
        activity=nothing,
        samples=samples,
    )
