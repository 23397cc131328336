"""What the gene table did for a match, or could do."""

from dataclasses import dataclass

from cyplugin.base.options import GET_GENES
from cyplugin.base.options.tables import COLLAPSE, ID_MAP, Collapse
from cyplugin.base.wording import Line, Message, counted, listing, say
from cyplugin.model.facts.assay import AssayFacts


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
    species: tuple[str, str] | None
    """What the table's and the network's genes look like, if that differs."""
    by_orthologue: bool
    genes: GeneFacts

    def lines(self) -> list[Line]:
        """Say what matched, how the numbers were read, and what looks wrong."""
        lines = [("Matched", self._matched())]
        if self.genes_without:
            some = "" if self.genes_without == len(self.genes_without_examples) else "such as "
            genes = f"{counted(self.genes_without, 'gene')} of the network: {some}"
            lines.append(("No value", genes + listing(self.genes_without_examples, 12)))
        lines += self.genes.lines() + super().lines()
        if self.species:
            table, network = self.species
            names = f"The table has {table} genes, and the network {network} genes. They met by "
            missed = "spelling, which misses orthologues such as Trp53 and TP53"
            spelling = say("{}; for those, use {} once, or {}", missed, GET_GENES, ID_MAP)
            how = self.id_map or ("orthologue" if self.by_orthologue else spelling)
            lines.append(("Species", Message(names, how, ". Site numbers are not carried over")))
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
        if self.species:
            how = "orthologue" if self.by_orthologue else "the spelling of symbols"
            sentences.append(f"Genes of different species were matched by {self.id_map or how}.")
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
