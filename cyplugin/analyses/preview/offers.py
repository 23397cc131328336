"""What a table leaves to choose from, as far as it can be read."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace

from cyplugin.base.errors import InputError
from cyplugin.inputs.assays.assay import Choosing, prepare
from cyplugin.inputs.assays.sample_groups import words
from cyplugin.inputs.genes.matching import Matcher
from cyplugin.inputs.options import Reading, names_in
from cyplugin.inputs.tables.table import Table
from cyplugin.model.cells import numeric_columns


@dataclass(frozen=True)
class Offers:
    """The names that some options could take."""

    keys: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    controls: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    samples: list[str] = field(default_factory=list)


def offers_of(table: Table, matcher: Matcher, reading: Reading) -> Offers:
    """List a table's columns or, if it is long or has a sample sheet, its conditions."""
    numeric = numeric_columns(table.cells)
    offers = Offers(list(table.cells.columns), numeric, numeric)
    with suppress(InputError):
        match = matcher.match(table, reading.get("key"))  # which may turn the table
        choosing = prepare(match.table, match.key, matcher.id_map, reading)[1]
        long, numeric = choosing.columns.long, numeric_columns(match.table.cells)
        names = list(long.rows) if long else numeric
        columns = [*names, *numeric] if long else numeric
        controls = [*names, *_shared_words(names)]
        offers = Offers(list(match.table.cells.columns), columns, controls, samples=names)
        offers = _with_sheet(offers, choosing, names_in(reading.get("group")))
    return offers


def _with_sheet(offers: Offers, choosing: Choosing, group: list[str]) -> Offers:
    sheet = choosing.sheet()[0]
    offers = replace(offers, groups=list(sheet.cells.columns))
    if not group and choosing.reading.get("samples") is None:
        return offers
    with suppress(InputError):
        levels = list(sheet.levels(group, choosing.reading.get("block"))[1].unique())
        return replace(offers, columns=levels, controls=[*levels, *_shared_words(levels)])
    return offers


def _shared_words(names: list[str]) -> list[str]:
    """List the words that could mark the controls: those that several names have, but not all."""
    counts = Counter(word for name in names for word in dict.fromkeys(words(name)))
    return [word for word, count in counts.items() if 1 < count < len(names) and word not in names]
