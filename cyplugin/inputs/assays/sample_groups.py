"""Which samples are the controls, and which are compared with them."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.limits import MAX_CONDITIONS
from cyplugin.base.options.tables import COLUMNS, CONTROL, SAMPLES
from cyplugin.base.wording import listing, say
from cyplugin.model import vocabulary
from cyplugin.model.cells import unique_headers
from cyplugin.model.facts.assay import GroupFacts
from engine.statistics.design import Design


@dataclass(frozen=True)
class Groups:
    """The samples that take part, in the order of the design."""

    samples: list[str]
    conditions: list[str]
    design: Design
    control: str
    replicated: bool
    facts: GroupFacts | None


def words(name: str) -> list[str]:
    """Split a name at all punctuation but a decimal point.

    >>> words("IGF1-DMSO_2.5h.bam")
    ['igf1', 'dmso', '2.5h', 'bam']
    """
    return re.findall(r"(?:[^\W_]|(?<=\d)\.(?=\d))+", name.casefold())


def same_name(name: str, names: list[str]) -> str | None:
    """Find a name among others, in any letter case."""
    folded = " ".join(name.split()).casefold()
    return name if name in names else next((n for n in names if n.casefold() == folded), None)


def controls_among(levels: list[str], said: list[str]) -> dict[str, frozenset[str]]:
    """Find the levels that the user means, each with the rest of its name if that is to pair it.

    A whole name is one level. Anything else is a word that several levels can have.
    """
    found: dict[str, frozenset[str]] = {}
    for name in said:
        if level := same_name(name, levels):
            found[level] = frozenset()
            continue
        own = frozenset(words(name))
        having = [level for level in levels if own and own <= set(words(level))]
        if not having:
            return {}
        found |= {level: frozenset(words(level)) - own for level in having}
    return found if len(found) > 1 else dict.fromkeys(found, frozenset())


def evident_control(levels: list[str]) -> list[str]:
    """Return the one word, such as "vehicle", by which some levels are controls. Else none."""
    found = Counter(word for level in levels for word in set(words(level)))
    known = [word for word, count in found.items() if count < len(levels)]
    known = [word for word in known if vocabulary.is_a("control_word", word)]
    return known if len(known) == 1 else []


def grouped(
    level_of: dict[str, str],
    controls: dict[str, frozenset[str]],
    wanted: list[str],
    source: str,
    block: "pd.Series[str] | None" = None,
) -> Groups:
    """Compare the `wanted` levels, or all, with the controls. `level_of` is for each sample."""
    others = [level for level in dict.fromkeys(level_of.values()) if level not in controls]
    conditions = chosen(others, wanted)
    if not conditions:
        raise InputError(
            "Every sample is a control, so nothing is left to compare. Check ", CONTROL, "."
        )
    if len(conditions) > MAX_CONDITIONS:
        raise InputError(
            f"{len(conditions)} conditions are more than the limit of {MAX_CONDITIONS}. ",
            say("Choose some with {}, or group them with {}.", COLUMNS, SAMPLES),
        )
    stratum = {level: _own_control(level, controls) for level in conditions}
    stratum = {
        level: rest for level, rest in controls.items() if rest in stratum.values()
    } | stratum
    samples = [sample for sample, level in level_of.items() if level in stratum]
    levels = [level_of[sample] for sample in samples]
    number = {level: k for k, level in enumerate(conditions, start=1)}
    group = np.array([number.get(level, 0) for level in levels])
    pairs = [None] * len(samples) if block is None else block[samples]
    blocks = pd.factorize(pd.Series(zip(map(stratum.get, levels), pairs, strict=True)))[0]

    sizes = Counter(zip(group, map(stratum.get, levels), strict=True))
    replicated, own_controls = max(sizes.values()) > 1, len(set(stratum.values())) > 1
    counts = {level: levels.count(level) for level in stratum}
    facts = GroupFacts(source, counts, own_controls, None if block is None else str(block.name))
    return Groups(
        samples,
        unique_headers([*conditions]),
        Design(group, blocks if blocks.any() else None),
        listing([level for level in stratum if level in controls], 3),
        replicated,
        facts if replicated or own_controls else None,
    )


def chosen(names: list[str], wanted: list[str]) -> list[str]:
    """Return the conditions that the user wants, in that order, or else all."""
    found = [same_name(name, names) for name in wanted]
    if None in found:
        raise InputError(
            COLUMNS,
            f": there is no column or condition called {wanted[found.index(None)]!r}. The "
            f"conditions are: {listing(names, 40)}.",
        )
    return list(dict.fromkeys(filter(None, found))) or names


def _own_control(level: str, controls: dict[str, frozenset[str]]) -> frozenset[str]:
    """Choose the controls that share most of a level's name, such as its time."""
    fitting = {rest for rest in controls.values() if rest <= set(words(level))}
    longest = [rest for rest in fitting if len(rest) == max(map(len, fitting))]
    if len(longest) != 1:
        raise InputError(
            f"It is not clear which of {listing(controls)} is the control of {level}. ",
            say(
                "To use them together, name them all with {}. To leave it out, choose the "
                "conditions with {}.",
                CONTROL,
                COLUMNS,
            ),
        )
    return longest[0]


_SOURCE = "their names"
_QUANTITY = re.compile(
    r"(?i)^.*[\\/]|\.(?:raw|d|bam|mzml|wiff)\b.*"
    r"|(?<![a-z])(?:(?:max)?lfq|reporter|intensity|corrected|ibaq|counts?|[ct]pm|[fr]pkm)(?![a-z])"
)
_MARKED = re.compile(r"(?i)[-_. ]*(?<![a-z])(?:bio)?rep(?:licate)?[-_. ]?\d+")
_NUMBERED = re.compile(r"(.*?[^\W\d_]|.*?[^\W_](?=[-_ ])|.*?[^\W\d_]\d*(?=\.))[-_. ]*(\d+)")
_LETTERED = re.compile(r"(.*?[^\W_])[-_. ]+(?:[Rr](\d+)|([A-Ha-h]))")


def by_name(samples: list[str], said: list[str], wanted: list[str]) -> Groups | None:
    """Compare samples with the controls that were `said`, or return None if none is among them.

    Names show replicates only if the controls' names do: drug1 and drug2 may be two drugs.
    """
    singly = {sample: sample for sample in samples}
    alone = {same_name(name, samples) for name in wanted}
    stems = {name: stem for name, stem in replicate_stems(samples).items() if name not in alone}
    if all(same_name(name, samples) for name in said):
        controls = controls_among(samples, said)
        own = {stems.get(name) for name in controls}
        if len(controls) > 1 and len(own) == 1 and None not in own:
            spare = {name for name, stem in stems.items() if stem in own} - set(controls)
            levels = {name: stems.get(name, name) for name in samples if name not in spare}
            return grouped(levels, dict.fromkeys(filter(None, own), frozenset()), wanted, _SOURCE)
        return grouped(singly, controls, wanted, _SOURCE)

    levels = singly | stems
    controls = controls_among(list(dict.fromkeys(levels.values())), list(map(_short, said)))
    if controls and set(controls) <= set(stems.values()):
        return grouped(levels, controls, wanted, _SOURCE)
    controls = controls_among(samples, said)
    return grouped(singly, controls, wanted, _SOURCE) if controls else None


def evident_groups(samples: list[str], wanted: list[str]) -> Groups | None:
    """Compare groups that leave no doubt: all are replicated, and one is called a control."""
    stems = replicate_stems(samples)
    control = evident_control(list(dict.fromkeys(stems.values())))
    return by_name(samples, control, wanted) if control and len(stems) == len(samples) else None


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
        if stem and _in_a_row(sorted(numbers.values()))
        for sample in numbers
    }


def _in_a_row(numbers: list[int]) -> bool:
    """Tell replicates, which count from 1 or on from another group's, from times and doses."""
    first, count = numbers[0], len(numbers)
    return count > 1 and first > 0 and numbers == list(range(first, first + count))


def _short(name: str) -> str:
    """Drop a file's folder and ending, and words such as "LFQ intensity"."""
    return _QUANTITY.sub("", name).strip("-_. :") or name
