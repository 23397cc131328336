"""Fold changes that a table states, with the errors and p-values beside them."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options.tables import CHANGED_FDR, COLUMNS, CONTROL, NONE, SAMPLES, SCALE, Scale
from cyplugin.base.wording import listing, say
from cyplugin.inputs.assays.column_roles import Column, Columns
from cyplugin.inputs.assays.directions import direction_columns, with_directions
from cyplugin.inputs.assays.estimates import Estimates
from cyplugin.inputs.assays.sample_names import replicate_stems
from cyplugin.inputs.assays.scales import (
    ENOUGH,
    MAX_LOG2,
    are_centred,
    are_log_abundances,
    are_signs,
    cannot_be_ratios,
    could_be_signed,
    cycles_or_ratio_error,
    factor,
    has_stray_ratios,
    infinite_from,
    like_log_ratios,
    only_signs_error,
    ratio_or_log_error,
    signed_or_log_error,
    to_log2,
)
from cyplugin.inputs.tables.table import name_columns
from cyplugin.model import vocabulary
from cyplugin.model.cells import parse_numbers, text
from cyplugin.model.vocabulary.tables import (
    Layout,
    Quantity,
    comparison_in,
    comparison_of,
    log_base_of_p,
    named,
)
from engine.base import Floats
from engine.statistics.design import as_missing

_THOUSANDFOLD = 10
_LARGEST_LOG = 40
"""DESeq2's log2 changes reach 30, for a gene that one group lacks."""
_NEARLY_ALL = 0.9
_MAYBE_STATISTIC = re.compile(
    r"^t[._ ][A-Za-z]{2}|\w[._ ]t$"
    r"|(?<![A-Za-z])(?:stat|(?i:t.?test|t.?score|tval|wald))(?![A-Za-z])"
)
"""As in "KO.t" or "stat_KO". In capitals, T is a tumour or a kind of cell, and STAT a gene."""


def possible_abundances(columns: Columns, chosen: list[Column], numbers: Floats) -> list[str]:
    """Name the chosen columns that may hold abundances instead of fold changes.

    Parameters
    ----------
    columns
        The table's columns.
    chosen
        The columns to read, one for each condition.
    numbers
        Their values, with a row for each.
    """
    unnamed = [k for k, column in enumerate(chosen) if not _is_named_change(columns, column.header)]
    layout = columns.table.layout
    if unnamed and (layout.samples or layout.scale):
        return [chosen[k].name for k in unnamed]
    # A column of zeros, such as time 0 against itself, fits beside log ratios.
    filled = [k for k in unnamed if (np.abs(numbers[k]) > 0).any()]
    is_heat_map = len(filled) > 3 and numbers.shape[1] >= ENOUGH and are_centred(numbers[filled])
    if is_heat_map or are_log_abundances([numbers[k] for k in filled]):
        return [chosen[k].name for k in filled]
    return [chosen[k].name for k in filled if not like_log_ratios(numbers[k])]


def stated_changes(
    columns: Columns,
    chosen: list[Column],
    numbers: Floats,
    doubtful: list[str],
    given: Scale | None,
) -> Estimates:
    """Convert columns of fold changes to log2, and read the statistics beside them.

    Parameters
    ----------
    columns
        The table's columns.
    chosen
        The columns to read, one for each condition.
    numbers
        Their values, with a row for each.
    doubtful
        Those that may be abundances. They are refused unless a scale is given.
    given
        The scale that the user gave, if any.
    """
    layout = columns.table.layout
    if doubtful and not given:
        raise _question(columns, doubtful, chosen, numbers)
    pairs = list(zip(chosen, numbers, strict=True))
    scales = [(given, "option") if given else _scale(columns, *pair) for pair in pairs]
    change = np.array(
        [
            to_log2(column.header, row, scale, _infinite(layout, row, scale))
            for (column, row), (scale, _) in zip(pairs, scales, strict=True)
        ]
    )
    for column, row in zip(chosen, change, strict=True):
        if column.name in doubtful and _too_large(column, row[np.isfinite(row)]):
            raise _question(columns, doubtful, chosen, numbers, scale_helps=False)
    if statistics := direction_columns(columns, change):
        change = with_directions(columns, chosen, change, statistics)
    for column, row, (scale, reason) in zip(chosen, change, scales, strict=True):
        only_up = (row > 0).sum() >= ENOUGH and not (row < 0).any()
        if only_up and (scale, reason) == ("ratio", "name"):
            raise ratio_or_log_error(column.header)

    error, fdr, raw_p = (dict[int, Floats]() for _ in range(3))
    for k, (column, (scale, _)) in enumerate(zip(chosen, scales, strict=True)):
        if header := _statistic_column(columns, column.header, "error"):
            error[k] = column.of(columns.numbers_in(header)) * factor(scale)
        elif header := _statistic_column(columns, column.header, "t"):
            error[k] = _error_from_t(change[k], column.of(columns.numbers_in(header)))
        statistics += [header] if header and not np.isnan(error[k]).all() else []
        adjusted, raw = (_statistic_column(columns, column.header, p) for p in ("fdr", "raw_p"))
        if header := _best_p_column(columns, adjusted, raw):
            (fdr if header == adjusted else raw_p)[k] = column.of(_p_values(columns, header))
            statistics.append(header)
    _check_for_lost_changes(chosen, change, _stacked(fdr | raw_p, change))
    reasons = {reason for _, reason in scales}
    return Estimates(
        names=[column.name for column in chosen],
        change=change,
        headers=[column.header for column in chosen],
        scales=[scale for scale, _ in scales],
        reason="assumed" if "assumed" in reasons else max(reasons),
        error=_stacked(error, change),
        fdr=_stacked(fdr, change),
        statistics=list(dict.fromkeys(statistics)),
        raw_p=_stacked(raw_p, change),
    )


def _infinite(layout: Layout, numbers: Floats, scale: Scale) -> float:
    """Return the size of log2 change that stands for infinity, by the layout or else the values."""
    if scale == "ratio" and has_stray_ratios(numbers):
        return min(layout.infinite, MAX_LOG2)
    return layout.infinite if layout.changes or scale != "log2" else infinite_from(numbers)


def with_stated_test(found: Estimates, columns: Columns, samples: list[Column]) -> Estimates:
    """Give the change between a table's only two group means the table's one test, if it has one.

    Parameters
    ----------
    found
        The change between the two.
    columns
        The table's columns.
    samples
        All of the table's abundances. Beside more than two, a p-value may be of any comparison.
    """
    if len(samples) != 2 or columns.table.layout.samples:
        return found
    adjusted, raw = (_only_p_column(columns, samples, quantity) for quantity in ("fdr", "raw_p"))
    if not (header := _best_p_column(columns, adjusted, raw)):
        return found
    p = samples[0].of(_p_values(columns, header))[None]
    found = replace(found, fdr=p) if header == adjusted else replace(found, raw_p=p)
    return replace(found, statistics=[header])


def _only_p_column(columns: Columns, samples: list[Column], quantity: Quantity) -> str | None:
    """Return the one column of p-values, unless it has others for each sample of a long table."""
    named_so = (name for name in columns.usable if comparison_of(name, quantity) is not None)
    found = [n for n in named_so if n not in columns.plain and _could_hold(columns, n, quantity)]
    if len(found) != 1:
        return None
    first, second = (column.of(_p_values(columns, found[0])) for column in samples)
    return None if (np.abs(first - second) > 0).any() else found[0]


def _best_p_column(columns: Columns, adjusted: str | None, raw: str | None) -> str | None:
    """Prefer the adjusted p-values to the raw ones, if they are of the change."""
    return adjusted if adjusted and _is_of_the_change(columns, adjusted, raw) else raw


def _check_for_lost_changes(chosen: list[Column], change: Floats, p: Floats | None) -> None:
    """Refuse a table whose significant rows lack their changes, and so would seem unchanged."""
    if p is None:
        return
    passing = p <= CHANGED_FDR.default
    lost = int(np.isnan(change[passing]).sum())
    if lost >= ENOUGH and lost > _NEARLY_ALL * passing.sum():
        headers = listing(dict.fromkeys(column.header for column in chosen))
        raise InputError(
            f"Of the {passing.sum():,} significant rows, {lost:,} have no number in {headers}, so "
            "it is not known how they changed. Compute the fold changes again. Tools such as "
            "scanpy leave them empty if the data were scaled first."
        )


def _is_of_the_change(columns: Columns, adjusted: str, raw: str | None) -> bool:
    """Return False for a search engine's q-values, which pass every protein that it reports."""
    q = _p_values(columns, adjusted)
    if raw:
        return bool(((q <= 0.05) & (_p_values(columns, raw) > 0.5)).sum() <= len(q) / 50)
    is_search = vocabulary.plain(adjusted) == "q_value" and len(q) >= ENOUGH
    is_search &= bool(vocabulary.best("proteomics_column", columns.table.cells.columns))
    return not is_search or bool((q > 0.01).any())


def _stacked(rows: dict[int, Floats], like: Floats) -> Floats | None:
    """Make a table of the rows that some conditions have, if any has a number."""
    if all(np.isnan(row).all() for row in rows.values()):
        return None
    table = np.full_like(like, np.nan)
    table[list(rows)] = list(rows.values())
    return table


def _is_named_change(columns: Columns, header: str) -> bool:
    return header in columns.changes or (
        vocabulary.is_a("change_column", header) and not vocabulary.is_a("statistic_column", header)
    )


def _too_large(column: Column, log2: Floats) -> bool:
    """Return True if the median is over a thousandfold, as of abundances and not of ratios."""
    telling = len(log2) >= ENOUGH or vocabulary.is_a("abundance_column", column.header)
    return telling and len(log2) > 0 and bool(np.median(log2) > _THOUSANDFOLD)


def _scale(columns: Columns, column: Column, numbers: Floats) -> tuple[Scale, str]:
    header = column.header
    own, stated = columns.table.layout.scale_of(header), vocabulary.stated_scale(header)
    if (own or stated) == "ratio" and cannot_be_ratios(numbers):
        return "log2", "assumed"
    if stated == "ratio" and (numbers < 0).any() and _are_signed(columns, header):
        return "signed", "signed"
    if stated == "ct" and not (columns.numbers_in(header) <= 0).any():
        raise cycles_or_ratio_error(header)
    if scale := own or stated:
        return scale, "name" if scale == stated else "layout"
    kinds = ("statistic_column", "test_column")
    is_statistic = header not in columns.plain and any(vocabulary.is_a(k, header) for k in kinds)
    if is_statistic or _MAYBE_STATISTIC.search(header):
        raise InputError(
            f"The column {header} is named as a p-value or a statistic, which is no fold change. ",
            say("If it is one all the same, give its scale with {}.", SCALE),
        )
    is_signs = not _is_named_change(columns, header) and are_signs(numbers)
    if is_signs and len(name_columns(columns.table.cells)) > 1:  # which could be an edge's ends
        raise only_signs_error(header, columns.table.name)
    if (numbers < 0).any() and could_be_signed(numbers) and len(np.unique(numbers)) >= ENOUGH:
        raise signed_or_log_error(header)
    if not (numbers < 0).any() and np.nan_to_num(numbers).any():  # as in "log ratio"
        raise _question(columns, [column.name], [column], numbers[None])
    return "log2", "assumed"


def _are_signed(columns: Columns, header: str) -> bool:
    """Return True if a table's fold changes can only be of the kind in which -2 means halved."""
    headers = [name for name in columns.changes if vocabulary.stated_scale(name) == "ratio"]
    numbers = as_missing(np.array([columns.numbers_in(name) for name in {header, *headers}]))
    return could_be_signed(numbers) and bool((np.abs(numbers) > _LARGEST_LOG).any())


def _question(
    columns: Columns,
    doubtful: list[str],
    chosen: list[Column],
    numbers: Floats,
    *,
    scale_helps: bool = True,
) -> InputError:
    table = columns.table
    where = f"{table.name} ({table.layout.name})" if table.layout.name else table.name
    stems = replicate_stems(doubtful)
    sizes = Counter(stems.get(name, name) for name in doubtful)
    if 2 * len(stems) > len(doubtful) and len(set(stems.values())) > 1:
        groups = listing((f"{name} ({size})" for name, size in sizes.items()), 24)
        return InputError(
            f"{where} has no fold changes, but samples in the groups {groups}. ",
            say("Name the control with {}, or give other groups with {}.", CONTROL, SAMPLES),
            say(" If each is a ratio, say {} and give {}.", CONTROL.set_to(NONE), SCALE)
            if scale_helps and not (numbers > MAX_LOG2).any()
            else "",
        )
    abundances = say(
        "If they are abundances, name the control with {} or give a sample sheet with {}. ",
        CONTROL,
        SAMPLES,
    )
    ratios = say(
        "If they are ratios, say so with {} or {}. ", SCALE.set_to("ratio"), SCALE.set_to("log2")
    )
    values = numbers[[column.name in doubtful for column in chosen]]
    found = f"No value in {listing(doubtful)} is negative, so {where} may hold no log ratios. "
    if (values < 0).any() or (values > MAX_LOG2).any() or not scale_helps:
        found = f"In {where}, the values of {listing(doubtful)} look like abundances. "
    return InputError(found, abundances, ratios if scale_helps else "", COLUMNS, " chooses others.")


def _statistic_column(columns: Columns, header: str, quantity: Quantity) -> str | None:
    """Return the column that holds a statistic of the fold changes under `header`, if any does.

    It is the one whose name has the same comparison. In a table with one column of changes and
    one of the statistic, their names need not agree.
    """
    layout, others = columns.table.layout, [n for n in columns.usable if n not in columns.changes]
    is_own = layout.scale_of(header) and quantity != "raw_p"
    found = named(getattr(layout, quantity), others) if is_own else []
    if not is_own or (not found and getattr(layout, quantity)):  # which she may have renamed
        found = [name for name in others if comparison_of(name, quantity) is not None]
    found = [name for name in found if name != header and _could_hold(columns, name, quantity)]
    if header in columns.changes and (beside := _by_place(columns, found, quantity)):
        return beside[columns.changes.index(header)]
    theirs = [comparison_of(name, quantity) or "" for name in found]
    for comparison in (comparison_in(header), vocabulary.plain(header)):
        if comparison in theirs:
            return found[theirs.index(comparison)]
    changes = columns.changes or (columns.plain if header in columns.plain else [header])
    if len(found) == 1 and changes == [header]:
        return None if found[0] in columns.plain else found[0]
    if header in changes and min(len(changes), len(found)) > 1:
        names = list(map(comparison_in, changes))
        telling = _own_words(names)
        own, kept = telling[changes.index(header)], {word for its in telling for word in its}
        if own and (words := _own_words(theirs, kept)).count(own) == 1:
            return found[words.index(own)]
        if places := _longer_names(names, theirs):
            return found[places[changes.index(header)]]
    return None


def _longer_names(names: list[str], longer: list[str]) -> list[int] | None:
    """Return the place of the name that starts with each name, if they pair off one to one.

    >>> _longer_names(["a", "b"], ["b", "a_limma"]), _longer_names(["a", "b"], ["a_b", "b"])
    ([1, 0], None)
    """
    compared = {word for name in names for word in name.split("_") if word}
    places = []
    for name in names:
        fitting = [k for k, other in enumerate(longer) if f"{other}_".startswith(f"{name}_")]
        if len(fitting) != 1 or compared & set(longer[fitting[0]][len(name) :].split("_")):
            return None
        places += fitting
    return places if sorted(places) == list(range(len(longer))) else None


def _by_place(columns: Columns, found: list[str], quantity: Quantity) -> list[str] | None:
    """Return `found` if they name no comparison, and each change is followed by one of them."""
    changes = columns.changes
    are_bare = all(re.fullmatch(r"\d*", comparison_of(name, quantity) or "") for name in found)
    if len(found) < 2 or len(found) != len(changes) or not are_bare:
        return None
    in_order = [name for name in columns.usable if name in {*changes, *found}]
    return found if in_order[1::2] == found else None


def _own_words(names: list[str], kept: Collection[str] = ()) -> list[list[str]]:
    """Return the words of each name, less those that all the names have and that are not `kept`."""
    split = [name.split("_") for name in names]
    common = set(split[0]).intersection(*split).difference(kept)
    return [[word for word in words if word not in common] for words in split]


def _could_hold(columns: Columns, header: str, quantity: Quantity) -> bool:
    """Check a statistic's values against its header. Flags of 0 and 1 are no raw p-values."""
    if vocabulary.is_a("identification_column", header):
        return False
    if quantity in ("error", "t"):
        return quantity == "t" or columns.within(header, 0, np.inf)
    p = _p_values(columns, header)
    if ((p < 0) | (p > 1)).any():
        return False
    is_raw = comparison_of(header, "fdr") is None and bool(((p > 0) & (p < 1)).any())
    return quantity == "fdr" or is_raw


def _p_values(columns: Columns, header: str) -> Floats:
    """Read a column of p-values, of their logarithms, or of either with the change's sign."""
    numbers, is_word = parse_numbers(cells := columns.table.cells[header])
    if is_word.any():  # such as "<0.001"
        numbers = parse_numbers(pd.Series([cell.lstrip("<≤ ") for cell in text(cells)]))[0]
    if base := log_base_of_p(header):
        return np.asarray(float(base) ** -np.abs(numbers))
    return np.abs(numbers) if "signed" in vocabulary.plain(header) else numbers


def _error_from_t(change: Floats, t: Floats) -> Floats:
    """Return change / t, or NaN if their signs show that they are of different comparisons."""
    with np.errstate(divide="ignore", invalid="ignore"):
        error = as_missing(change / t)
    return np.where((error > 0) & ~(error < 0).any(), error, np.nan)
