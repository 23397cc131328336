"""Join the assays of one study into an `Experiment`, by their conditions."""

import re
from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np

from cyplugin.base.errors import InputError
from cyplugin.base.limits import MAX_CONDITIONS
from cyplugin.base.options.tables import COLUMNS, MEASURES, SAMPLES, SHEET
from cyplugin.base.wording import listing, say
from cyplugin.inputs.assays.estimates import UNTITLED
from cyplugin.model.experiment import KIND_NAMES, Assay, Condition, Experiment, shared_words

_VERSUS = re.compile(r"(?i)(?<![^\W_])(?:vs|versus|over)(?![^\W_])|/")
_NUMBER_OR_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+|(?<=\w)[+-](?!\w)")


def joined(assays: list[Assay]) -> Experiment:
    """Give the conditions that are the same in several assays one name.

    Tables with one comparison each have the same condition, whatever they call it. Otherwise
    conditions go by their names, and each table must share at least one with another.
    """
    if len(assays) == 1:
        return Experiment((assays[0],))
    assays = _named_apart(assays)
    cohorts = [assay.facts.table for assay in assays if assay.facts.cohort]
    if 0 < len(cohorts) < len(assays):
        problem = f"{listing(cohorts)} holds single samples, and another table comparisons. "
        raise InputError(problem, say("Group the samples with {}.", SAMPLES))
    for one, other in combinations(assays, 2):
        if one.kind == other.kind and np.array_equal(one.change, other.change, equal_nan=True):
            problem = f"{one.facts.table} and {other.facts.table} are the same. "
            raise InputError(problem, say("For a workbook's sheets, give {} for each.", SHEET))
    _refuse_opposites(assays)
    if all(len(assay.conditions) == 1 for assay in assays):
        for pair in combinations(assays, 2):
            _require_different(*pair)
        titles = [assay.conditions[0].title for assay in assays]
        shared = replace(assays[0].conditions[0], title=shared_words(titles) or titles[0])
        return Experiment(tuple(replace(assay, conditions=[shared]) for assay in assays))
    known: dict[tuple[str, ...], Condition] = {}
    assays = [replace(assay, conditions=_as_known(assay.conditions, known)) for assay in assays]
    _require_shared(assays)
    experiment = Experiment(tuple(assays))
    if not cohorts and (count := len(experiment.conditions)) > MAX_CONDITIONS:
        raise InputError(f"{count} conditions are more than the limit of {MAX_CONDITIONS}.")
    return experiment


def _named_apart(assays: list[Assay]) -> list[Assay]:
    """Add a number to tables that have the same name, as DataFrames do."""
    names = Counter(assay.facts.table for assay in assays)
    return [
        replace(one, facts=replace(one.facts, table=f"{one.facts.table} ({number})"))
        if names[one.facts.table] > 1
        else one
        for number, one in enumerate(assays, start=1)
    ]


def _spelling(name: str) -> tuple[str, ...]:
    """Reduce a name to what tells conditions apart.

    >>> _spelling("KO_vs_WT 4h") == _spelling("(ko) / (wt), 4 h"), _spelling("EGF+ 0.5h")
    (True, ('egf', '+', '0.5', 'h'))
    """
    return tuple(_NUMBER_OR_WORD.findall(_VERSUS.sub(" ", name).casefold()))


def _as_known(own: list[Condition], known: dict[tuple[str, ...], Condition]) -> list[Condition]:
    """Replace one table's conditions by those of earlier tables, and add its others to `known`."""
    spellings = [[_spelling(name) for name in (c.name, c.title) if name] for c in own]
    found: list[Condition] = []
    for condition, keys in zip(own, spellings, strict=True):
        earlier = (known[key] for key in keys if key in known)
        found.append(next((c for c in earlier if c not in found and c not in own), condition))
    for condition, keys in zip(found, spellings, strict=True):
        known.update({key: condition for key in keys if key not in known})
    return found


def _require_different(one: Assay, other: Assay) -> None:
    """Refuse two measurements of the same things, which are more likely two treatments than one."""
    titles = {assay.conditions[0].title for assay in (one, other)}
    if one.kind != other.kind or (len(titles) == 1 and titles != {UNTITLED}):
        return
    these, those = set(one.features.labels), set(other.features.labels)
    if 2 * len(these & those) > min(len(these), len(those)):
        both = f"{one.facts.table} and {other.facts.table} both seem to measure"
        advice = say("If one is RNA and one protein, give {} for each. ", MEASURES)
        raise InputError(
            f"{both} {KIND_NAMES[one.kind]}, of the same genes. ",
            advice if one.kind != "site" else "",
            "If they are different comparisons, put their columns side by side in one table. If "
            "they are one comparison, name both columns after it.",
        )


def _refuse_opposites(assays: list[Assay]) -> None:
    """Refuse "KO vs WT" in one table beside "WT vs KO" in another, unless it has both."""
    sides = [
        {tuple(map(_spelling, _VERSUS.split(c.title or c.name))): c for c in assay.conditions}
        for assay in assays
    ]
    for assay, own in zip(assays, sides, strict=True):
        for other, theirs in zip(assays, sides, strict=True):
            for pair in (pair for pair in own if pair not in theirs and pair[::-1] in theirs):
                raise InputError(
                    f"{assay.facts.table} has {own[pair]}, and {other.facts.table} the opposite, "
                    f"{theirs[pair[::-1]]}. Turn one round, so that both have the same control."
                )


def _require_shared(assays: list[Assay]) -> None:
    tables_with = Counter(condition for assay in assays for condition in assay.conditions)
    if all(any(tables_with[c] > 1 for c in assay.conditions) for assay in assays):
        return
    has = "; ".join(f"{one.facts.table} has {listing(one.conditions, 8)}" for one in assays)
    advice = say("Choose one from each table with {}, or give them the same names.", COLUMNS)
    raise InputError(f"Which conditions are the same? {has}. ", advice)
