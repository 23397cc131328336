"""The summary of `explain`: what changed in each condition, and how far known links agree."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.features import MatchedFeatures
from cyplugin.analyses.explain.nodes import FACTOR, KINASE, PERTURBATION, Nodes
from cyplugin.analyses.explain.regulator_view import causes
from cyplugin.analyses.explain.regulators import HALF_TRUSTED
from cyplugin.analyses.explain.regulons import MIN_TARGETS, REPRESSED
from cyplugin.analyses.explain.response import Response
from cyplugin.analyses.explain.views import links_in_order
from cyplugin.base.options.networks import TRANSCRIPTIONAL
from cyplugin.base.options.tables import ID_MAP, MEASURES
from cyplugin.base.wording import Line, counted, listing, say
from cyplugin.model.experiment import Condition, Experiment
from cyplugin.model.facts.statements import NOT_A_TEST, Statement, joined, largest_changes
from cyplugin.model.facts.walks import REDUCTION_PAPER
from cyplugin.model.summary import Summary
from cyplugin.model.time_course import in_time_order
from engine.base import Bools, Floats, on_all_cores
from engine.graph import incidence
from engine.response_map import Role
from engine.statistics import false_discovery_rates
from engine.statistics.agreement import SHUFFLES, agreement
from engine.statistics.regulators import ECHO, LEAST_FALL, SPECIFICITY

_MOST_NAMED, _MOST_ECHOES, _MOST_STATED = 5, 3, 3
_WEAK = 2.0
"""The findings name a regulator with less activity than this only if there is no stronger one."""
_MEASURED_KINDS = ("rna", "protein", "site")
_MOST_CONDITIONS = 6
_FDR_LEVEL = 0.05


@dataclass(frozen=True)
class Agreement:
    """The numbers of agreeing and conflicting edges, and those expected from shuffled values."""

    agreeing: int
    conflicting: int
    agreeing_by_chance: float
    conflicting_by_chance: float
    p: float | None
    """None for bare ratios: like samples differ along known links too, and agree with them."""
    fdr: float | None
    """Adjusted across conditions, since the summary starts with the best of them."""

    @property
    def claim(self) -> str:
        """Say whether the agreement is more than chance gives, if that can be told."""
        if self.p is None or self.fdr is None:
            return "With no replicates or p-values, that is a count, not a test"
        claim = "more agreement than" if self.fdr <= _FDR_LEVEL else "within what"
        adjusted = f"; FDR {self.fdr:.2g} across conditions" * (self.fdr > self.p)
        return f"That is {claim} chance gives (p = {self.p:.2g}{adjusted})"

    def statement(self) -> Statement:
        """Say how many links agree, against chance."""
        text = (
            f"Of the known direct links between changes, {self.agreeing:,} agree with them and "
            f"{self.conflicting:,} conflict, where shuffled values give "
            f"{self.agreeing_by_chance:,.1f} and {self.conflicting_by_chance:,.1f}."
        )
        return Statement("How sure", f"{text} {self.claim}.")

    @property
    def is_chance(self) -> bool:
        """Whether the test finds no more agreement than shuffled values give."""
        return self.fdr is not None and self.fdr > _FDR_LEVEL

    def __str__(self) -> str:
        by_chance = f"{self.agreeing_by_chance:,.1f} and {self.conflicting_by_chance:,.1f}"
        return f"{self.agreeing:,} agree and {self.conflicting:,} conflict (shuffled: {by_chance})"


@dataclass(frozen=True)
class Leader:
    """A regulator that stands out, and those that it accounts for."""

    name: str
    is_factor: bool
    activity: float
    fdr: float | None
    echoes: list[str]

    def __str__(self) -> str:
        echoes = f" (echoed by {listing(self.echoes, _MOST_ECHOES)})" * bool(self.echoes)
        return f"{self.name} {self.activity:+.1f}{echoes}"


def _first(leaders: list[Leader], way: int, most: int) -> list[Leader]:
    return [its for its in leaders if way * its.activity > 0][:most]


def _activities(leaders: list[Leader], most: int) -> str:
    """Word the first few each way, as "A and B are more active, and C less"."""
    sides: list[str] = []
    for way, word in ((1, "more"), (-1, "less")):
        if own := _first(leaders, way, most):
            names = joined(its.name for its in own)
            verb = "is" if len(own) == 1 else "are"
            sides.append(f"{names} {word}" if sides else f"{names} {verb} {word} active")
    return ", and ".join(sides)


@dataclass(frozen=True)
class Finding:
    """The findings in one condition."""

    condition: str
    title: str
    up: list[str]
    down: list[str]
    """The largest changes among the nodes."""
    leaders: list[Leader]
    """The leading regulators in each direction, the strongest first."""
    confirmed: int | None
    """How many regulators pass both tests, or None if none was tested."""
    unsupported: list[str]
    """If none leads, those that pass both tests, and so lack changed targets on two proteins."""
    untested: bool
    """Whether some regulators were ranked by bare ratios."""
    runners_up: dict[str, list[str]]
    """The first few of a kind of regulator of which none stands out."""
    links: list[str]
    """The strongest direct edges that agree."""
    direct: Agreement
    indirect: Agreement

    @property
    def more_active(self) -> list[str]:
        """The leaders that went up, with their activity and their strongest echoes."""
        return [str(its) for its in self.leaders if its.activity > 0]

    @property
    def less_active(self) -> list[str]:
        """Those that went down."""
        return [str(its) for its in self.leaders if its.activity < 0]

    @property
    def strong(self) -> list[Leader]:
        """The leaders that are worth a sentence."""
        return [its for its in self.leaders if abs(its.activity) >= _WEAK] or self.leaders[:1]

    def statements(self, *, is_alone: bool) -> list[Statement]:
        """Say what changed most, what accounts for it, and how sure that is.

        Unless the condition `is_alone`, the first finding and the first test say which it is.
        """
        said, unplaced = [], set() if is_alone else {"Found", "How sure"}
        for statement in self._statements():
            placed = f"In {self.title}, {statement.text[0].lower()}{statement.text[1:]}"
            said.append(
                replace(statement, text=placed) if statement.topic in unplaced else statement
            )
            unplaced.discard(statement.topic)
        return said

    def _statements(self) -> list[Statement]:
        said = [largest_changes(self.title, self.up, self.down)]
        factors = [its for its in self.strong if its.is_factor]
        enzymes = [its for its in self.strong if not its.is_factor]
        for own, targets in ((enzymes, "the sites they act on"), (factors, "their target genes")):
            if own:
                text = f"Judged by {targets}, {_activities(own, _MOST_STATED)}."
                if echoes := own[0].echoes:
                    text += f" The signal of {joined(echoes, _MOST_ECHOES)} may only echo "
                    text += f"that of {own[0].name}."
                said.append(Statement("Found", text))
        for kind, names in self.runners_up.items():
            text = (
                f"No {kind} stands out. Their ranking begins with {joined(names[:_MOST_STATED])}."
            )
            said.append(Statement("Found", text))
        if self.links and not self.direct.is_chance:
            links = "; ".join(self.links[:_MOST_STATED])
            said.append(Statement("Found", f"Known links that fit the changes include {links}."))
        if self.leaders and self.untested:
            text = f"With no replicates or p-values, the order of regulators is {NOT_A_TEST}."
            said.append(Statement("How sure", text))
        elif self.leaders:
            passed = counted(self.confirmed or 0, "regulator")
            named = product((factors, enzymes), (1, -1), [_MOST_STATED])
            worst = max(its.fdr or 0.0 for side in named for its in _first(*side))
            text = (
                f"The largest FDR among those called more or less active is {worst:.2g}. In all, "
                f"the targets of {passed} changed significantly, and more than the rest. Activity "
                "is inferred, not measured."
            )
            said.append(Statement("How sure", text))
        elif self.confirmed == 0:
            text = "No regulator is significant, so their order is only a ranking."
            said.append(Statement("Found", text))
        elif self.unsupported:
            text = (
                f"No regulator stands out. The targets of {joined(self.unsupported, _MOST_STATED)} "
                "changed significantly as a group, but too few of them did so by themselves."
            )
            said.append(Statement("Found", text))
        elif not (self.links or self.direct.conflicting) and (self.up or self.down):
            text = "No regulator stands out, and no direct link accounts for the changes."
            said.append(Statement("Found", text))
        if self.direct.agreeing + self.direct.conflicting:
            said.append(self.direct.statement())
        return said

    def in_brief(self) -> str:
        """Word the condition as a clause, to follow the shown one."""
        sides = ((self.up[:2], "rose"), (self.down[:2], "fell"))
        changes = ", and ".join(f"{joined(names)} {verb}" for names, verb in sides if names)
        return _activities(self.strong, 2) or changes or "nothing in the network changed"

    def lines(self) -> list[Line]:
        """Say what changed, what may be behind it, and how far the links agree."""
        changes = _two_lists("up", self.up, "down", self.down) or "nothing in the network changed"
        lines = [("Found", f"In {self.title}, {changes}")]
        if regulators := _two_lists(
            "more active", self.more_active, "less active", self.less_active
        ):
            proof = f"In all, {counted(self.confirmed or 0, 'regulator')} passed both tests"
            if self.untested:
                proof = "With no replicates or p-values, this is a ranking, not a test"
            lines.append(("", f"Judged by their targets, {regulators}. {proof}"))
        elif self.confirmed == 0:
            lines.append(("", "No regulator is significant, so their order is only a ranking"))
        for kind, names in self.runners_up.items():
            lines.append(("", f"No {kind} stands out. First in their ranking: {', '.join(names)}"))
        if self.links:
            lines.append(("", f"Known links that agree: {', '.join(self.links)}"))
        if self.direct.agreeing + self.direct.conflicting:
            lines.append(("", f"Direct links between proteins: {self.direct}. {self.direct.claim}"))
        if self.indirect.agreeing + self.indirect.conflicting:
            lines.append(("", f"Longer routes: {self.indirect}. Take them as hypotheses"))
        return lines

    def line(self) -> Line:
        """Summarise the condition in one line."""
        regulators = _two_lists("more active", self.more_active[:2], "less", self.less_active[:2])
        changes = _two_lists("up", self.up[:2], "down", self.down[:2])
        count = self.direct
        judged = f"{count.agreeing:,} of {count.agreeing + count.conflicting:,} links agree"
        parts = [regulators or changes]
        if count.agreeing:
            judged += "" if count.fdr is None else f" (FDR {count.fdr:.2g})"
            parts.append(f"{judged}, such as {self.links[0]}")
        return "Also", f"In {self.title}, {'; '.join(filter(None, parts)) or 'nothing changed'}"


@dataclass(frozen=True)
class ResponseFacts:
    """The size of the response map, and the findings in each condition, the shown one first."""

    measured: dict[str, int]
    """How many rows of each kind are nodes."""
    on_known_sites: int
    with_an_effect: int
    renumbered: list[str]
    perturbations: list[str]
    regulators: dict[str, int]
    """How many of each kind were scored."""
    replicated: bool
    direct: int
    indirect: int
    walked: int | None
    """The number of nodes that indirect edges were sought between, or None for all of them."""
    findings: list[Finding]
    doubtful: int = 0
    """How many edges were left out as predicted or implausible."""
    assumptions: tuple[Statement, ...] = ()

    def statements(self) -> list[Statement]:
        """Give the shown condition's findings, and the others' in brief."""
        alike: dict[str, list[str]] = {}
        for found in self.findings[1:]:
            alike.setdefault(found.in_brief(), []).append(found.title)
        others = [f"In {joined(titles)}, {what}." for what, titles in alike.items()]
        if (more := sum(map(len, [*alike.values()][_MOST_CONDITIONS - 1 :]))) > 0:
            others[_MOST_CONDITIONS - 1 :] = [f"The tables have {counted(more, 'more condition')}."]
        said = [*self.findings[0].statements(is_alone=not others), *self.assumptions]
        if self.perturbations:
            said.append(Statement("Assumed", f"Taken as known: {joined(self.perturbations)}."))
        return said + [Statement("Found", " ".join(others))] * bool(others)

    def lines(self) -> list[Line]:
        """Describe the map and the shown condition, and give the next ones a line each."""
        lines = []
        if sites := self.measured.get("site"):
            known = f"{self.on_known_sites:,} have a known enzyme, and {self.with_an_effect:,}"
            known += " a known effect"
            if self.renumbered:
                known += f". Antibodies were renumbered: {listing(self.renumbered, 3)}"
            lines.append(("Sites", f"Of {counted(sites, 'row')}, {known}"))
        if sites and self.doubtful:
            edges = counted(self.doubtful, "edge")
            lines.append(
                ("", f"Left out as doubtful: {edges}, such as sites that no curated database has")
            )
        edges = (
            f"{counted(self.direct, 'direct link')} and {counted(self.indirect, 'longer route')}"
        )
        if self.walked and self.indirect:
            edges += f", the latter among the {self.walked:,} strongest changes"
        scored = ", ".join(counted(n, kind) for kind, n in self.regulators.items())
        lines.append(("Map", edges + f"; scored {scored}" * bool(scored)))
        lines += self.findings[0].lines()
        lines += [found.line() for found in self.findings[1:_MOST_CONDITIONS]]
        if (more := len(self.findings) - _MOST_CONDITIONS) > 0:
            lines.append(("", f"The tables have {counted(more, 'further condition')}"))
        return lines

    def methods(self) -> str:
        """Describe the map and the regulators for a paper."""
        sentences = [
            f"Each of {counted(sum(self.measured.values()), 'measurement')} was a node of its own, "
            "in a network with separate nodes for a protein's activity, its amount and each of "
            "its sites.",
            *(its.text for its in self.assumptions),
            *self._evidence_methods(),
            f"Links through one protein ({self.direct:,}) were all kept.",
            (
                f"Longer ones ({self.indirect:,}) were chosen by mean first-passage time "
                f"({REDUCTION_PAPER})"
                + (f" among the {self.walked:,} strongest changes." if self.walked else ".")
            )
            * bool(self.indirect),
            "A link agreed with the data if both ends changed and the target moved as the link's "
            "sign predicts, and conflicted if it moved the other way. Counts for links between "
            f"measurements of different proteins were compared with {SHUFFLES} shuffles of the "
            "values among proteins.",
        ]
        if any(found.direct.p is not None for found in self.findings):
            sentences.append(
                "Where rows had p-values, the larger of that test's p-value and Simes's "
                "combination of theirs was adjusted across conditions by the Benjamini-Hochberg "
                "method."
            )
        if self.renumbered:
            sentences.append(
                f"Antibodies' sites were read as follows: {', '.join(self.renumbered)}."
            )
        if self.perturbations:
            sentences.append(f"Taken as known: {', '.join(self.perturbations)}.")
        return " ".join(sentences + (self._regulator_methods() if self.regulators else []))

    def _evidence_methods(self) -> list[str]:
        if not self.measured.get("site"):
            return []
        left_out = (
            f"We left out {counted(self.doubtful, 'edge')} as doubtful: sites that no curated "
            "database had, indirect effects, and enzymes that did not fit their site."
        )
        return [
            left_out * bool(self.doubtful),
            "A sign that sources disputed counted as none. Whether a site activates or inhibits "
            "was taken from the user's annotation, else from the site's own signed edges, else "
            "from a model-labelled list of well-known sites, else from the undisputed signs of "
            "its enzymes on its protein.",
        ]

    def _regulator_methods(self) -> list[str]:
        scored = " and ".join(counted(n, kind) for kind, n in self.regulators.items())
        sentences = [
            f"The activity of {scored} was the t value of a regression of all changes on their "
            "signed targets (Badia-i-Mompel et al., 2022, doi:10.1093/bioadv/vbac016). A link "
            f"weighed s (s / b)^{SPECIFICITY}, with s its support by papers and databases and b "
            f"the best for its target, and a factor's repression {REPRESSED:g} times that. t was "
            "multiplied by sqrt(e / (e + h)), with e the sum of the squared weights, and h "
            f"{HALF_TRUSTED[FACTOR]:g} for a factor and {HALF_TRUSTED[KINASE]:g} for an enzyme."
        ]
        if set(self.regulators) - {FACTOR}:
            sentences.append("Sites' changes were first damped, as asinh(z / 2) of their robust z.")
        bare = [found.title for found in self.findings if found.untested]
        if any(found.confirmed is not None for found in self.findings):
            at_all = "Simes's combination of its targets' own p-values"
            if self.replicated:
                at_all += (
                    " or a moderated t-test of their mean in each sample (the lesser, doubled)"
                )
            sentences.append(
                "A regulator's p-value was the larger of two, from its targets' normal scores of "
                f"rank against those of other genes, and from {at_all}. These were adjusted in "
                "each condition by the Benjamini-Hochberg method."
            )
        if bare:
            sentences.append(
                f"With no replicates or p-values in {listing(bare)}, regulators were ranked there, "
                "and not tested."
            )
        sentences.append(
            f"A regulator was grouped under a stronger one if its |t| fell by {LEAST_FALL:.0%} "
            f"or more, to below {ECHO:g}, once that was regressed out, or if they were factors of "
            "one family that share targets."
        )
        return sentences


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
    tested = _between_proteins(response) & ~response.inferred
    classes = tested & edges.direct, tested & ~edges.direct
    counts = list(on_all_cores(lambda own: _agreement_counts(response, own, seed), classes))
    order = dict.fromkeys([shown, *map(data.conditions.index, in_time_order(data.conditions))])
    sites = nodes.about[nodes.are("site")]
    facts = ResponseFacts(
        measured=dict(Counter(nodes.about["kind"][nodes.are(*_MEASURED_KINDS)].tolist())),
        on_known_sites=int((sites["known_sites"] != "").sum()) if len(sites) else 0,
        with_an_effect=int((sites["effect"] != "").sum()) if len(sites) else 0,
        renumbered=[site for matched in assays for site in matched.sites.renumbered],
        perturbations=nodes.about["name"][nodes.are(PERTURBATION)].tolist(),
        regulators=dict(Counter(regulators["kind"])),
        replicated=any(own.replicates for own in data.experiment.assays),
        direct=int(edges.direct.sum()),
        indirect=int((~edges.direct).sum()),
        walked=response.walked,
        findings=[_finding(response, regulators, k, counts[0][k], counts[1][k]) for k in order],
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


def _between_proteins(response: Response) -> Bools:
    """Mark the edges between different proteins, since one protein's sites move together."""
    nodes, edges = response.nodes, response.edges
    named = incidence(
        nodes.readouts.feature, nodes.readouts.protein, (len(nodes), len(response.network.nodes))
    )
    return np.asarray(named[edges.source].multiply(named[edges.target]).sum(axis=1) == 0)


def _agreement_counts(response: Response, tested: Bools, seed: int) -> list[Agreement]:
    """Count, in each condition, the `tested` edges that agree and conflict.

    The p-value is the larger of two: against values shuffled among the proteins on those edges,
    and for any row's having changed at all.
    """
    nodes, edges = response.nodes, response.edges
    joined = np.union1d(edges.source[tested], edges.target[tested])
    shuffled, group = joined[nodes.are(*_MEASURED_KINDS)[joined]], np.full(len(nodes), -1)
    group[shuffled] = nodes.genes[shuffled]
    ends = edges.source[tested], edges.target[tested]
    assay = nodes.kinds if len(response.data.assays) > 1 else None
    found = agreement(
        nodes.moves, *ends, edges.sign[tested], group, seed, response.responses, assay
    )
    p = np.maximum(found.p, _any_change(response.data.experiment))
    tests = (np.where(np.isnan(p), np.array(None), q) for q in (p, *false_discovery_rates(p[None])))
    arrays = found.agreeing, found.conflicting, *found.by_chance.T, *tests
    return list(map(Agreement, *(array.tolist() for array in arrays)))


def _any_change(experiment: Experiment) -> Floats:
    """Test in each condition that no row changed, by Simes's rule. Bare ratios make it NaN."""
    least = [
        experiment.in_all_conditions(own, false_discovery_rates(own.unadjusted_p), 1.0)
        for own in experiment.assays
    ]
    each = [np.fmin.reduce(own, axis=1) for own in least]
    return np.asarray(np.min(each, axis=0) * len(each)).clip(max=1)


def _finding(
    response: Response, regulators: pd.DataFrame, k: int, direct: Agreement, indirect: Agreement
) -> Finding:
    """Gather the findings in condition `k`, given its direct and indirect edges' agreement."""
    nodes, edges, condition = response.nodes, response.edges, response.conditions[k]
    labels, level = nodes.about["label"].to_numpy(), response.data.facts.changed_fdr
    changes = np.where(nodes.are(*_MEASURED_KINDS) & (nodes.moves[k] != 0), nodes.shrunken[k], 0.0)
    active = np.where(nodes.leads(k), nodes.activity[k], 0.0)
    leading = np.concatenate([nodes.highest(way * active, _MOST_NAMED) for way in (1, -1)])
    leading = leading[np.argsort(-np.abs(active[leading]), kind="stable")]
    rows = np.append(causes(response, k), links_in_order(response, k))
    rows = rows[edges.direct[rows] & (response.verdicts[k, rows] > 0)][:_MOST_NAMED]
    ends = zip(
        labels[edges.source[rows]], edges.sign[rows], labels[edges.target[rows]], strict=True
    )
    fdr = regulators[condition.column("fdr")].dropna()
    significant = regulators.loc[fdr[fdr <= level].sort_values(kind="stable").index]
    is_panel = any(assay.features.are_antibodies for assay in response.data.assays)
    unsupported = significant["name"][~significant["undetected"].astype(bool)]
    return Finding(
        condition=condition.name,
        title=condition.title,
        up=list(dict.fromkeys(labels[nodes.highest(changes, _MOST_NAMED)])),
        down=list(dict.fromkeys(labels[nodes.highest(-changes, _MOST_NAMED)])),
        leaders=[_leader(nodes, k, row) for row in leading],
        confirmed=len(significant) if len(fdr) else None,
        unsupported=[] if len(leading) or is_panel else list(unsupported),
        untested=len(fdr) < len(regulators[condition.column("activity")].dropna()),
        runners_up=_runners_up(regulators, condition),
        links=[f"{a} {'->' if sign > 0 else '-|'} {b}" for a, sign, b in ends],
        direct=direct,
        indirect=indirect,
    )


def _leader(nodes: Nodes, condition: int, row: int) -> Leader:
    fdr = float(nodes.fdr[condition, row])
    return Leader(
        name=nodes.about["label"][row],
        is_factor=nodes.about["kind"][row] == FACTOR,
        activity=float(nodes.activity[condition, row]),
        fdr=None if np.isnan(fdr) else fdr,
        echoes=nodes.echoes(condition, row),
    )


def _runners_up(regulators: pd.DataFrame, condition: Condition) -> dict[str, list[str]]:
    """Name the most active of a kind of regulator that has no leader, if another kind has one."""
    table = regulators.assign(t=regulators[condition.column("activity")]).dropna(subset="t")
    table = table.sort_values("t", key=abs, ascending=False, kind="stable")
    leading = set(table["kind"][table["name"] == table[condition.column("leader")]])
    best = {kind: table[table["kind"] == kind][:_MOST_NAMED] for kind in (FACTOR, KINASE)}
    return {
        kind: [f"{name} {t:+.1f}" for name, t in zip(own["name"], own["t"], strict=True)]
        for kind, own in best.items()
        if leading and len(own) and kind not in leading
    }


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
        yield assumed(
            "Nothing says whether a site activates or inhibits its protein.",
            say("Add a network such as signor, or a list of antibodies with {}.", ID_MAP),
        )


def _two_lists(first: str, these: list[str], second: str, those: list[str]) -> str:
    """Format two labelled lists of names, as "up: A, B; down: C", leaving out an empty one."""
    sides = ((first, these), (second, those))
    return "; ".join(f"{way}: {', '.join(names)}" for way, names in sides if names)
