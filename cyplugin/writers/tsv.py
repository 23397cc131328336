"""Tables as tab-separated text that is safe to open in a spreadsheet."""

import re
from pathlib import Path

import pandas as pd

_FORMULA = re.compile(r"(?![+-]?\d*\.?\d*$)\s*[=+\-@]")


def write_tsv(table: pd.DataFrame, path: Path) -> None:
    """Write a table. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    escaped = {}
    for name in table.select_dtypes(exclude=["number", "bool"]):
        risky = {cell for cell in table[name].dropna().unique() if _FORMULA.match(str(cell))}
        if risky:
            escaped[name] = table[name].mask(table[name].isin(risky), "'" + table[name].astype(str))
    table.assign(**escaped).to_csv(
        path, sep="\t", index=False, lineterminator="\n", encoding="utf-8"
    )
