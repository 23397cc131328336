"""The summary's facts on the response map, and its part of the methods paragraph."""

from dataclasses import dataclass

from cyplugin.analyses.explain.findings import Finding
from cyplugin.analyses.explain.nodes import FACTOR, KINASE
from cyplugin.analyses.explain.regulators import HALF_TRUSTED
from cyplugin.analyses.explain.regulons import REPRESSED
from cyplugin.base.wording import Line, counted, listing
from cyplugin.model.facts.statements import Statement, joined
from cyplugin.model.facts.walks import REDUCTION_PAPER
from engine.statistics.agreement import SHUFFLES
from engine.statistics.regulators import ECHO, LEAST_FALL, SPECIFICITY

_MOST_CONDITIONS = 6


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
        scored = joined(counted(n, kind) for kind, n in self.regulators.items())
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
