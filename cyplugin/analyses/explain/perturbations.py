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
from engine.base import Floats, Ints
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
        found = [find_genes(matcher, data, part, option) for part in parts]
        return np.unique(np.concatenate(found))
    nodes = _antibody_proteins(data, name)
    if nodes is None:
        nodes = matcher.link(str(option), np.array([name], dtype=object)).nodes
    if name not in labels[nodes]:
        family = np.flatnonzero(labels.str.fullmatch(rf"{re.escape(name)}\d", case=False))
        if len(family) > len(set(nodes)):
            nodes = family
    if len(nodes) == 0:
        close = get_close_matches(name.upper(), labels.tolist())
        hint = f" It has {listing(close)}." if close else ""
        raise InputError(option, f": {matcher.network.name} has no gene {listing([name])}.{hint}")
    return np.unique(nodes)


def _antibody_proteins(data: MatchedExperiment, name: str) -> Ints | None:
    """Return the nodes that the antibodies called `name` bind, or None if there are none such."""
    for assay in reversed(data.assays):
        if assay.features.are_antibodies:
            stems = [without_modification(label).casefold() for label in assay.features.labels]
            is_named = np.array(stems) == name.casefold()
            if is_named.any():
                return np.asarray(assay.node[is_named[assay.feature]])
    return None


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
    proteins: dict[tuple[str, str], Ints] = {}
    signs: dict[tuple[str, str], Floats] = {}
    for option, entries, sign in ((INHIBITED, inhibited, -1), (ACTIVATED, activated, 1)):
        for entry in names_in(entries):
            condition, _, gene = (part.strip() for part in entry.rpartition("="))
            key = gene, option.name
            proteins[key] = find_genes(matcher, data, gene, option)
            where = find_condition(data.conditions, condition, option) if condition else slice(None)
            signs.setdefault(key, np.zeros(len(data.conditions)))[where] = sign
    about = {
        "name": [f"{gene} {verb}" for gene, verb in proteins],
        "genes": [" ".join(matcher.network.labels[rows]) for rows in proteins.values()],
        "label": [f"{gene} ({verb})" for gene, verb in proteins],
    }
    count = len(proteins)
    value = np.array(list(signs.values())).reshape(count, len(data.conditions)).T
    node = np.arange(count).repeat([len(rows) for rows in proteins.values()])
    protein = np.concatenate([np.zeros(0, np.intp), *proteins.values()])
    replicates = data.experiment.replicates
    return Nodes.of(
        pd.DataFrame(about, dtype=str).assign(kind=PERTURBATION),
        Readouts.of_activities(node, protein, Role.CAUSE),
        value,
        shrunken=value,
        moves=value,
        samples=np.full((len(replicates.log2), count), np.nan) if replicates else None,
    )
