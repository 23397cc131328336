"""The species of a table and a network, and what became of the table's sites between them."""

from dataclasses import dataclass

from cyplugin.base.options import GET_GENES, GET_SEQUENCES
from cyplugin.base.options.tables import ID_MAP, SPECIES, Organism
from cyplugin.base.wording import Line, Message, say
from cyplugin.model.facts.statements import Statement, note


@dataclass(frozen=True)
class SpeciesFacts:
    """How rows met nodes across species and isoforms."""

    table: Organism | None = None
    network: Organism | None = None
    differ: bool = False
    by_orthologue: bool = False
    sites: int = 0
    """How many sites were to be placed by sequence. Each counts once for each of its nodes."""
    renumbered: int = 0
    """How many of those placed have another number on the network's protein."""
    withheld: int = 0
    """How many sites meet none of their node's, with or without the sequences."""
    lacks_sequences: bool = False
    """Whether there are sites that the protein sequences would have placed or checked."""

    @property
    def placed(self) -> int:
        """How many of the `sites` have a counterpart."""
        return self.sites - self.withheld

    @property
    def has_news(self) -> bool:
        """Whether the sequences decided anything: not if all sites are as their numbers say."""
        return bool(self.sites and (self.differ or self.renumbered or self.withheld))

    def statements(self, id_map: str | None) -> list[Statement]:
        """Say so if knowledge of one species was applied to another, or sites went unchecked."""
        said = []
        if self.differ:
            text = f"What is known of {self.network} genes was taken to hold for their "
            text += "orthologues." if self.table == "other" else f"{self.table} orthologues."
            advice = say(
                "They met by spelling, which misses some. Use {} once, or {}.", GET_GENES, ID_MAP
            )
            said.append(Statement("Assumed", text, "" if id_map or self.by_orthologue else advice))
        if self.lacks_sequences or 2 * self.placed < self.sites:
            said.append(note(self.lines(id_map)[-1][1] + "."))
        return said

    def lines(self, id_map: str | None) -> list[Line]:
        """Name the species if they differ, and count the sites that moved or were lost."""
        lines: list[Line] = []
        if self.differ:
            table = "another species'" if self.table == "other" else self.table
            names = f"The table has {table} genes, and the network {self.network} genes. "
            missed = "spelling, which misses orthologues such as Trp53 and TP53"
            spelling = say("{}; for those, use {} once, or {}", missed, GET_GENES, ID_MAP)
            how = id_map or ("orthologue" if self.by_orthologue else spelling)
            lines.append(("Species", Message(names, "They met by ", how)))
        if self.lacks_sequences and self.differ:
            text = "Site numbers are not carried over. To place the sites by sequence, use {} once"
            lines.append(("Numbers", say(text, GET_SEQUENCES)))
        elif self.lacks_sequences:
            text = "Sites were taken as they stand. To check species and isoforms, use {} once"
            lines.append(("Numbers", say(text, GET_SEQUENCES)))
        elif self.has_news:
            text = f"{self.placed:,} of {self.sites:,} sites were placed by sequence"
            text += f", {self.renumbered:,} under another number (in brackets)" * (
                self.renumbered > 0
            )
            if self.table == "other" and 2 * self.placed < self.sites:
                advice = "{}. The residues fit no human, mouse or rat protein well. Add a column "
                text = say(advice + "of sequence windows, or use {}", text, SPECIES)
            lines.append(("Numbers", text))
        return lines

    def methods(self, id_map: str | None) -> str:
        """Say how genes and sites were carried over, if they were."""
        sentences = []
        if self.differ:
            how = "orthologue" if self.by_orthologue else "the spelling of symbols"
            table = "" if self.table in (None, "other") else f"{self.table} "
            sentences.append(
                f"The table's {table}genes were matched to the network's {self.network} genes by "
                f"{'a table of identifiers' if id_map else how}."
            )
        if self.lacks_sequences:
            fate = "were not carried over" if self.differ else "were taken as they stood"
            sentences.append(f"Site numbers {fate}, with no check against protein sequences.")
        if self.has_news:
            sentences.append(
                f"The matched rows named {self.sites:,} sites, counted once for each of their "
                f"proteins. Of those, {self.placed:,} were placed on the network's sequences: at "
                "the like residue where at least 10 of the surrounding 15 agreed, and 2 more than "
                "at any other."
            )
        return " ".join(sentences)
