"""Groups that a sample sheet gives."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options.tables import CONTROL, GROUP
from cyplugin.base.wording import listing, say
from cyplugin.inputs.measuring.groups import Groups, controls_among, evident_control, grouped
from cyplugin.model import vocabulary
from cyplugin.model.cells import find_column, text

_MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan"]


@dataclass(frozen=True)
class Sheet:
    """What is known of the samples: text, indexed by their names in the table of measurements."""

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
        self, group: list[str], block: str | None, said: list[str], wanted: list[str]
    ) -> Groups:
        """Compare the levels of the `group` columns with the control that was `said`."""
        columns, level_of = self.levels(group, block)
        levels = list(level_of.unique())
        controls = controls_among(levels, said or evident_control(levels))
        if not controls:
            problem = f"has no group called {listing(said)}" if said else "does not name a control"
            groups = f"{self.name} {problem}. Its groups are: {listing(levels, 40)}. "
            raise InputError(groups, "Choose one with ", CONTROL, ".")
        pairs = self.cells[find_column(self.cells, block, self.name)] if block else None
        found = grouped(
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
        """Tell whether a column splits a group, into parts that other groups have too."""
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
