"""Decide what a table holds: changes, samples to compare, or a cohort."""

from contextlib import suppress
from dataclasses import dataclass

from cyplugin.base.errors import InputError
from cyplugin.base.limits import MAX_CONDITIONS
from cyplugin.base.options.tables import BLOCK, CONTROL, GROUP, SAMPLES, Measures
from cyplugin.base.wording import listing, say
from cyplugin.inputs.measuring import abundances
from cyplugin.inputs.measuring.changes import doubts, stated_changes
from cyplugin.inputs.measuring.columns import Column, Columns
from cyplugin.inputs.measuring.estimates import Estimates
from cyplugin.inputs.measuring.groups import Groups, chosen, same_name
from cyplugin.inputs.measuring.names import by_name, evident_groups
from cyplugin.inputs.measuring.sheet import Sheet
from cyplugin.inputs.measuring.sheet_reading import read_sheet
from cyplugin.inputs.reading import Reading, names_in
from cyplugin.model.cells import find_column


@dataclass(frozen=True)
class Choosing:
    """A table's columns, and what the user said of them."""

    columns: Columns
    reading: Reading
    measures: Measures | None

    def estimates(self) -> Estimates:
        """Return the changes in each condition, or the samples of a cohort."""
        reading = self.reading
        if reading.get("samples") is not None or reading.get("group") or reading.get("block"):
            return self._by_sheet()
        return self._by_control() if self._controls else self._as_they_are()

    def sheet(self) -> tuple[Sheet, list[Column]]:
        """Return the sample sheet, or what the table itself says of its samples, and those."""
        columns, table, source = self.columns, self.columns.table, self.reading.get("samples")
        pools = self._pools(self._headers(self._wanted) if columns.long else [])
        if source is not None:
            sheet, place = read_sheet(source, [[c.name for c in pool] for pool in pools])
            return sheet, pools[place]
        own = columns.long.samples(table.cells) if columns.long else table.samples
        if own is None:
            raise InputError(
                say(
                    "{} and {} name columns of a sample sheet. Give it with {}.",
                    GROUP,
                    BLOCK,
                    SAMPLES,
                )
            )
        return Sheet.of(table.name, own[own.index.isin([c.name for c in pools[0]])]), pools[0]

    @property
    def _wanted(self) -> list[str]:
        return names_in(self.reading.get("columns"))

    @property
    def _controls(self) -> list[str]:
        return names_in(self.reading.get("control"))

    def _headers(self, names: list[str]) -> list[str]:
        """Pick out the names that are columns of the table, and not conditions."""
        headers = list(self.columns.table.cells.columns)
        return list(dict.fromkeys(filter(None, (same_name(name, headers) for name in names))))

    def _conditions(self) -> list[str]:
        """Return what the user wants, but for the columns of a long table."""
        return [name for name in self._wanted if not (self.columns.long and self._headers([name]))]

    def _pools(self, headers: list[str]) -> list[list[Column]]:
        """List the sets of samples that have these headers. The user's word outweighs a doubt."""
        columns = self.columns
        if columns.long and headers:
            return [columns.split(headers)]
        pools = columns.pools or [headers or columns.evident()]
        fitting = [pool for pool in pools if set(headers) <= set(pool)]
        best = max(pools, key=lambda pool: len(set(headers) & set(pool)))
        return [columns.split(pool) for pool in fitting or [list(dict.fromkeys([*best, *headers]))]]

    def _as_they_are(self) -> Estimates:
        columns, scale = self.columns, self.reading.get("scale")
        headers = self._headers(self._wanted)
        others = [name for name in self._wanted if not self._headers([name])]
        if others and not columns.long:
            with suppress(InputError):
                pool = self._pools([])[0]
                if groups := evident_groups([column.name for column in pool], self._wanted):
                    return self._compared(pool, groups)
            find_column(columns.table.cells, others[0], columns.table.name)
        if len(self._wanted) > MAX_CONDITIONS:
            count = len(self._wanted)
            raise InputError(f"{count} conditions are more than the limit of {MAX_CONDITIONS}.")

        split = {column.name: column for column in columns.split(headers or columns.evident())}
        picked = [split[name] for name in chosen(list(split), others)]
        if columns.long and len(split) == 1:  # one comparison keeps its column's name
            picked = [Column(column.header, column.header, column.rows) for column in picked]
        numbers = columns.numbers(picked)
        if len(picked) > MAX_CONDITIONS:
            return abundances.cohort(picked, numbers, scale, self.measures)
        doubtful = doubts(columns, picked, numbers)
        if doubtful and not self._wanted and (groups := evident_groups(list(split), [])):
            return self._compared(picked, groups)
        return stated_changes(columns, picked, numbers, doubtful, scale)

    def _by_control(self) -> Estimates:
        pools = self._pools(self._headers([*self._wanted, *self._controls]))
        for pool in pools:
            names = [column.name for column in pool]
            if groups := by_name(names, self._controls, self._conditions()):
                return self._compared(pool, groups)
        raise InputError(
            CONTROL,
            f": {self.columns.table.name} has no column called {listing(self._controls)}, and none "
            f"with that word. Its samples are: {listing((c.name for c in pools[0]), 40)}.",
        )

    def _by_sheet(self) -> Estimates:
        sheet, pool = self.sheet()
        group, block = names_in(self.reading.get("group")), self.reading.get("block")
        return self._compared(pool, sheet.groups(group, block, self._controls, self._conditions()))

    def _compared(self, pool: list[Column], groups: Groups) -> Estimates:
        columns = self.columns
        if columns.long and columns.long.repeated:
            raise InputError(
                f"{columns.table.name} has several rows for one gene in one sample, such as its "
                "peptides. Give a table with one value for each protein or site."
            )
        named = {column.name: column for column in pool}
        samples = [named[name] for name in groups.samples]
        scale = self.reading.get("scale")
        return abundances.compared(columns, samples, groups, scale, self.measures)
