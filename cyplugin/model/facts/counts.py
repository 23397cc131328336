"""The first findings: what was measured, and how much of it changed, in one or several tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cyplugin.base.wording import counted
from cyplugin.model.facts.statements import Statement, joined

if TYPE_CHECKING:
    from cyplugin.model.facts.assay import ValueFacts

MOST_CONDITIONS = 8


def compared(tables: Sequence["ValueFacts"]) -> Statement:
    """Say what tables of one `setting` measured, and how much of that found a node."""
    first, sizes = tables[0], [its.with_a_value for its in tables]
    advice = f"It lacks {joined(filter(None, map(_lacking, tables)))}."
    advice *= any(its.unmatched_examples for its in tables)
    if first.cohort:
        text = f"The table is a cohort of {len(first.conditions):,} samples."
        text += f" It measures {counted(first.nodes_with_a_value, 'node')}."
        return Statement("Compared", text, advice)
    verb = "was" if sizes == [1] else "were"
    text = f"{_with_nouns(tables, sizes)} {verb} measured in {first.setting}."
    used = [its.matched_rows - its.empty_rows for its in tables]
    shares = ["all" if n >= size else f"{n:,}" for n, size in zip(used, sizes, strict=True)]
    share = "all" if set(shares) == {"all"} else joined(shares)
    text += f" The {first.matched_to} has {share} of them." * bool(first.key)
    return Statement("Compared", text, advice)


def changes(tables: Sequence["ValueFacts"]) -> list[Statement]:
    """Count what changed in tables of the same conditions and the same `rule`."""
    if tables[0].cohort:
        return []
    said = [Statement("Changed", _counts(tables))]
    switched = [len({row for own in its.switched for row in own.on + own.off}) for its in tables]
    if any(switched):
        some = joined(its.count(n) for its, n in zip(tables, switched, strict=True) if n)
        text = f"That includes {some} found in one group only, and so with no ratio or p-value."
        said.append(Statement("Changed", text))
    return said


def _counts(tables: Sequence["ValueFacts"]) -> str:
    first, rule = tables[0], tables[0].rule()
    each = list(zip(*(its.changed.values() for its in tables), strict=True))
    if not any(map(any, each)):
        return f"Nothing changed: no {' or '.join(its.noun for its in tables)} has {rule}."
    if not (first.tested or first.with_raw_p):
        rule += ". There are no replicates or p-values to test that"
    if len(each) == 1:
        ups = [sum(its.raised.values()) for its in tables]
        ways = [f"{up:,} up and {n - up:,} down" for up, n in zip(ups, each[0], strict=True)]
        if len(tables) == 1:
            return f"{first.count(each[0][0])} changed, {ways[0]}, with {rule}."
        parts = zip(tables, each[0], ways, strict=True)
        counted_ways = (its.count(n) + f" ({way})" * bool(n) for its, n, way in parts)
        return f"{joined(counted_ways)} changed, with {rule}."
    numbers = [f"{_with_nouns(tables, each[0])} changed"]
    numbers += [joined(f"{n:,}" for n in own) for own in each[1:MOST_CONDITIONS]]
    counts = [
        f"{n} in {first.brief(name)}" for n, name in zip(numbers, first.changed, strict=False)
    ]
    more = f" ({counted(len(each) - len(counts), 'further condition')} not listed)"
    listed = joined(counts) if len(tables) == 1 else "; ".join(counts)
    return f"{listed}{more * (len(each) > len(counts))}, with {rule}."


def _with_nouns(tables: Sequence["ValueFacts"], numbers: Sequence[int]) -> str:
    """Write a number for each table, as "20 sites and 1 protein"."""
    return joined(its.count(n) for its, n in zip(tables, numbers, strict=True))


def _lacking(table: "ValueFacts") -> str:
    has_more = table.rows - table.matched_rows > len(table.unmatched_examples) > 0
    return ", ".join(table.unmatched_examples) + " and others" * has_more
