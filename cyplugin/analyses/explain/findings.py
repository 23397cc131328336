"""What `explain` found in one condition: the largest changes, the regulators and the links."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from cyplugin.analyses.explain.agreement import Agreement
from cyplugin.analyses.explain.nodes import FACTOR, KINASE, MEASURED_KINDS, Nodes
from cyplugin.analyses.explain.regulator_view import causes
from cyplugin.analyses.explain.response import Response
from cyplugin.analyses.explain.views import links_in_order
from cyplugin.base.wording import Line, counted, listing
from cyplugin.model.experiment import Condition
from cyplugin.model.facts.statements import NOT_A_TEST, Statement, joined, largest_changes

_MOST_NAMED, _MOST_ECHOES, _MOST_STATED = 5, 3, 3
_WEAK = 2.0
"""The findings name a regulator with less activity than this only if there is no stronger one."""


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
        kinds = (
            (enzymes, "the sites it acts on", "the sites they act on"),
            (factors, "its target genes", "their target genes"),
        )
        for own, of_one, of_several in kinds:
            if own:
                targets = of_several if own[1:] else of_one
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


def finding_in(
    response: Response, regulators: pd.DataFrame, k: int, direct: Agreement, indirect: Agreement
) -> Finding:
    """Gather the findings in condition `k`, given its direct and indirect edges' agreement."""
    nodes, edges, condition = response.nodes, response.edges, response.conditions[k]
    labels, level = nodes.about["label"].to_numpy(), response.data.facts.changed_fdr
    changes = np.where(nodes.are(*MEASURED_KINDS) & (nodes.moves[k] != 0), nodes.shrunken[k], 0.0)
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


def _two_lists(first: str, these: list[str], second: str, those: list[str]) -> str:
    """Format two labelled lists of names, as "up: A, B; down: C", leaving out an empty one."""
    sides = ((first, these), (second, those))
    return "; ".join(f"{way}: {', '.join(names)}" for way, names in sides if names)
