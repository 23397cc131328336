"""Gather what the summary says of a response."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.choosing import causes, links_in_order
from cyplugin.analyses.explain.facts import Count, Finding, ResponseFacts
from cyplugin.analyses.explain.nodes import FACTOR, PERTURBATION
from cyplugin.analyses.explain.response import Response
from cyplugin.analyses.explain.rows import Placed
from cyplugin.analyses.explain.targets import LEAST_TARGETS
from cyplugin.base.options.networks import TRANSCRIPTIONAL
from cyplugin.base.options.tables import ID_MAP, MEASURES
from cyplugin.base.wording import Message, counted, say
from cyplugin.model.summary import Summary
from engine.base import Bools, Floats, Ints, on_all_cores
from engine.graph import marking
from engine.response_map import Role
from engine.statistics.agreement import agreement
from engine.statistics.multiple_testing import false_discovery_rates

_NAMED = 5
_ROWS = ("rna", "protein", "site")


def summary_of(
    placed: Placed, response: Response, regulators: pd.DataFrame, shown: int, seed: int
) -> Summary:
    """Summarise the inputs, the map and each condition."""
    nodes, edges, data, scores = response.nodes, response.edges, placed.data, response.scores
    tested = _between_proteins(response) & ~response.inferred
    classes = tested & edges.direct, tested & ~edges.direct
    counts = list(on_all_cores(lambda own: _counts(response, own, seed), classes))
    order = [shown, *(k for k in range(len(data.conditions)) if k != shown)]
    sites = nodes.about[nodes.are("site")]
    facts = ResponseFacts(
        measured=dict(Counter(nodes.about["kind"][nodes.are(*_ROWS)].tolist())),
        on_known_sites=int((sites["known_sites"] != "").sum()) if len(sites) else 0,
        with_an_effect=int((sites["effect"] != "").sum()) if len(sites) else 0,
        renumbered=placed.sites.renumbered,
        perturbations=nodes.about["name"][nodes.are(PERTURBATION)].tolist(),
        regulators=dict(Counter(regulators["kind"])),
        replicated=data.replicates is not None,
        direct=int(edges.direct.sum()),
        indirect=int((~edges.direct).sum()),
        walked=response.walked,
        findings=[_finding(response, regulators, k, counts[0][k], counts[1][k]) for k in order],
    )
    return Summary(
        command="explain",
        network=response.network.facts(),
        values=replace(data.facts, averaged_rows=0, passed_over=0),
        notes=_notes(placed, facts),
        analyses=[*(scores.analyses() if scores else []), facts],
    )


def _between_proteins(response: Response) -> Bools:
    """Leave out the edges within one protein, whose sites move together whatever the network."""
    nodes, edges = response.nodes, response.edges
    named = marking(
        nodes.readouts.feature, nodes.readouts.protein, (len(nodes), len(response.network.nodes))
    )
    return np.asarray(named[edges.source].multiply(named[edges.target]).sum(axis=1) == 0)


def _counts(response: Response, tested: Bools, seed: int) -> list[Count]:
    """Shuffle the values among the proteins that have an edge."""
    nodes, edges = response.nodes, response.edges
    joined = np.union1d(edges.source[tested], edges.target[tested])
    shuffled, group = joined[nodes.are(*_ROWS)[joined]], np.full(len(nodes), -1)
    group[shuffled] = nodes.genes[shuffled]
    ends = edges.source[tested], edges.target[tested]
    found = agreement(nodes.moves, *ends, edges.sign[tested], group, seed)
    fdr = false_discovery_rates(found.p[None])[0]
    arrays = found.agreeing, found.conflicting, *found.by_chance.T, found.p, fdr
    return list(map(Count, *(array.tolist() for array in arrays)))


def _finding(
    response: Response, regulators: pd.DataFrame, k: int, direct: Count, indirect: Count
) -> Finding:
    nodes, edges, condition = response.nodes, response.edges, response.conditions[k]
    labels, level = nodes.about["label"].to_numpy(), response.data.facts.changed_fdr
    changes = np.where(nodes.are(*_ROWS) & (nodes.moves[k] != 0), nodes.shrunken[k], 0.0)
    active = np.where(nodes.moves[k] != 0, np.nan_to_num(nodes.activity[k]), 0.0)
    more, less = (
        [
            f"{labels[row]} {active[row]:+.1f}{'*' * bool(nodes.fdr[k, row] <= level)}"
            for row in _highest(way * active)
        ]
        for way in (1, -1)
    )
    rows = np.append(causes(response, k), links_in_order(response, k))
    rows = rows[edges.direct[rows] & (response.verdicts[k, rows] > 0)][:_NAMED]
    ends = zip(
        labels[edges.source[rows]], edges.sign[rows], labels[edges.target[rows]], strict=True
    )
    confirmed = regulators[condition.column("fdr")] <= level
    return Finding(
        condition=condition.name,
        title=condition.title,
        up=list(dict.fromkeys(labels[_highest(changes)])),
        down=list(dict.fromkeys(labels[_highest(-changes)])),
        more_active=more,
        less_active=less,
        confirmed=int(confirmed.sum()) if response.data.replicates else None,
        links=[f"{a} {'->' if sign > 0 else '-|'} {b}" for a, sign, b in ends],
        direct=direct,
        indirect=indirect,
    )


def _highest(values: Floats) -> Ints:
    rows = np.flatnonzero(values > 0)
    return rows[np.argsort(-values[rows], kind="stable")[:_NAMED]]


def _notes(placed: Placed, facts: ResponseFacts) -> list[str]:
    """Say what was assumed, and what the network lacks for this kind of data."""
    prior, name, roles = placed.known.prior, placed.known.network.name, placed.roles
    is_rna, notes = (roles == Role.RNA).any(), list[str]()
    if (placed.data.measurements.features.kinds == "unknown").any():
        taken, other = ("RNA", "protein") if is_rna else ("amounts of protein", "rna")
        notes.append(
            say("The values were taken as {}. If not, use {}.", taken, MEASURES.set_to(other))
        )
    if is_rna and not prior.transcribes.any():
        problem = f"RNA is explained by transcription, and no edge of {name} is of that kind. "
        advice = say(
            "Use a network such as collectri or, if all its edges are, {}.", TRANSCRIPTIONAL
        )
        notes.append(Message(problem, advice))
    elif is_rna and FACTOR not in facts.regulators:
        notes.append(
            "RNA does not say how active a factor is. Its targets do, but no factor has "
            f"{LEAST_TARGETS[FACTOR]} of them in the table."
        )
    if not prior.sign.any() and not prior.transcribes.any():
        notes.append(f"No edge of {name} activates or inhibits, so no link can agree or conflict.")
    if placed.known.doubtful and (roles == Role.SITE).any():
        edges = counted(placed.known.doubtful, "edge")
        notes.append(f"Left out as doubtful: {edges}, such as those that ProtMapper alone reports.")
    if (roles == Role.MARKER).any():
        notes.append(
            f"{name} names no sites, so each measurement stands for its protein's activity, and "
            "common sites have their usual effects. With signor, links end on sites."
        )
    if facts.measured.get("site") and not facts.with_an_effect:
        advice = say("Add a network such as signor, or a list of antibodies with {}.", ID_MAP)
        notes.append("Nothing says whether a site activates or inhibits its protein. " + advice)
    return notes
