"""From a grid of cells to named columns: find the header, past any title, or do without one."""

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options.tables import MEASURED
from cyplugin.base.wording import say
from cyplugin.model import vocabulary
from cyplugin.model.cells import holds_numbers, look_numeric, unique_headers

HEAD_ROWS = 40
"""A header is looked for this far down."""


def unnamed(grid: pd.DataFrame) -> pd.DataFrame:
    """Call the columns after their position."""
    return grid.set_axis(unique_headers([""] * grid.shape[1]), axis=1)


def measurement_columns(grid: pd.DataFrame, name: str) -> pd.DataFrame:
    """Take as the header the row with the most words above the numbers."""
    grid = grid[~grid.iloc[:, 0].str.startswith("#!{")]  # Perseus's rows of column types
    numeric = numeric_places(grid.iloc[len(grid) // 2 :])
    if grid.shape[1] < 2 or not numeric:
        raise InputError(
            f"{name} has no column of numbers beside its identifiers. ",
            say("If it only lists the measured nodes, give it with {}.", MEASURED),
        )
    head = grid.head(HEAD_ROWS).iloc[:, numeric].to_numpy()
    numbers, words = (part.reshape(head.shape) for part in look_numeric(pd.Series(head.ravel())))
    word_count = words.sum(axis=1)
    is_data = numbers.sum(axis=1) > word_count
    # One line of a title can hold a number. Two such lines are data.
    word_count[np.cumsum(is_data) > 1] = 0
    if word_count.any():
        first, *later = np.flatnonzero(word_count == word_count.max())
        if len(numeric) == 1 and vocabulary.stated_scale(head[first, 0]):
            # Below such a header, one word beside a gene is a slip, and no second header.
            later = [row for row in later if _is_corner(grid.iloc[int(row), 0])]
        above_the_data = [row for row in later if not is_data[first:row].any()]
        return rows_under(grid, int(max([first, *above_the_data])))
    first_data = int(np.argmax(is_data))
    if _is_corner(grid.iloc[first_data, 0]):  # in a header such as "gene, 0, 2, 24"
        return rows_under(grid, first_data)
    return unnamed(grid.iloc[first_data:])


def _is_corner(cell: object) -> bool:
    return cell == "" or vocabulary.is_a("identifier_column", cell)


def numeric_places(grid: pd.DataFrame) -> list[int]:
    """List the places of the columns that hold numbers."""
    return [k for k in range(grid.shape[1]) if holds_numbers(grid.iloc[:, k])]


def rows_under(grid: pd.DataFrame, position: int) -> pd.DataFrame:
    """Take one row as the header of the rows below it."""
    header, body = list(grid.iloc[position]), grid.iloc[position + 1 :]
    second = min(1, len(header) - 1)
    repeated = body.index[body.iloc[:, second] == header[second]]  # as when files are joined
    body = body.drop([line for line in repeated if list(body.loc[line]) == header])
    if header[-1] == "" and (body.iloc[:, -1] != "").mean() > 0.5 and _row_names(header, body):
        header = ["", *header[:-1]]
    return body.set_axis(unique_headers(header), axis=1)


def _row_names(header: list[str], body: pd.DataFrame) -> bool:
    """Tell whether a header is one cell short because R wrote none above its row names."""
    first = body.iloc[:, 0]
    numbered = first.is_unique and first.str.isdigit().all() and not holds_numbers(body.iloc[:, 1])
    named = vocabulary.is_a("identifier_column", header[0]) or vocabulary.endpoints(header)
    return bool(header[0] and (numbered or not named))
