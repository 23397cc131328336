"""The summary's facts on an assay: how its table was read, and how its rows matched nodes."""

from dataclasses import dataclass, field

from cyplugin.base.options import GET_GENES
from cyplugin.base.options.tables import (
    CHANGED_FDR,
    CHANGED_LOG2,
    COLLAPSE,
    ID_MAP,
    SCALE,
    UNSHRUNKEN,
    Collapse,
)
from cyplugin.base.wording import Line, Message, counted, listing, say
from cyplugin.model.facts.samples import GroupFacts, Switched
from cyplugin.model.facts.species import SpeciesFacts

LEAST_CHANGE = 0.3
"""The log2 ratio from which a gene counts as changed, where there is no adjusted p-value."""

_SCALE_REASONS = {
    "option": "as you said",
    "name": "from the column name",
    "layout": "as this layout has them",
    "assumed": Message("assumed because some are negative; if not, use ", SCALE),
    "size": "abundances, too large to be logarithms",
    "intensity": "intensities, too small not to be logarithms",
    "counts": "turned into log2 counts per million",
    "logarithms": "some are negative, so they are logarithms already",
    "unscaled": Message("add ", SCALE.set_to("ratio"), " to take logarithms first"),
}
_PREPARED = {
    "turned": "Comparisons that had the control first were turned round.",
    "counts": "Counts were converted to log2 counts per million, with a prior count of 2 and TMM "
    "library sizes, and genes with fewer than about 10 reads were left out.",
    "offset": "One millionth of the mean sample's total was added to each abundance, and genes "
    "below that in every sample were left out.",
    "damped": "For the walk, one millionth of the mean sample's total was added to each abundance.",
    "aligned": "Samples were aligned by their medians, and rows that no group had in more than "
    "half of its samples were left out.",
}


@dataclass(frozen=True, kw_only=True)
class AssayFacts:
    """A table, and what became of its columns."""

    table: str
    layout: str | None
    """The tool whose table it was recognised as."""
    rows: int
    key: str | None
    """The table's identifier column, or None if the values are node columns."""
    by: list[str]
    """In a long table, the columns that name each row's condition."""
    conditions: list[str]
    cohort: bool
    scales: list[str]
    scale_reason: str
    control: str | None
    groups: GroupFacts | None
    prepared: list[str]
    """How abundances were made comparable."""
    left_out: list[str]
    """The columns of numbers that were not used."""
    constant: list[str]
    """The conditions that were left out because they do not vary."""
    infinite: int
    """How many ratios of zero or infinity were taken as no value."""
    rejected: dict[str, int]
    """How many rows were set aside, for each reason."""
    statistics: list[str]
    """The columns of errors and p-values."""
    replicated: bool
    shrunken: bool
    flattened: list[str]
    """The conditions whose changes all shrank to 0."""
    changed_fdr: float
    changed_log2: float | None
    switched: list[Switched] = field(default_factory=list)
    changed: dict[str, int] = field(default_factory=dict)
    """The number of changed rows in each condition."""
    tested: list[str] = field(default_factory=list)
    """The conditions that have adjusted p-values."""
    with_raw_p: list[str] = field(default_factory=list)
    """The conditions that have only unadjusted ones."""

    def least_change(self, tested: bool) -> float:
        """Return the least log2 ratio that counts as changed, with or without an FDR."""
        default = 0.0 if tested else LEAST_CHANGE
        return default if self.changed_log2 is None else self.changed_log2

    def lines(self) -> list[Line]:
        """Say how the numbers were read, what was not, and what changed."""
        lines = [("Values", self._read())]
        lines += [self.groups.line()] if self.groups else []
        lines += [("Left out", "; ".join(self._omissions()))] if self._omissions() else []
        lines += [] if self.cohort else [("Changed", self._changed())]
        if self.switched:
            rows = "; ".join(map(str, self.switched[:4]))
            lines.append(("On or off", f"{rows}. These count as changed, with no ratio or p-value"))
        if self.flattened:
            noise = f"No change in {listing(self.flattened)} stands out from its error, so all "
            advice = say(
                "shrank to 0 and flux shows nothing. {} takes them as they are", UNSHRUNKEN
            )
            lines.append(("Warning", noise + advice))
        return lines

    def methods(self) -> str:
        """Describe the measurements for a paper."""
        if self.cohort:
            return "Counts were converted to log2 counts per million." * ("counts" in self.scales)
        scales = " and ".join(self.scales).replace("ratio", "linear")
        against = f", and expressed relative to {self.control}" if self.control else ""
        sentences = [f"Values were taken to be on a {scales} scale{against}."]
        sentences += [_PREPARED[step] for step in self.prepared]
        if self.groups:
            sentences.append(self.groups.methods(tested=self.replicated))
        if self.shrunken:
            sentences.append(
                "The walk took each change's posterior mean, given its standard error, under a "
                "zero-centred mixture of normals (Stephens, 2017, "
                "doi:10.1093/biostatistics/kxw041)."
            )
        if self.with_raw_p:
            where = listing(self.with_raw_p)
            sentences.append(f"In {where}, a change had to have {self._raw_p_rule()}.")
        if self.switched:
            sentences.append(
                "Rows found in at least three quarters of one group's samples and in none of the "
                "other's were given a direction but no ratio, and counted as changed, down to the "
                "intensity at which shuffled labels would give a fifth as many."
            )
        if self.infinite:
            sentences.append("Ratios of zero or infinity were taken as missing.")
        return " ".join(sentences)

    def _read(self) -> str:
        cohort = f"a cohort of {len(self.conditions):,} samples"
        what = cohort if self.cohort else listing(self.conditions, 5)
        what = f"{self.layout} table: {what}" if self.layout else what
        what += f" (from the rows' {' and '.join(self.by)})" if self.by else ""
        what += f" against {self.control}" if self.control else ""
        reason = _SCALE_REASONS[self.scale_reason]
        sentence = f"{what}, read as {' and '.join(self.scales)} (" + reason + ")"
        sentence += ", turned round to be against the control" * ("turned" in self.prepared)
        if self.statistics:
            sentence += f", with {listing(self.statistics, 4)}"
        if self.shrunken:
            sentence += ". Nodes show these; the walk shrinks uncertain ones"
        elif {"damped", "offset"} & set(self.prepared):
            sentence += ". Small abundances are damped"
        return sentence

    def _omissions(self) -> list[str]:
        omitted = [f"the numbers in {listing(self.left_out)}"] if self.left_out else []
        if self.constant:
            omitted.append(f"{listing(self.constant)}, where all values are the same")
        if self.infinite:
            omitted.append(f"{counted(self.infinite, 'ratio')} of zero or infinity")
        return omitted + [f"{counted(n, 'row')} ({why})" for why, n in self.rejected.items()]

    def _raw_p_rule(self) -> str:
        least = self.least_change(tested=False)
        return f"an unadjusted p of at most {self.changed_fdr:g} and a log2 ratio beyond {least:g}"

    def _changed(self) -> str:
        rules = []
        if self.tested:
            least = self.least_change(tested=True)
            rules.append(
                f"an FDR of at most {self.changed_fdr:g}"
                + f" and a log2 ratio beyond {least:g}" * bool(least)
            )
        if self.with_raw_p:
            rules.append(self._raw_p_rule())
        if len(self.tested) + len(self.with_raw_p) < len(self.conditions):
            rules.append(f"a log2 ratio beyond {self.least_change(tested=False):g}")
        counts = listing((f"{count:,} in {name}" for name, count in self.changed.items()), 5)
        if len(self.changed) == 1:
            counts = f"{sum(self.changed.values()):,}"
        option = CHANGED_FDR if self.tested or self.with_raw_p else CHANGED_LOG2
        return Message(f"rows with {' or, with none, '.join(rules)} (see ", option, f"): {counts}")


@dataclass(frozen=True)
class Dispute:
    """A node whose label and database ID name different genes."""

    label: str
    gene_of_id: str
    taken: str

    def __str__(self) -> str:
        return f"{self.label} (with the ID of {self.gene_of_id}) as {self.taken}"


@dataclass(frozen=True)
class GeneFacts:
    """The nodes that owe their rows to the gene table or, without it, those that might."""

    matched: int = 0
    examples: tuple[str, ...] = ()
    """As "node = row". The best connected, which readers know, come first."""
    disputes: tuple[Dispute, ...] = ()
    could_match: int = 0

    def lines(self) -> list[Line]:
        """Count the nodes, and the disputes."""
        lines = []
        if self.matched:
            some = "" if self.matched == len(self.examples) else "such as "
            found = f"{counted(self.matched, 'node')} matched by the gene table: {some}"
            lines.append(("Names", found + listing(self.examples, len(self.examples))))
        if self.disputes:
            where = f"Label and ID name different genes on {counted(len(self.disputes), 'node')}"
            lines.append(("Disputed", f"{where}. CyFlux took {listing(self.disputes, 3)}"))
        if self.could_match:
            some = f"Up to {counted(self.could_match, 'gene')} with no value"
            advice = say("{} may be in the table under another name or ID. ", some)
            lines.append(("Names", advice + say("To match those, use {} once", GET_GENES)))
        return lines

    def methods(self) -> str:
        """Say that names were translated, if any were."""
        how = "by another name, a database ID or an orthologue of the gene"
        return f"Of the nodes, {self.matched:,} were matched {how}." if self.matched else ""


_TAKEN = {
    "total": "the total protein, else the site that changes most",
    "site": "the site that changes most, else the total protein",
    "strongest": "the one that changes most",
}


@dataclass(frozen=True, kw_only=True)
class ValueFacts(AssayFacts):
    """Also what became of the table's rows, and of the network's nodes."""

    node_column: str
    id_map: str | None
    matched_rows: int
    empty_rows: int
    """How many of the matched rows have no value."""
    averaged_rows: int = 0
    passed_over: int = 0
    """How often an antibody or site was not used, because its node has a better one."""
    collapse: Collapse
    nodes_with_a_value: int
    genes_without: int
    """How many of the network's genes have no value."""
    genes_without_examples: list[str]
    """The best connected of them."""
    unmatched_examples: list[str]
    """Rows that found no node, unless the table is far too large for those to be of interest."""
    dates: list[str]
    """Identifiers that a spreadsheet turned into dates."""
    looks_like_antibodies: bool
    placement: SpeciesFacts
    genes: GeneFacts

    def lines(self) -> list[Line]:
        """Say what matched, how the numbers were read, and what looks wrong."""
        lines = [("Matched", self._matched())]
        if self.genes_without:
            some = "" if self.genes_without == len(self.genes_without_examples) else "such as "
            genes = f"{counted(self.genes_without, 'gene')} of the network: {some}"
            lines.append(("No value", genes + listing(self.genes_without_examples, 12)))
        lines += self.genes.lines() + super().lines()
        lines += self.placement.lines(self.id_map)
        if self.dates:
            advice = "Restore their names, in a column formatted as text"
            some = listing(dict.fromkeys(self.dates))
            dates = f"A spreadsheet turned genes into dates: {some}. {advice}"
            lines.append(("Warning", dates))
        if self.looks_like_antibodies:
            advice = Message("If they name antibodies, give a table of their genes with ", ID_MAP)
            lines.append(("Warning", "Many rows match no node. " + advice))
        return lines

    def methods(self) -> str:
        """Describe the measurements for a paper."""
        nodes = counted(self.nodes_with_a_value, "node")
        what = counted(len(self.conditions), "sample" if self.cohort else "condition")
        if not self.cohort and len(self.conditions) <= 6:
            what += f" ({', '.join(self.conditions)})"
        sentences = [f"Node attributes gave values to {nodes} in {what}."]
        if self.key:
            through = f" through {self.id_map}" if self.id_map else ""
            sentences = [
                f"Of {counted(self.rows, 'row')} in {self.table}, {self.matched_rows:,} matched "
                f"the network{through} and gave values to {nodes} in {what}."
            ]
        sentences.append(self.genes.methods())
        sentences.append(self.placement.methods(self.id_map))
        sentences.append(super().methods())
        if self.averaged_rows:
            sentences.append("Several rows for one node were averaged on the log scale.")
        if self.passed_over:
            taken = _TAKEN[self.collapse].replace("changes", "changed")
            sentences.append(f"Of several antibodies or sites, a node took {taken}.")
        return " ".join(sentences)

    def _matched(self) -> str:
        matched = f"{counted(self.nodes_with_a_value, 'node')} with a value"
        if self.key:
            by_map = f", by {self.id_map}" if self.id_map else ""
            matched += (
                f": {self.matched_rows:,} of {counted(self.rows, 'row')} in {self.table} match "
                f"({self.key} = node {self.node_column}{by_map})"
            )
        if self.key and self.empty_rows:
            too_low = {"counts", "offset", "aligned"} & set(self.prepared)
            why = "detected too faintly or too seldom" if too_low else "no usable number"
            matched += f"; {self.empty_rows:,} of those gave no value ({why})"
        if self.averaged_rows:
            matched += f"; {counted(self.averaged_rows, 'repeated row')} averaged"
        if self.passed_over:
            matched += f". Of several antibodies or sites, a node takes {_TAKEN[self.collapse]}"
            matched += Message(" (see ", COLLAPSE, ")")
        if self.unmatched_examples:
            matched += f". No node for {listing(self.unmatched_examples, 5)}"
            matched += " and others" * (self.rows - self.matched_rows > 5)
        return matched
