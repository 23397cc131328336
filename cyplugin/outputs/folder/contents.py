"""Which files a result is saved as."""

import dataclasses
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import orjson
import pandas as pd

from cyplugin.base.arrows import with_drawn_arrows
from cyplugin.base.options.delivery import OUTPUTS, SHOW, WIDTH, Format, Outputs
from cyplugin.base.wording import as_columns
from cyplugin.inputs.options import names_in
from cyplugin.model.network import Network
from cyplugin.model.summary import Summary
from cyplugin.outputs.folder.record import STORE, Call, Encoder, describe_call, versions
from cyplugin.outputs.folder.writing import PAGE, SUMMARY, write_folder
from cyplugin.outputs.page.document import page
from cyplugin.outputs.page.report import ON_THE_PAGE, TARGETS, Report
from cyplugin.outputs.tsv import write_tsv
from cyplugin.views.view import View

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Chart: TypeAlias = Callable[[float], "Figure"]
"""Draws a figure for a width in points."""

_Writers: TypeAlias = dict[str, Callable[[Path], object]]


@dataclass(frozen=True)
class Contents:
    """All that a result folder is written from. Tables and charts go by their file's name."""

    summary: Summary
    network: Network
    call: Call
    tables: dict[str, pd.DataFrame]
    views: list[View]
    charts: dict[str, Chart]
    panel_for_each_condition: bool


def named_views(views: list[View]) -> dict[str, View]:
    """Give a result's views the names of their files. The first that is no drawing is "network"."""
    main = next((view for view in views if view.drawing is None), None)
    return {"network" if view is main else view.kind: view for view in views}


def write_contents(contents: Contents, folder: Path, outputs: Outputs, *, replace: bool) -> Path:
    """Write the tables, views and record, and on request figures and a workbook.

    Parameters
    ----------
    contents
        What to write.
    folder, replace
        Where to, and whether over an earlier result, as for `write_folder`.
    outputs
        The user's options for figures and Excel.

    Returns
    -------
    The folder that was written.
    """
    tables, call = contents.tables, contents.call
    outputs = outputs | {"panels": names_in(outputs.get("panels")) or None}
    outputs["zoom"] = names_in(outputs.get("zoom")) or None
    report = Report.of(contents.views, tables, contents.summary)
    figure = outputs.get("figure")
    figures = _figures(contents, figure, outputs) if figure else {}
    if figure == "svg":
        drawn = {*ON_THE_PAGE, *named_views(contents.views)}
        charts = {name: svg for name, svg in figures.items() if name not in drawn}
        report = dataclasses.replace(report, charts=charts)
    samples = _samples_chart(contents.summary, figure, outputs) if contents.summary.samples else {}
    if samples:
        report = dataclasses.replace(report, charts={**report.charts, "samples": samples["svg"]})
    writers = writers_of(report)
    writers |= {f"samples.{k}": partial(Path.write_bytes, data=its) for k, its in samples.items()}
    writers |= {f"{k}.{figure}": partial(Path.write_bytes, data=its) for k, its in figures.items()}
    if outputs.get("excel"):
        from cyplugin.outputs.workbook import write_workbook

        writers["tables.xlsx"] = partial(write_workbook, tables)
    encoder = Encoder(folder, with_drawing=any(view.drawing for view in contents.views))
    inputs = {name: encoder.encode(value) for name, value in call.inputs.items()}
    if encoder.stored:
        writers[STORE] = encoder.write_store
    record = {
        "command": contents.summary.command,
        **describe_call(call, contents.network),
        "resources": {version.name: asdict(version) for version in contents.summary.resources},
        "counts": {name: len(tables[name]) for name in ("nodes", "edges")},
        "summary": contents.summary.to_dict(),
        "in_words": report.summary,
        "versions": versions(),
        "arguments": inputs | call.plain_parameters(),
        "outputs": {option.name: option.default for option in OUTPUTS} | dict(outputs),
    }
    return write_folder(folder, writers, record, replace=replace, inputs=call.paths())


def writers_of(report: Report) -> _Writers:
    """Return the writers of a report's tables, views, methods and summary, and of its page."""
    tables, views = report.tables, named_views(list(report.views))
    writers: _Writers = {f"{name}.tsv": partial(write_tsv, table) for name, table in tables.items()}
    writers |= {f"{name}.cx2": partial(_write_view, view) for name, view in views.items()}
    writers["methods.md"] = lambda path: path.write_bytes(f"{report.methods}\n".encode())
    summary = with_drawn_arrows(as_columns(report.summary))
    writers[SUMMARY] = lambda path: path.write_bytes(f"{summary}\n".encode())
    writers[PAGE] = lambda path: path.write_bytes(page(report).encode())
    return writers


def _figures(contents: Contents, kind: Format, outputs: Outputs) -> dict[str, bytes]:
    """Draw every view and chart in the format `kind`, and return them by their files' stems."""
    from cyplugin.figures.panels import figures_of  # matplotlib is slow to import
    from cyplugin.figures.rendering import render
    from cyplugin.outputs.charts import charts_of

    is_open = contents.panel_for_each_condition and not contents.call.parameters.get(SHOW.name)
    conditions = outputs.get("panels") or (None if is_open else [])
    drawn = figures_of(contents.views, outputs, conditions, {})
    width = outputs.get("width", WIDTH.default)
    names = [TARGETS if name == "regulators" else name for name in named_views(contents.views)]
    charts: dict[str, Chart] = dict(zip(names, drawn, strict=True))
    values, show = contents.summary.to_dict()["values"], contents.call.parameters.get(SHOW.name)
    charts |= contents.charts
    charts |= charts_of(contents.tables, contents.views, values, show, outputs.get("title"))
    return {name: render(chart, kind, width, f"{name}.{kind}") for name, chart in charts.items()}


def _samples_chart(summary: Summary, kind: Format | None, outputs: Outputs) -> dict[Format, bytes]:
    """Draw the samples as SVG, which the page always shows, and in the format `kind` too."""
    from cyplugin.figures.rendering import render  # matplotlib is slow to import
    from cyplugin.figures.samples import draw_samples

    chart, width = partial(draw_samples, summary.samples), outputs.get("width", WIDTH.default)
    kinds: set[Format] = {"svg", kind or "svg"}
    return {one: render(chart, one, width, f"samples.{one}") for one in sorted(kinds)}


def _write_view(view: View, path: Path) -> None:
    from cyplugin.outputs.cx2.document import to_cx2  # ndex2 is slow to import

    path.write_bytes(orjson.dumps(to_cx2(view, view.positions)))
