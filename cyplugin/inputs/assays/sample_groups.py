"""The design of an experiment: its samples' groups, blocks and units, and finding them by name."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.base.options.tables import BLOCK, EXCLUDE, NONE, UNIT
from cyplugin.base.wording import listing, say
from cyplugin.inputs.assays.contrasts import (
    Plan,
    against_controls,
    against_zero,
    controls_among,
    evident_control,
    same_name,
)
from cyplugin.inputs.options import Reading, names_in
from cyplugin.model import vocabulary
from cyplugin.model.cells import unique_headers
from cyplugin.model.facts.samples import Confounding, GroupFacts
from engine.base import Bools, Floats, Ints
from engine.statistics.design import Design, gene_means
from engine.statistics.linear_model import fit_groups


@dataclass(frozen=True)
class Request:
    """What the user said of the design, by the options of these names."""

    conditions: list[str] = field(default_factory=list)
    control: list[str] = field(default_factory=list)
    group: list[str] = field(default_factory=list)
    block: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    unit: str | None = None

    @classmethod
    def of(cls, reading: Reading, conditions: list[str]) -> "Request":
        """Take the options from `reading`, and compare only `conditions`, if there are any."""
        named = (names_in(reading.get(key)) for key in ("control", "group", "block", "exclude"))
        control, group, block, exclude = named
        return cls(conditions, control, group, block, exclude, reading.get("unit"))


@dataclass(frozen=True)
class Groups:
    """The samples that take part, and their design. That has a row for each unit."""

    samples: list[str]
    unit: Ints
    """The animal, donor or culture of each sample. Most often each has its own."""
    units: list[str]
    levels: list[str]
    """The name of each group of the design."""
    conditions: list[str]
    titles: list[str] | None
    design: Design
    control: str | None
    replicated: bool
    facts: GroupFacts | None
    traits: tuple[np.ndarray, ...] = ()
    """What else a sheet says of each unit that could set it apart, such as its sex."""

    def pooled(self, values: Floats, *, summed: bool = False) -> Floats:
        """Average the rows of each unit's samples or, for counts, sum them."""
        if len(self.units) == len(self.samples):
            return values
        parts = (values[self.unit == k] for k in range(len(self.units)))
        return np.array([np.nansum(part, axis=0) if summed else gene_means(part) for part in parts])


def build_groups(
    level_of: "pd.Series[str]",
    plan: Plan,
    request: Request,
    source: str,
    *,
    blocks: pd.DataFrame | None = None,
    batches: pd.DataFrame | None = None,
    unit: "pd.Series[str] | None" = None,
) -> Groups:
    """Build the design that makes a plan's comparisons.

    Parameters
    ----------
    level_of
        The level of each sample, such as "drug".
    plan
        The groups to compare.
    request
        Names the samples to leave out.
    source
        Where the levels came from, for the summary.
    blocks
        Each sample's pair and batch, as the user named them.
    batches
        Other columns of batches. One is allowed for if it can be, and else reported.
    unit
        Each sample's animal, within which a group's samples are pooled.
    """
    excluded = _excluded(level_of, unit, request.exclude)
    gone = [sample for samples in excluded.values() for sample in samples]
    level_of = level_of[level_of.isin([*plan.controls, *plan.others]) & ~level_of.index.isin(gone)]
    if empty := {level for weights in plan.contrasts.values() for level in weights} - set(level_of):
        raise InputError(EXCLUDE, f" leaves no sample of {listing(sorted(empty))}.")
    own = level_of.index if unit is None else unit[level_of.index]
    unit_of = _codes(level_of, own)
    first = np.unique(unit_of, return_index=True)[1]
    level = level_of.iloc[first]

    def by_unit(cells: "pd.Series[str]") -> Ints | None:
        """Return a code for each unit's value of a column, unless some unit has several."""
        codes = _codes(cells[level_of.index])
        return codes[first] if (codes[first][unit_of] == codes).all() else None

    stated = {}
    for name, cells in () if blocks is None else blocks.items():
        if (codes := by_unit(cells)) is None:
            problem = f"Samples that are pooled differ in {name}, so that cannot be allowed for. "
            raise InputError(problem, say("Change {} or {}.", BLOCK, UNIT))
        stated[str(name)] = codes
    levels, design = _design(level, plan, list(stated.values()))
    conditions, confounded = unique_headers([*plan.contrasts]), []
    if stated and not (known := _estimable(design)).all():
        raise InputError(
            f"No {' and '.join(stated)} has both a control and a sample of "
            f"{listing(np.array(conditions)[~known])}, so they cannot be compared in pairs. ",
            say("Leave out {}, or name another column.", BLOCK),
        )
    for name, cells in () if batches is None or not plan.controls else batches.items():
        codes = by_unit(cells)
        if codes is None or codes.max() + 1 in (1, len(codes)) or (cells == "").any():
            continue
        blocked = _design(level, plan, [*stated.values(), codes])[1]
        if not (known := _estimable(blocked)).all():
            confounded.append(Confounding(str(name), tuple(np.array(conditions)[~known].tolist())))
        elif not request.block and fit_groups(np.zeros((len(codes), 1)), blocked).freedom.all():
            stated[str(name)], design = codes, blocked

    replicated = bool(design.sizes.max() > 1)
    own_controls = len(set(plan.strata.values())) > 1
    is_pooled = len(level) < len(level_of)
    counts = Counter(level)
    facts = GroupFacts(
        source,
        {name: counts[name] for name in [*plan.controls, *plan.others] if counts[name]},
        own_controls,
        blocks=list(stated),
        crossed=plan.factors,
        against_zero=not plan.controls,
        unit=str(own.name) if is_pooled else None,
        samples=len(level_of),
        excluded=list(excluded),
        confounded=confounded,
    )
    units = list(np.asarray(own)[first] if is_pooled else level.index)
    if len(set(units)) < len(units):
        units = [f"{name} {part}" for name, part in zip(level, units, strict=True)]
    return Groups(
        samples=list(level_of.index),
        unit=unit_of,
        units=units,
        levels=levels,
        conditions=conditions,
        titles=plan.titles,
        design=design,
        control=None if plan.titles or not plan.controls else listing(plan.controls, 3),
        replicated=replicated,
        facts=facts
        if replicated or own_controls or is_pooled or excluded or plan.factors
        else None,
    )


def _design(level: "pd.Series[str]", plan: Plan, blocks: list[Ints]) -> tuple[list[str], Design]:
    """Return the groups' names, controls first, and the design that numbers them so."""
    merged = level.map(lambda name: plan.strata.get(name, name) if name in plan.controls else name)
    levels = [name for name in [*plan.controls, *plan.others] if name in set(merged)]
    weights = [[row.get(name, 0) for name in levels] for row in plan.contrasts.values()]
    blocks = sorted(blocks, key=np.max, reverse=True)
    if blocks and plan.strata:  # pair 1 at one time need not be pair 1 at another
        blocks[0] = _codes(level.map(plan.strata), blocks[0])
    return levels, Design(
        pd.Index(levels).get_indexer(pd.Index(merged)),
        next(iter(blocks), None),
        tuple(blocks[1:]),
        np.array(weights, dtype=float),
        controls=len(set(levels) & set(plan.controls)),
    )


def _codes(*columns: "pd.Series[str] | pd.Index[str] | Ints") -> Ints:
    """Give each distinct row of some columns a number, in the order of first occurrence."""
    return np.asarray(pd.factorize(pd.Series(zip(*columns, strict=True)))[0])


def _estimable(design: Design) -> Bools:
    """Mark the contrasts that can be told from the blocks."""
    return np.asarray(~np.isnan(fit_groups(np.zeros((len(design.group), 1)), design).change[:, 0]))


def _excluded(
    level_of: "pd.Series[str]", unit: "pd.Series[str] | None", names: list[str]
) -> dict[str, list[str]]:
    """Find the samples that each name stands for: one by its name, or all those of an animal."""
    found, samples = {}, list(level_of.index)
    unit = level_of.index.to_series() if unit is None else unit[level_of.index]
    for name in names:
        whole, part = (columns_named(np.array([name]), samples, whole=w)[0] for w in (True, False))
        own = list(unit.index[(unit == name) | (level_of + " " + unit == name)])
        found[name] = [whole] if whole else own or list(filter(None, [part]))
    return {name: own for name, own in found.items() if own}


_SOURCE = "their names"
_QUANTITY = re.compile(
    r"(?i)^.*[\\/]|\.(?:raw|d|bam|mzml|wiff|htrms|pg|ptm)\b.*"
    r"|^\[\d+\]|^X\.\d+\.\."  # Spectronaut numbers its runs, and R rewrites that
    r"|(?<![a-z])(?:(?:max)?lfq|reporter|intensity|corrected|ibaq|counts?|[ct]pm|[fr]pkm)(?![a-z])"
)
_MARKED = re.compile(r"(?i)[-_. ]*(?<![a-z])(?:(?:bio)?rep(?:licate)?|exp(?:eriment|t)?)[-_. ]?\d+")
_TECHNICAL = re.compile(
    r"(?i)[-_. ]+(?:(?:tech(?:nical)?(?:[-_. ]?rep[a-z]*)?|inj(?:ection)?|lane)[-_. ]?|L00)\d+$"
)
_OF_AN_ANIMAL = re.compile(
    r"(?i)((?:mouse|animal|donor|patient|bio(?:rep)?)[-_. ]?\d+)[-_. ]+(?:rep|t?r)?[1-9]$"
)
_NUMBERED = re.compile(r"(.*?[^\W\d_]|.*?[^\W_](?=[-_ ])|.*?[^\W\d_]\d*(?=\.))[-_. ]*(\d+)")
_LETTERED = re.compile(r"(.*?[^\W_])[-_. ]+(?:[Rr](\d+)|([A-Ha-h]))")


def groups_by_name(samples: list[str], request: Request) -> Groups | None:
    """Group samples by their names. Return None if the named controls are not among them.

    Names show replicates only if the controls' names do: drug1 and drug2 may be two drugs.
    """
    unit = _units_by_name(samples, request)
    names, control_names = list(unit.unique()), request.control
    alone = {same_name(name, names) for name in request.conditions}
    stems = {name: stem for name, stem in replicate_stems(names).items() if name not in alone}
    levels = dict(zip(names, names, strict=True))
    controls = controls_among(names, control_names)
    if all(same_name(name, names) for name in control_names):
        own = {stems.get(name) for name in controls}
        if len(controls) > 1 and len(own) == 1 and None not in own:
            spare = {name for name, stem in stems.items() if stem in own} - set(controls)
            levels = {name: stems.get(name, name) for name in names if name not in spare}
            controls = dict.fromkeys(filter(None, own), frozenset())
    else:
        grouped = list(dict.fromkeys((levels | stems).values()))
        by_stem = controls_among(grouped, list(map(_short, control_names)))
        if by_stem and set(by_stem) <= set(stems.values()):
            levels, controls = levels | stems, by_stem
    if not controls:
        return None
    plan = against_controls(list(dict.fromkeys(levels.values())), controls, request.conditions)
    return build_groups(unit.map(levels).dropna(), plan, request, _SOURCE, unit=unit)


def evident_groups(samples: list[str], request: Request) -> Groups | None:
    """Group samples by name if all are replicates and one group is called a control. Else None."""
    names = list(_units_by_name(samples, request).unique())
    stems = replicate_stems(names)
    control = evident_control(list(dict.fromkeys(stems.values())))
    if not control or len(stems) < len(names):
        return None
    return groups_by_name(samples, replace(request, control=control))


def ratio_groups(samples: list[str], request: Request) -> Groups | None:
    """Group columns of log ratios by name, if all are plainly replicates. Else None.

    They are if they are called so, if several groups are numbered to three or more, or if the user
    says that there is no control. One group may be called a control. Else each is tested against 0.
    """
    unit = _units_by_name(samples, request)
    names = list(unit.unique())
    stems = replicate_stems(names)
    sizes = Counter(stems.values())
    if len(stems) < len(names) or not (
        request.control == [NONE]
        or all(map(_MARKED.search, names))
        or (len(sizes) > 1 and min(sizes.values()) >= 3)
    ):
        return None
    if not request.control and (groups := evident_groups(samples, request)):
        return groups
    plan = against_zero(list(sizes), request.conditions)
    return build_groups(unit.map(stems), plan, request, _SOURCE, unit=unit)


def _units_by_name(samples: list[str], request: Request) -> "pd.Series[str]":
    """Take an ending such as "_tech2" or "_L001" off the names that differ only in that."""
    names = [_OF_AN_ANIMAL.sub(r"\1", _TECHNICAL.sub("", name)) for name in samples]
    bare = pd.Series(names, samples, object, "sample")
    return bare.where(bare.duplicated(keep=False) & (request.unit != NONE), bare.index.to_series())


def replicate_stems(samples: list[str]) -> dict[str, str]:
    """Name the group of each sample that is one of several replicates.

    Those are called so, or are numbered in a row. Days and doses are not replicates.

    >>> replicate_stems(["wt1", "wt2", "day_1", "day_2", "uM_1", "uM_10", "rep1_ko", "rep3_ko"])
    {'wt1': 'wt', 'wt2': 'wt', 'rep1_ko': 'ko', 'rep3_ko': 'ko'}
    """
    members = defaultdict[str, dict[str, int]](dict)
    for sample in samples:
        name = _short(sample)
        if _MARKED.search(name):
            stem = _MARKED.sub("", name).strip("-_. ")
            members[stem][sample] = len(members[stem]) + 1
        elif found := _LETTERED.fullmatch(name):
            members[found[1]][sample] = int(found[2] or ord(found[3].lower()))
        elif (found := _NUMBERED.fullmatch(name)) and not vocabulary.is_a("series_word", found[1]):
            members[found[1]][sample] = int(found[2])
    return {
        sample: stem
        for stem, numbers in members.items()
        if stem and _are_consecutive(sorted(numbers.values()))
        for sample in numbers
    }


def _are_consecutive(numbers: list[int]) -> bool:
    """Return True for consecutive numbers above 0, as replicates have, unlike times and doses."""
    first, count = numbers[0], len(numbers)
    return count > 1 and first > 0 and numbers == list(range(first, first + count))


def _short(name: str) -> str:
    """Drop a file's folder and ending, and words such as "LFQ intensity"."""
    return _QUANTITY.sub("", name).strip("-_. :") or name


_MOST_SEARCHED = 2_000


def columns_named(names: np.ndarray, columns: list[str], *, whole: bool) -> np.ndarray:
    """Return the one column that has each name: as its `whole` header, or as words of it."""
    plain = {column: plain_name(column) for column in columns}
    if whole:
        known = {name: column for column, name in plain.items()}
        found = [name if name in plain else known.get(plain_name(name), "") for name in names]
    elif len(columns) > _MOST_SEARCHED or len(set(names)) < len(names) / 2:
        found = [""] * len(names)
    else:
        having = ([c for c in columns if word in plain[c]] for word in map(plain_name, names))
        found = [some[0] if len(some) == 1 else "" for some in having]
    return np.where(names == "", "", np.array(found, dtype=object))


@lru_cache(maxsize=limits.MAX_COLUMNS + limits.MAX_SHEET_ROWS)
def plain_name(name: str) -> str:
    """Undo what R does to a name: dots for punctuation, and an X before a digit."""
    return "_" + re.sub(r"^x(?=\d)", "", vocabulary.plain(name)) + "_"
