"""Formats whose lines each have their own number of cells, as SIF and GMT do."""

import csv
from contextlib import suppress


def split_line(line: str, separator: str | None) -> list[str]:
    """Split at a separator or else at spaces, and take off the quotes that R or Excel adds.

    >>> split_line('"p53 tetramer" pd BAX', None), split_line('"5 prime, BAX', ",")
    (['p53 tetramer', 'pd', 'BAX'], ['"5 prime', 'BAX'])
    """
    cells = line.split(separator)
    if '"' in line:
        with suppress(csv.Error):  # a lone quotation mark is text
            mark = separator or " "
            (cells,) = csv.reader([line], delimiter=mark, skipinitialspace=True, strict=True)
    return list(map(str.strip, cells))
