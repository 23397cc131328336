"""The methods paragraph: what was done in this run, and nothing that was not."""

from collections.abc import Mapping
from typing import Any

from cyplugin.summary import FluxFacts, NetworkFacts, ReductionFacts, Summary, ValueFacts, counted

_REDUCTION = "Arodz, 2020, doi:10.1007/978-3-030-50420-5_40"
_NETWALK = "Komurov, White and Ram, 2010, doi:10.1371/journal.pcbi.1000889"
_LIBRARIES = ("Python", "NumPy", "SciPy", "pandas")
_COMPARISON_METHODS = {
    "shortest-path": "with a shortest path that avoids other measured nodes",
    "connectivity": "joined by any path that avoids other measured nodes",
    "direct": "that the network joins directly",
}
_COLLAPSED = {
    "auto": "the total protein, or else the site with the largest change",
    "site": "the site with the largest change, or else the total protein",
    "strongest": "the one with the largest change",
}
_UNCLIPPED = 1_000
"""Up to this many values, the 0.1 and 99.9 percentiles are the extremes themselves."""


def paragraph(summary: Summary, parameters: Mapping[str, Any], versions: Mapping[str, str]) -> str:
    """Describe a run in the past tense, as a paper would."""
    others = ", ".join(f"{name} {versions[name.lower()]}" for name in _LIBRARIES)
    sentences = [
        f"Networks were analysed with CyFlux {versions['cyflux']} ({others}), which implements "
        f"reduction by mean first-passage time ({_REDUCTION}) and NetWalk edge flux ({_NETWALK}).",
        *_network(summary.network),
        *(_values(summary.values) if summary.values else ()),
        *(_reduction(summary.reduction, parameters) if summary.reduction else ()),
        *(_flux(summary.flux, summary, parameters) if summary.flux else ()),
        *(analysis.methods() for analysis in summary.analyses),
    ]
    return " ".join(" ".join(sentences).split())


def _network(facts: NetworkFacts) -> list[str]:
    directed = sum(decision.edges for decision in facts.interactions if decision.directed)
    way = {0: "all undirected", facts.edges: "all directed"}.get(directed, f"{directed:,} directed")
    weighted = f", weighted by {facts.weight}" if facts.weight else ""
    size = f"{counted(facts.nodes, 'node')} and {counted(facts.edges, 'edge')}"
    notes = f"; as read: {'; '.join(facts.notes)}" if facts.notes else ""
    return [f"The network ({facts.name}{notes}) had {size} ({way}){weighted}."]


def _values(facts: ValueFacts) -> list[str]:
    nodes = counted(facts.nodes_with_a_value, "node")
    what = counted(len(facts.conditions), "sample" if facts.cohort else "condition")
    if not facts.cohort and len(facts.conditions) <= 6:
        what += f" ({', '.join(facts.conditions)})"
    sentences = [f"Node attributes gave values to {nodes} in {what}."]
    if facts.key:
        through = f" through {facts.id_map}" if facts.id_map else ""
        sentences = [
            f"Of {counted(facts.rows, 'row')} in {facts.table}, {facts.matched_rows:,} matched the "
            f"network{through} and gave values to {nodes} in {what}."
        ]
    if facts.scale_reason == "counts":
        sentences.append("Counts were converted to log2 counts per million.")
    elif not facts.cohort:
        scales = " and ".join(dict.fromkeys(facts.scales)).replace("ratio", "linear")
        against = f", and expressed relative to {facts.control}" if facts.control else ""
        sentences.append(f"Values were taken to be on a {scales} scale{against}.")
    if facts.averaged_rows:
        sentences.append("Several rows for one node were averaged on the log scale.")
    if facts.passed_over:
        taken = _COLLAPSED[facts.collapse]
        sentences.append(f"Of several antibodies or sites, a node took {taken}.")
    return sentences


def _reduction(facts: ReductionFacts, parameters: Mapping[str, Any]) -> list[str]:
    reduced = f"The network was reduced to its {facts.measured:,} measured nodes"
    if facts.method == "passage":
        sentences = [
            f"{reduced} by the mean first-passage times of a semi-lazy random walk "
            f"(\u03b3 = {parameters['gamma']:g}).",
            "Departing from the published method, only pairs joined by a path free of other "
            f"measured nodes ({facts.linked_pairs:,} ordered pairs) could be kept or displace "
            "another, and a walk trapped in a dead end of any size returned to its start.",
        ]
    else:
        sentences = [f"{reduced} by keeping the pairs {_COMPARISON_METHODS[facts.method]}."]
    sentences += [
        f"This kept {counted(facts.kept, 'directed edge')}, {facts.direct:,} of them direct and "
        f"{facts.kept - facts.direct:,} through unmeasured nodes.",
        "For display, CyFlux ranks edges by the share of their source's signal that they carry, "
        "and signs an indirect edge by the probability-weighted mean over its routes.",
    ]
    if facts.correlated is not None:
        edges = counted(facts.correlated, "edge")
        sentences.append(f"Pearson's correlation across samples was computed along {edges}.")
    return sentences


def _flux(facts: FluxFacts, summary: Summary, parameters: Mapping[str, Any]) -> list[str]:
    sentences = [
        f"Edge flux was computed for {counted(facts.scored, 'edge')} as the log2 ratio of the "
        "steady flow of a random walk biased by the values (restart probability "
        f"{parameters['restart']:g}) to that of an unbiased walk."
    ]
    if summary.reduction:
        sentences.append(
            "As an extension of NetWalk, the walk ran on the reduced network, with edges "
            "weighted by their share."
        )
    if summary.values:
        valued = summary.values.nodes_with_a_value
        if not summary.reduction and valued < summary.network.nodes:
            sentences.append("Nodes without a value were given a ratio of 1.")
        if valued > _UNCLIPPED:
            sentences.append("Values were clipped to their 0.1 and 99.9 percentiles.")
    if facts.reversed:
        edges = counted(facts.reversed, "edge")
        sentences.append(f"The walk took {edges} from a transcription factor in reverse.")
    return [*sentences, "Flux is shown relative to each condition's median."]
