"""The summary of `explain`: its facts gathered from the response map, and its assumptions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from cyplugin.analyses.explain.agreement import agreement_counts, between_proteins
from cyplugin.analyses.explain.facts import ResponseFacts
from cyplugin.analyses.explain.features import MatchedFeatures
from cyplugin.analyses.explain.findings import finding_in
from cyplugin.analyses.explain.nodes import FACTOR, MEASURED_KINDS, PERTURBATION
from cyplugin.analyses.explain.regulons import MIN_TARGETS
from cyplugin.analyses.explain.response import Response
from cyplugin.base.options.networks import TRANSCRIPTIONAL
from cyplugin.base.options.tables import ID_MAP, MEASURES
from cyplugin.base.wording import say
from cyplugin.model.facts.statements import Statement
from cyplugin.model.summary import Summary
from cyplugin.model.time_course import in_time_order
from engine.base import on_all_cores
from engine.response_map import Role


def summary_of(
    assays: list[MatchedFeatures],
    response: Response,
    regulators: pd.DataFrame,
    shown: int,
    seed: int,
) -> Summary:
    """Summarise the inputs, the response map and each condition.

    `regulators` is the table `regulators.tsv`, `shown` the condition that comes first, and `seed`
    that of the shuffles.
    """
    nodes, edges, data = response.nodes, response.edges, response.data
    tested = between_proteins(response) & ~response.inferred
    classes = tested & edges.direct, tested & ~edges.direct
    counts = list(on_all_cores(lambda own: agreement_counts(response, own, seed), classes))
    order = dict.fromkeys([shown, *map(data.conditions.index, in_time_order(data.conditions))])
    sites = nodes.about[nodes.are("site")]
    facts = ResponseFacts(
        measured=dict(Counter(nodes.about["kind"][nodes.are(*MEASURED_KINDS)].tolist())),
        on_known_sites=int((sites["known_sites"] != "").sum()) if len(sites) else 0,
        with_an_effect=int((sites["effect"] != "").sum()) if len(sites) else 0,
        renumbered=[site for matched in assays for site in matched.sites.renumbered],
        perturbations=nodes.about["name"][nodes.are(PERTURBATION)].tolist(),
        regulators=dict(Counter(regulators["kind"])),
        replicated=any(own.replicates for own in data.experiment.assays),
        direct=int(edges.direct.sum()),
        indirect=int((~edges.direct).sum()),
        walked=response.walked,
        findings=[finding_in(response, regulators, k, counts[0][k], counts[1][k]) for k in order],
        doubtful=assays[0].prior.doubtful_edges,
    )
    said = list(dict.fromkeys(its for matched in assays for its in _caveats(matched, facts)))
    facts = replace(facts, assumptions=tuple(said))
    return Summary(
        command="explain",
        network=response.network.facts(),
        values=data.facts,
        notes=[its.in_full for its in said],
        analyses=[facts],
    )


def _caveats(matched: MatchedFeatures, facts: ResponseFacts) -> Iterator[Statement]:
    """Say what was assumed, and what the network lacks for this kind of data."""
    arcs, roles = matched.prior.arcs, matched.roles
    is_rna, assumed = (roles == Role.RNA).any(), partial(Statement, "Assumed")
    if matched.data.assay.kind_assumed:
        taken, other = ("RNA", "protein") if is_rna else ("amounts of protein", "rna")
        what = "Rows that name no site" if matched.data.assay.kind == "site" else "The values"
        advice = say(
            "If those of {} are not, use {}.", matched.data.facts.table, MEASURES.set_to(other)
        )
        yield assumed(f"{what} were taken as {taken}.", advice)
    if is_rna and not arcs.transcribes.any():
        yield assumed(
            "RNA is explained by transcription, and no edge of the network is of that kind.",
            say("Use a network such as collectri or, if all its edges are, {}.", TRANSCRIPTIONAL),
        )
    elif is_rna and FACTOR not in facts.regulators:
        yield assumed(
            "RNA does not say how active a factor is. Its targets do, but no factor has "
            f"{MIN_TARGETS[FACTOR]} of them in the table."
        )
    if not arcs.sign.any() and not arcs.transcribes.any():
        yield assumed(
            "No edge of the network activates or inhibits, so no link can agree or conflict."
        )
    if (roles == Role.MARKER).any():
        yield assumed(
            "The network names no sites, so each measurement stands for its protein's activity, "
            "and common sites have their usual effects.",
            "With signor, links end on sites.",
        )
    if facts.measured.get("site") and not facts.with_an_effect:
        what = "a network such as signor, or " * (not len(arcs.site_protein))
        advice = say("Add {}a list of antibodies with {}.", what, ID_MAP)
        yield assumed("Nothing says whether a site activates or inhibits its protein.", advice)
