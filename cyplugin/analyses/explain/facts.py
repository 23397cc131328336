"""What `explain` found, as data and in plain words."""

from dataclasses import dataclass

from cyplugin.base.wording import Line, counted, listing
from engine.statistics.agreement import SHUFFLES

_MOST_CONDITIONS = 6
_LEVEL = 0.05


@dataclass(frozen=True)
class Count:
    """How many edges agree and conflict, and what shuffled values give."""

    agreeing: int
    conflicting: int
    agreeing_by_chance: float
    conflicting_by_chance: float
    p: float
    fdr: float
    """Adjusted across the conditions, of which the summary leads with the best."""

    @property
    def chance(self) -> str:
        """Give the p-value, and the FDR if that is another number."""
        return f"p = {self.p:.2g}" + f"; FDR {self.fdr:.2g} across conditions" * (self.fdr > self.p)

    def __str__(self) -> str:
        by_chance = f"{self.agreeing_by_chance:,.1f} and {self.conflicting_by_chance:,.1f}"
        return f"{self.agreeing:,} agree and {self.conflicting:,} conflict (shuffled: {by_chance})"


@dataclass(frozen=True)
class Finding:
    """What happened in one condition."""

    condition: str
    title: str
    up: list[str]
    down: list[str]
    """The largest changes among the nodes."""
    more_active: list[str]
    less_active: list[str]
    """The leading regulators, with their activity."""
    confirmed: int | None
    """How many regulators differ between the groups of replicates, if there are any."""
    links: list[str]
    """The strongest direct edges that agree."""
    direct: Count
    indirect: Count

    def lines(self) -> list[Line]:
        """Say what changed, what may be behind it, and how far the links agree."""
        changes = _both_ways("up", self.up, "down", self.down) or "nothing in the network changed"
        lines = [("Found", f"In {self.title}, {changes}")]
        if regulators := _both_ways(
            "more active", self.more_active, "less active", self.less_active
        ):
            proof = "This is a ranking, not a test"
            if self.confirmed is not None:
                proof = f"Replicates confirm {counted(self.confirmed, 'regulator')} (marked *)"
                proof = proof if self.confirmed else "The replicates confirm none: it is a ranking"
            lines.append(("", f"Judged by their targets, {regulators}. {proof}"))
        if self.links:
            lines.append(("", f"Known links that agree: {', '.join(self.links)}"))
        if self.direct.agreeing + self.direct.conflicting:
            claim = "more agreement than" if self.direct.fdr <= _LEVEL else "within what"
            claim += f" chance gives ({self.direct.chance})"
            lines.append(("", f"Direct links between proteins: {self.direct}. That is {claim}"))
        if self.indirect.agreeing + self.indirect.conflicting:
            lines.append(("", f"Longer routes: {self.indirect}. Take them as hypotheses"))
        return lines

    def line(self) -> Line:
        """Say the most telling of that in a few words."""
        regulators = _both_ways("more active", self.more_active[:2], "less", self.less_active[:2])
        changes = _both_ways("up", self.up[:2], "down", self.down[:2])
        count = self.direct
        judged = f"{count.agreeing:,} of {count.agreeing + count.conflicting:,} links agree"
        parts = [regulators or changes]
        if count.agreeing:
            parts.append(f"{judged} (FDR {count.fdr:.2g}), such as {self.links[0]}")
        return "Also", f"In {self.title}, {'; '.join(filter(None, parts)) or 'nothing changed'}"


@dataclass(frozen=True)
class ResponseFacts:
    """The map, and what it says of each condition. The shown condition comes first."""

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
    findings: list[Finding]

    def lines(self) -> list[Line]:
        """Describe the map and the shown condition, and give the next ones a line each."""
        lines = []
        if sites := self.measured.get("site"):
            known = f"{self.on_known_sites:,} have a known enzyme, and {self.with_an_effect:,}"
            known += " a known effect"
            if self.renumbered:
                known += f". Antibodies were renumbered: {listing(self.renumbered, 3)}"
            lines.append(("Sites", f"Of {counted(sites, 'row')}, {known}"))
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
            "Each row of the table was a node of its own, in a network with separate nodes for a "
            "protein's activity, its amount and each of its sites.",
            f"Links through one protein ({self.direct:,}) were all kept, and longer ones "
            f"({self.indirect:,}) were chosen by mean first-passage time.",
            "A link agreed with the data if both ends changed and the target moved as the link's "
            "sign predicts, and conflicted if it moved the other way. Counts for links between "
            f"measurements of different proteins were compared with {SHUFFLES} shuffles of the "
            "values among proteins, and the p-values were adjusted across conditions by the "
            "Benjamini-Hochberg method.",
        ]
        if self.renumbered:
            sentences.append(
                f"Antibodies' sites were read as follows: {', '.join(self.renumbered)}."
            )
        if self.perturbations:
            sentences.append(f"Taken as known: {', '.join(self.perturbations)}.")
        if self.regulators:
            scored = " and ".join(counted(n, kind) for kind, n in self.regulators.items())
            sentences.append(
                f"The activity of {scored} was the t value of a regression of all changes on their "
                "signed targets (Badia-i-Mompel et al., 2022, doi:10.1093/bioadv/vbac016)."
            )
            if self.replicated:
                sentences.append("Each sample's activities were compared by a moderated t-test.")
        return " ".join(sentences)


def _both_ways(first: str, these: list[str], second: str, those: list[str]) -> str:
    sides = ((first, these), (second, those))
    return "; ".join(f"{way}: {', '.join(names)}" for way, names in sides if names)
