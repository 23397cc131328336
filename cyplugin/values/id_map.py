"""A table whose rows each hold different names for one thing: a gene, or an antibody's target."""

import numpy as np

from cyplugin import vocabulary
from cyplugin.cells import text
from cyplugin.readers.measurements import Table
from cyplugin.values.identifiers import Names, look_up, members_of
from engine.base import Ints


class IdMap:
    """Finds the rows of a map that identifiers stand for."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.columns = {
            str(name): Names(text(cells), members_of) for name, cells in table.cells.items()
        }
        self.aliases = [name for name in self.columns if vocabulary.is_a("alias_column", name)]

    def resolve(self, names: Names) -> tuple[Ints, Ints, str]:
        """Pair names with rows, by the column that knows most of them, which is returned too.

        Only the names left over are looked up among aliases, and an alias of several genes
        counts for none.
        """
        main = [name for name in self.columns if name not in self.aliases] or self.aliases
        found = {name: look_up(names, self.columns[name], loosely=True) for name in main}
        column = max(found, key=lambda name: len(np.unique(found[name][0])))
        owners, rows = found[column]
        for alias in self.aliases:
            more, their_rows = look_up(names, self.columns[alias])
            new = ~np.isin(more, owners) & (np.bincount(more, minlength=1)[more] == 1)
            owners, rows = np.append(owners, more[new]), np.append(rows, their_rows[new])
        return owners, rows, column
