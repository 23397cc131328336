"""The groups of samples and their controls, from sample names or from a sample sheet."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.base.limits import MAX_CONDITIONS
from cyplugin.base.options.tables import COLUMNS, CONTROL, GROUP, SAMPLES
from cyplugin.base.wording import listing, say
from cyplugin.inputs.files import File, Source, is_file, read_file, too_large_error
from cyplugin.inputs.tables import workbook
from cyplugin.inputs.tables.delimited import read_grid
from cyplugin.inputs.tables.readers import as_pandas, with_index
from cyplugin.inputs.tables.table import HEAD_ROWS, rows_under, unnamed
from cyplugin.model import vocabulary
from cyplugin.model.cells import find_column, text, unique_headers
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


def controls_among(levels: list[str], control_names: list[str]) -> dict[str, frozenset[str]]:
    """Find the control levels that the user named, each with the other words of its name.

    The other words pair a control with its conditions: "DMSO" makes DMSO_4h the control of drug_4h.

    A whole name is one level. Anything else is a word that several levels can have.
    """
    found: dict[str, frozenset[str]] = {}
    for name in control_names:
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


def build_groups(
    level_of: dict[str, str],
    controls: dict[str, frozenset[str]],
    wanted: list[str],
    source: str,
    block: "pd.Series[str] | None" = None,
) -> Groups:
    """Build the design that compares each level with its control.

    Parameters
    ----------
    level_of
        The level of each sample, such as "drug".
    controls
        The control levels, from `controls_among`.
    wanted
        The conditions to compare with the controls. Empty means all.
    source
        Where the levels came from, for the summary.
    block
        Each sample's pair or batch, if any.
    """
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
    """Choose the control that shares the most words, such as a time, with a level."""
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


def groups_by_name(
    samples: list[str], control_names: list[str], wanted: list[str]
) -> Groups | None:
    """Group samples by their names. Return None if the named controls are not among them.

    Names show replicates only if the controls' names do: drug1 and drug2 may be two drugs.

    Parameters
    ----------
    samples
        The names of the samples.
    control_names
        The samples or the words that the user gave as the control.
    wanted
        The conditions to compare with the controls. Empty means all.
    """
    singly = {sample: sample for sample in samples}
    alone = {same_name(name, samples) for name in wanted}
    stems = {name: stem for name, stem in replicate_stems(samples).items() if name not in alone}
    if all(same_name(name, samples) for name in control_names):
        controls = controls_among(samples, control_names)
        own = {stems.get(name) for name in controls}
        if len(controls) > 1 and len(own) == 1 and None not in own:
            spare = {name for name, stem in stems.items() if stem in own} - set(controls)
            levels = {name: stems.get(name, name) for name in samples if name not in spare}
            return build_groups(
                levels, dict.fromkeys(filter(None, own), frozenset()), wanted, _SOURCE
            )
        return build_groups(singly, controls, wanted, _SOURCE)

    levels = singly | stems
    controls = controls_among(
        list(dict.fromkeys(levels.values())), list(map(_short, control_names))
    )
    if controls and set(controls) <= set(stems.values()):
        return build_groups(levels, controls, wanted, _SOURCE)
    controls = controls_among(samples, control_names)
    return build_groups(singly, controls, wanted, _SOURCE) if controls else None


def evident_groups(samples: list[str], wanted: list[str]) -> Groups | None:
    """Group samples by name if all are replicates and one group is called a control. Else None."""
    stems = replicate_stems(samples)
    control = evident_control(list(dict.fromkeys(stems.values())))
    return (
        groups_by_name(samples, control, wanted) if control and len(stems) == len(samples) else None
    )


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


_MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan"]


@dataclass(frozen=True)
class Sheet:
    """A sample sheet as text, indexed by the samples' names in the table of measurements."""

    name: str
    cells: pd.DataFrame
    absent: tuple[str, ...] = ()
    """The sheet's other samples."""

    @classmethod
    def of(cls, name: str, cells: pd.DataFrame, absent: tuple[str, ...] = ()) -> "Sheet":
        """Make a sheet from cells of any type."""
        columns = {name: _one_spelling(text(cells[name])) for name in cells}
        words = pd.DataFrame(columns, cells.index, dtype=object)
        return cls(name, words.mask(words.isin(_MISSING), ""), absent)

    def grouping_columns(self) -> list[str]:
        """List the columns that could be groups: those that join some samples, but not all."""
        counts = self.cells.mask(self.cells == "").nunique()
        joining = counts[(counts > 1) & (counts < (self.cells != "").sum())].index
        return [str(name) for name in (joining if len(joining) else counts[counts > 1].index)]

    def levels(self, group: list[str], block: str | None) -> tuple[list[str], "pd.Series[str]"]:
        """Return the columns of groups, and each sample's level. An empty cell leaves one out."""
        block = block and find_column(self.cells, block, self.name)
        columns = [find_column(self.cells, name, self.name) for name in group]
        columns = columns or [self._evident_column(block)]
        cells = self.cells[(self.cells[[*columns, block] if block else columns] != "").all(axis=1)]
        levels = list(map("_".join, cells[columns].to_numpy()))
        order = sorted(range(len(cells)), key=lambda k: _order(levels[k]))
        return columns, pd.Series(levels, cells.index, dtype=object).iloc[order]

    def groups(
        self, group: list[str], block: str | None, control_names: list[str], wanted: list[str]
    ) -> Groups:
        """Build the design from the sheet.

        Parameters
        ----------
        group
            The columns whose values, joined, are the levels. Empty means the evident one.
        block
            The column of pairs or batches, if any.
        control_names
            The levels or the words that the user gave as the control.
        wanted
            The conditions to compare with the controls. Empty means all.
        """
        columns, level_of = self.levels(group, block)
        levels = list(level_of.unique())
        controls = controls_among(levels, control_names or evident_control(levels))
        if not controls:
            problem = (
                f"has no group called {listing(control_names)}"
                if control_names
                else "does not name a control"
            )
            groups = f"{self.name} {problem}. Its groups are: {listing(levels, 40)}. "
            raise InputError(groups, "Choose one with ", CONTROL, ".")
        pairs = self.cells[find_column(self.cells, block, self.name)] if block else None
        found = build_groups(
            dict(zip(level_of.index, level_of, strict=True)), controls, wanted, self.name, pairs
        )
        if found.facts is None:
            return found
        stated = [*columns, *filter(None, [found.facts.block])]
        used = Sheet(self.name, self.cells.loc[found.samples].drop(columns=stated))
        pooled = [name for name in used.grouping_columns() if used._recurs(name, level_of)]
        return replace(found, facts=replace(found.facts, pooled=pooled, absent=list(self.absent)))

    def _evident_column(self, block: str | None) -> str:
        """Choose the only column that could be the groups, or the only one that is called so."""
        columns = [name for name in self.grouping_columns() if name != block]
        likely = [name for name in columns if not vocabulary.is_a("block_column", name)] or columns
        if len(likely) == 1:
            return likely[0]
        if len(called := vocabulary.best("group_column", likely)) == 1:
            return called[0]
        offers = [
            f"{name} ({listing(filter(None, self.cells[name].unique()), 3)})" for name in likely
        ]
        raise InputError(
            f"Say which column of {self.name} has the groups, with ",
            say("{}. To cross two, such as treatment and time, name both.", GROUP),
            f" It has {'; '.join(offers[:12])}." if offers else "",
        )

    def _recurs(self, column: str, level_of: "pd.Series[str]") -> bool:
        """Return True if a column varies within a group, and has a value in several groups."""
        pairs = pd.DataFrame({"part": self.cells[column], "level": level_of}).dropna()
        pairs = pairs[pairs["part"] != ""].drop_duplicates()
        return bool(pairs["level"].duplicated().any() and pairs["part"].duplicated().any())


def _one_spelling(cells: np.ndarray) -> list[str]:
    """Spell Drug and drug as most cells do. Genotypes such as AA and Aa stay apart."""

    def key(cell: str) -> str:
        folded = " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).rstrip(".,")
        return cell if len(set(folded) - {"/"}) < 2 or cell in _MISSING else folded

    usual = {key(cell): cell for cell, _ in reversed(Counter(cells).most_common())}
    return [usual[key(cell)] for cell in cells]


def _order(level: str) -> list[tuple[str, float]]:
    """Sort Day4 before Day12."""
    parts = re.findall(r"(\D*)(\d+(?:\.\d+)?)?", level.casefold())
    return [(word, float(number or -1)) for word, number in parts]


_MOST_SEARCHED = 2_000


def read_sheet(source: Source | pd.DataFrame, sample_sets: list[list[str]]) -> tuple[Sheet, int]:
    """Read a sample sheet. Also return which of the candidate sets of samples it describes."""
    if is_file(source):
        file = read_file(source)
        name, cells = file.name, _with_header(_grid_of(file, sample_sets[0]), sample_sets[0])
    elif isinstance(frame := as_pandas(source), pd.DataFrame):
        name, cells = "the sample sheet", with_index(frame)
    else:
        raise InputError("A sample sheet is a path or a DataFrame.")
    if len(cells) > limits.MAX_SHEET_ROWS or cells.size > limits.MAX_SHEET_CELLS:
        raise InputError(
            f"A sample sheet has a row for each sample, and {name} is past the limit of "
            f"{limits.MAX_SHEET_ROWS:,} rows or {limits.MAX_SHEET_CELLS:,} cells."
        )
    tried = (
        (_columns_named(text(cells[header]), pool, whole=whole), header, place)
        for place, pool in enumerate(sample_sets)
        for whole in (True, False)
        for header in cells.columns
    )
    columns, header, place = max(tried, key=lambda found: len(set(found[0]) - {""}))
    found = columns != ""
    if len(set(columns[found])) < 2:
        raise InputError(
            f"No column of {name} names the samples of the table, which are called "
            f"{listing(sample_sets[0], 4)}."
        )
    absent = tuple(filter(None, text(cells[header])[~found]))
    cells = cells[found].set_axis(pd.Index(columns[found])).drop(columns=header)
    cells = cells[~cells.reset_index(names=" ").duplicated().to_numpy()]
    if not cells.index.is_unique:
        twice = cells.index[cells.index.duplicated()]
        raise InputError(f"{name} has different rows for one sample: {listing(twice)}.")
    return Sheet.of(name, cells, absent), place


def _grid_of(file: File, samples: list[str]) -> pd.DataFrame:
    """Read a file. Of a workbook, take the first sheet that has samples below one another."""
    if file.suffix not in workbook.SUFFIXES:
        if len(file.content) > limits.MAX_SHEET_BYTES:
            raise too_large_error(f"The sample sheet {file.name}", limits.MAX_SHEET_BYTES)
        return read_grid(file)
    grids, known = list(workbook.read_sheets(file).values()), set(map(_plain, samples))
    listing_them = (g for g in grids if g.head(HEAD_ROWS).map(_plain).isin(known).sum().max() > 1)
    return next(listing_them, grids[0])


def _with_header(grid: pd.DataFrame, samples: list[str]) -> pd.DataFrame:
    """Take the fullest row above the samples as the header. R leaves its first cell out."""
    grid = grid[~grid.iloc[:, 0].str.startswith("#") | ((grid != "").sum(axis=1) > 1)]
    head = grid.head(HEAD_ROWS).to_numpy()
    filled = (head != "").sum(axis=1)
    has_sample = [any(_columns_named(row, samples, whole=True)) for row in head]
    full = filled >= max(2, np.median(filled) - 1)
    first = has_sample.index(True) if any(has_sample) else len(head)
    if first == 0:
        return unnamed(grid)
    above = np.flatnonzero(full[:first] & (filled[:first] == filled[:first].max()))
    return rows_under(grid, int(above[0]) if len(above) else min(first, len(head)) - 1)


def _columns_named(names: np.ndarray, columns: list[str], *, whole: bool) -> np.ndarray:
    """Return the one column that has each name: as its `whole` header, or as words of it."""
    plain = {column: _plain(column) for column in columns}
    if whole:
        known = {name: column for column, name in plain.items()}
        found = [name if name in plain else known.get(_plain(name), "") for name in names]
    elif len(columns) > _MOST_SEARCHED or len(set(names)) < len(names) / 2:
        found = [""] * len(names)
    else:
        having = ([c for c in columns if word in plain[c]] for word in map(_plain, names))
        found = [some[0] if len(some) == 1 else "" for some in having]
    return np.where(names == "", "", np.array(found, dtype=object))


@lru_cache(maxsize=limits.MAX_COLUMNS + limits.MAX_SHEET_ROWS)
def _plain(name: str) -> str:
    """Undo what R does to a name: dots for punctuation, and an X before a digit."""
    return "_" + re.sub(r"^x(?=\d)", "", vocabulary.plain(name)) + "_"
