"""The page of a result that was saved in a folder."""

from dataclasses import replace
from io import StringIO
from pathlib import Path

import pandas as pd

from cyplugin.inputs.files import read_file
from cyplugin.model.facts.statements import Statement
from cyplugin.outputs.folder.reading import damage_errors, read_record, read_views
from cyplugin.outputs.page.document import page
from cyplugin.outputs.page.report import ON_THE_PAGE, Report
from cyplugin.views.view import View

_NAMES = dict.fromkeys(
    ("name", "source", "target", "node", "nodes", "identifier", "regulator", "label", "references"),
    str,
)


def page_of(folder: Path, views: list[View] | None = None, *, can_draw: bool = False) -> str:
    """Write the page of a result folder of any release, as the panel shows it to its maker.

    `views` takes the place of the folder's own, and `can_draw` is as in `Report`.
    """
    with damage_errors(folder):
        return page(replace(report_of(folder, views), can_draw=can_draw, is_for_maker=True))


def report_of(folder: Path, views: list[View] | None = None) -> Report:
    """Read what the page shows of a folder. A table or chart that was deleted is left out."""
    with damage_errors(folder):
        record = read_record(folder)
        views = read_views(folder) if views is None else views
        paths = [path for name in record["files"] if (path := folder / Path(name).name).is_file()]
        unread = {"edges"} if views else set()
        tables = {
            p.stem: _read_table(p) for p in paths if p.suffix == ".tsv" and p.stem not in unread
        }
        figures = (p for p in paths if p.suffix == ".svg" and p.stem not in ON_THE_PAGE)
        charts = {p.stem: p.read_bytes() for p in figures if p.with_suffix(".cx2") not in paths}
        said = record.get("summary", {}).get("findings", [])
        findings = [Statement(its["topic"], its["text"]) for its in said]
        methods = _methods(folder / "methods.md")
        return Report(views, tables, record["in_words"], methods, charts, findings=findings)


def _read_table(path: Path) -> pd.DataFrame:
    stream = StringIO(read_file(path).text())  # a spreadsheet may have saved it again
    return pd.read_table(
        stream, dtype=_NAMES, keep_default_na=False, na_values="", low_memory=False
    )


def _methods(path: Path) -> str:
    return read_file(path).text().strip() if path.is_file() else ""
