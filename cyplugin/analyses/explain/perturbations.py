"""The genes that the user names: what a treatment acts on, and the ends of routes."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from cyplugin.analyses.explain import ACTIVATED, INHIBITED
from cyplugin.analyses.explain.nodes import PERTURBATION, Nodes
from cyplugin.base.errors import InputError
from cyplugin.base.options import Option
from cyplugin.base.wording import listing
from cyplugin.inputs.genes.identifiers import genes_in
from cyplugin.inputs.genes.matching import Matcher
from cyplugin.inputs.options import names_in
from cyplugin.model.experiment import find_condition
from cyplugin.model.matches import MatchedExperiment
from cyplugin.model.sites import without_modification
from engine.base import Ints
from engine.response_map import Readouts, Role

GeneNames = str | Sequence[str] | None


def find_genes(matcher: Matcher, data: MatchedExperiment, name: str, option: Option[Any]) -> Ints:
    """Return the rows in `network.nodes` of a name that the user typed.

    Parameters
    ----------
    matcher
        Finds genes in the network.
    data
        The table, whose antibodies may be named in place of their genes.
    name
        A gene, several genes, an antibody, or a family: AKT stands for AKT1, AKT2 and AKT3.
    option
        The option that the name was given with, for the error if there is no such gene.
    """
    labels = matcher.network.labels
    if name not in labels and len(parts := genes_in(name + "|")) > 1:
        return np.unique(np.concatenate([find_genes(matcher, data, p, option) for p in parts]))
    match = matcher.link(str(option), np.array([name], dtype=object))
    nodes = match.nodes
    for links in (own for own in data.assays if own.features.are_antibodies):
        antibodies = links.features.labels
        is_named = [without_modification(k).casefold() == name.casefold() for k in antibodies]
        nodes = links.node[np.array(is_named)[links.feature]] if any(is_named) else nodes
    if name not in labels[nodes]:
        family = np.flatnonzero(labels.str.fullmatch(rf"{re.escape(name)}\d", case=False))
        nodes = family if len(family) > len(set(nodes)) else nodes
    if len(nodes) == 0:
        close = get_close_matches(name.upper(), labels.tolist())
        hint = f" It has {listing(close)}." if close else ""
        raise InputError(option, f": {matcher.network.name} has no gene {listing([name])}.{hint}")
    return np.unique(nodes)


def perturbation_nodes(
    matcher: Matcher, data: MatchedExperiment, inhibited: GeneNames, activated: GeneNames
) -> Nodes:
    """Make a node for each protein that the treatment acts on, with a log2 ratio of -1 or 1.

    Parameters
    ----------
    matcher, data
        As in `find_genes`.
    inhibited, activated
        Entries such as "AKT", for all conditions, or "MK2206=AKT", for one.
    """
    moves: dict[tuple[str, str], tuple[Ints, np.ndarray]] = {}
    for option, entries, sign in ((INHIBITED, inhibited, -1), (ACTIVATED, activated, 1)):
        for entry in names_in(entries):
            condition, _, gene = (part.strip() for part in entry.rpartition("="))
            proteins = find_genes(matcher, data, gene, option)
            _, row = moves.setdefault(
                (gene, option.name), (proteins, np.zeros(len(data.conditions)))
            )
            row[find_condition(data.conditions, condition, option) if condition else ...] = sign
    names = [" ".join(key) for key in moves]
    labels = [f"{gene} ({verb})" for gene, verb in moves]
    groups = [proteins for proteins, _ in moves.values()]
    value = np.array([row for _, row in moves.values()]).reshape(len(moves), len(data.conditions)).T
    genes = [" ".join(matcher.network.labels[proteins]) for proteins in groups]
    feature = np.arange(len(groups)).repeat(list(map(len, groups)))
    protein, untested = np.concatenate([feature[:0], *groups]), np.full(value.shape, np.nan)
    replicates = data.experiment.replicates
    samples = np.full((len(replicates.log2) if replicates else 0, len(moves)), np.nan)
    return Nodes(
        about=pd.DataFrame({"name": names, "genes": genes, "label": labels}, dtype=str).assign(
            kind=PERTURBATION
        ),
        readouts=Readouts.of_activities(feature, protein, Role.CAUSE),
        value=value,
        shrunken=value,
        moves=value,
        p=untested,
        fdr=untested,
        activity=untested,
        leader=np.full(value.shape, "", dtype=object),
        echoed_by=np.full(value.shape, None),
        samples=samples,
    )
