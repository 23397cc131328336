"""The summary's facts on an experiment of several assays."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from cyplugin.base.options.tables import COLLAPSE
from cyplugin.base.wording import Line, Message, listing, say
from cyplugin.model.facts.assay import ValueFacts
from cyplugin.model.facts.counts import changes, compared
from cyplugin.model.facts.statements import Statement, joined, note

_TAKEN = {
    "total": "its protein, else its RNA, else a site",
    "site": "a site, else its protein, else its RNA",
}


@dataclass(frozen=True, kw_only=True)
class ExperimentFacts(ValueFacts):
    """How several tables were read and joined.

    Of the inherited fields, `table`, `conditions` and `nodes_with_a_value` speak of all the
    tables, and the others of the first.
    """

    assays: dict[str, ValueFacts]
    """The facts of each table, by what it measures."""
    matched_as: dict[str, list[str]]
    """For each condition, what each table that has it calls it."""
    nodes_taking: dict[str, int] | None = None
    """How many nodes took their value from each assay, if each gene has one value."""

    @property
    def tables(self) -> dict[str, ValueFacts]:
        """The facts of each table, by its assay's name."""
        return self.assays

    def statements(self) -> list[Statement]:
        """Tell alike tables in one sentence, and say what joining them assumed."""
        tables = [replace(facts, matched_to=self.matched_to) for facts in self.assays.values()]
        said = [compared(alike) for alike in _grouped(tables, lambda its: its.setting)]
        for alike in _grouped(tables, lambda its: (its.rule(), *map(its.brief, its.changed))):
            said += changes(alike)
        said += [statement for facts in tables for statement in facts.assumptions()]
        unlike = [names for names in self.matched_as.values() if len(set(names)) > 1]
        if unlike and not self.cohort:
            said.append(note(f"Taken as one condition: {joined(map(' = '.join, unlike), 4)}."))
        if self.nodes_taking:
            text = f"A gene that several assays measured goes by {self._choice}."
            said.append(Statement("Assumed", text, say("See {}.", COLLAPSE)))
        return said

    def lines(self) -> list[Line]:
        """Describe each table, and then how they were joined."""
        lines: list[Line] = []
        for number, (label, facts) in enumerate(self.assays.items(), start=1):
            lines.append((f"Table {number}", f"{facts.table} ({label})"))
            lines += [line for line in facts.lines() if line[0] != "No value"]
        if not self.cohort:
            lines.append(("Joined", self._conditions()))
        if self.nodes_taking:
            counts = ", ".join(f"{n:,} by {label}" for label, n in self.nodes_taking.items())
            rule = f"Assays are never averaged. A gene goes by {self._choice} (see "
            lines.append(("Colours", Message(rule, COLLAPSE, f"): {counts}")))
        return lines

    def methods(self) -> str:
        """Describe each assay and their joining for a paper."""
        sentences = [
            f"Assay {k} ({one.plural}): {one.methods()}"
            for k, one in enumerate(self.assays.values(), start=1)
        ]
        sentences.append("Each assay was normalised, shrunk and adjusted by itself.")
        if self.nodes_taking:
            sentences.append(f"A gene that several assays measured went by {self._choice}.")
        return " ".join(sentences)

    @property
    def _choice(self) -> str:
        return _TAKEN.get(self.collapse, "the assay in which it changes most")

    def _conditions(self) -> str:
        shared = [names for names in self.matched_as.values() if len(names) > 1]
        same = listing((" = ".join(dict.fromkeys(names)) for names in shared), 4)
        alone = [name for name, names in self.matched_as.items() if len(names) == 1]
        return f"by condition: {same}" + f". In one table only: {listing(alone)}" * bool(alone)


def _grouped(
    tables: list[ValueFacts], key: Callable[[ValueFacts], Hashable]
) -> list[list[ValueFacts]]:
    """Group the tables that have the same `key`. A cohort stays alone."""
    groups: dict[Hashable, list[ValueFacts]] = {}
    for place, table in enumerate(tables):
        groups.setdefault(place if table.cohort else key(table), []).append(table)
    return list(groups.values())
