"""What the gene table did for a match, or could do."""

from dataclasses import dataclass

from cyplugin.base.options import GET_GENES
from cyplugin.base.wording import Line, counted, listing, say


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
