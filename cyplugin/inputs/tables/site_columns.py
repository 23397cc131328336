"""Phosphosites and other modifications, in a label or in columns of their own."""

import numpy as np
import pandas as pd

from cyplugin.model import vocabulary
from cyplugin.model.cells import holds_numbers, text, words_of
from cyplugin.model.sites import modification_in, sites_in, starts_with_site
from engine.base import Ints

_EFFECTS = {"a": 1, "activating": 1, "i": -1, "inhibiting": -1, "inhibitory": -1}
_SAMPLE = 200


def site_cells(cells: pd.DataFrame, key: str) -> tuple[np.ndarray | None, list[str]]:
    """Return each row's sites as written, if they have columns of their own, and those columns."""
    headers = [header for header in cells.columns if header != key]
    residue, position = (vocabulary.first(f"{k}_column", headers) for k in ("residue", "position"))
    if position and _are_positions(text(cells[position])):
        numbers = np.array([cell.partition(";")[0] for cell in text(cells[position])], dtype=object)
        if residue:
            return np.where(numbers == "", "", text(cells[residue]) + numbers), [position]
        if vocabulary.is_a("site_column", position):
            return numbers, [position]
    for header in sorted(headers, key=lambda header: not vocabulary.is_a("site_column", header)):
        if _holds_sites(cells[header]):
            written = text(cells[header])
            return np.where(np.isin(written, ["NA", "-"]), "", written), [header]
    return None, []


def site_effects(cells: pd.DataFrame) -> Ints:
    """Read a column that says whether each site activates or inhibits its protein."""
    header = vocabulary.first("site_effect_column", cells.columns)
    codes, words = words_of(cells, header)
    return np.array([_EFFECTS.get(word.lower(), 0) for word in words], dtype=np.intp)[codes]


def _are_positions(cells: np.ndarray) -> bool:
    return all(
        cell.replace(";", "").isdigit() for cell in cells[:_SAMPLE] if cell not in ("", "NA")
    )


def _holds_sites(column: pd.Series) -> bool:
    """Return True if most cells are sites. Outside a column of sites, S1 and S2 may be samples."""
    if vocabulary.is_a("level_column", column.name) or holds_numbers(column):
        return False
    cells = [cell for cell in text(column) if cell not in ("", "NA", "-")][:_SAMPLE]
    if vocabulary.is_a("site_column", column.name):
        return 2 * sum(map(bool, map(sites_in, cells))) >= max(len(cells), 1)
    ends = [sites_in(cell if starts_with_site(cell) else modification_in(cell)) for cell in cells]
    positions = [site.position for sites in ends for site in sites]
    return 2 * sum(map(bool, ends)) > len(cells) and max(positions) > 2 * len(set(positions))
