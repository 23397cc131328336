"""What is on screen, as a result folder of its own: one view, in one condition, as filtered."""

import io
import shutil
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options.delivery import Format
from cyplugin.base.options.filters import FILTERS
from cyplugin.model.cells import NAMESPACE
from cyplugin.model.experiment import Quantity
from cyplugin.model.facts.statements import Statement
from cyplugin.outputs.folder.contents import named_views, writers_of
from cyplugin.outputs.folder.reading import read_record
from cyplugin.outputs.folder.writing import write_folder
from cyplugin.outputs.page.report import Report
from cyplugin.outputs.page.saved import report_of
from cyplugin.views.columns import in_cytoscape
from cyplugin.views.filters import Shown, shown_in
from cyplugin.views.view import View
from cyplugin.views.visual_properties import striped_conditions

_FOR_THE_STYLE = [
    *("width", "value", "has_value", "changed", "tooltip", "layer", "stripes", "stripe_marks"),
    *("head", "show_all_direct", "detail", "flux_percentile", "parked", "on_demand", "row"),
    *("papers_up_to_10", "parts", "card_row", "card_text", "listed", "colour"),
]
_OF_THE_WHOLE = ("matches", "measurements", "nodes", "targets")
"""Tables that are not on screen."""
_NOT_REPEATABLE = ("arguments", "outputs", "files", "cyflux_format")


def on_screen(views: list[View], state: Mapping[str, Any]) -> Shown:
    """Return what the viewer shows, which must be something."""
    shown = shown_in(views, state)
    if not shown.nodes.any():
        raise InputError("Nothing is shown. Loosen a filter first.")
    return shown


def write_shown(result: Path, shown: Shown, wanted: Mapping[str, Any], folder: Path) -> Path:
    """Write what is `shown` of the `result` folder, with its figures, tables and methods.

    `wanted` is the filter, which the methods state. If `folder` exists, the new one gets a number.
    """
    view = _in_one_condition(shown.as_view())
    used = {o: wanted[o.name] for o in FILTERS if o.is_set_by(wanted.get(o.name))}
    said = "; ".join(f"{option.label}: {_as_text(value)}" for option, value in used.items())
    about = ", ".join([view.full_title, *view.caption]) + (f". Filter: {said}" if said else "")
    whole = report_of(result, [view])
    tables = {name: table for name, table in whole.tables.items() if name not in _OF_THE_WHOLE}
    summary, methods = [("Shown", about), *whole.summary], f"{whole.methods} Shown: {about}."
    report = replace(whole, tables=tables, summary=summary, methods=methods, charts={})
    report = replace(report, findings=[Statement("Found", f"Shown: {about}."), *whole.findings])
    record = {
        key: value for key, value in read_record(result).items() if key not in _NOT_REPEATABLE
    }
    record["shown"] = {"view": view.kind, "filter": {o.name: value for o, value in used.items()}}
    return write_view(folder, report, record, get_args(Format))


def copy_result(result: Path, folder: Path) -> Path:
    """Copy the `result` folder to `folder`. If that exists, the copy gets a number."""
    record = read_record(result)
    names = (name for name in record.pop("files") if (result / name).is_file())
    copiers = {name: partial(shutil.copyfile, result / name) for name in names}
    return write_folder(folder, copiers, record, replace=False)


def write_view(
    folder: Path, report: Report, record: dict[str, Any], figures: tuple[Format, ...] = ()
) -> Path:
    """Write a folder from a report's one view, which gives the tables of edges and nodes."""
    (view,) = report.views
    tables = {"edges": _edges(view.parts or view), "nodes": _nodes(view)}
    writers = writers_of(replace(report, tables={**report.tables, **tables}))
    for kind in figures:
        from cyplugin.figures.panels import draw_panels  # matplotlib is slow to import
        from cyplugin.figures.rendering import render

        (name,) = named_views([view])
        figure = render(partial(draw_panels, view, conditions=[]), kind, "readable")
        writers[f"{name}.{kind}"] = partial(Path.write_bytes, data=figure)
    counts = {name: len(table) for name, table in tables.items()}
    record = record | {"counts": counts, "in_words": report.summary}
    return write_folder(folder, writers, record, replace=False)


def zipped(folder: Path) -> bytes:
    """Zip a folder's files."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(filter(Path.is_file, folder.iterdir())):
            archive.write(path, path.name)
    return stream.getvalue()


def _in_one_condition(view: View) -> View:
    """Drop the other conditions, unless the nodes have a stripe for each."""
    if view.colouring is None or view.condition is None or striped_conditions(view):
        return view
    others = [other for other in view.conditions if other != view.condition]
    columns = [other.column(quantity) for other in others for quantity in get_args(Quantity)]
    medians = {view.condition.name: view.colouring.medians[view.condition.name]}
    return replace(
        view,
        nodes=view.nodes.drop(columns=columns, errors="ignore"),
        edges=view.edges.drop(columns=columns, errors="ignore"),
        colouring=replace(view.colouring, medians=medians),
        parts=view.parts and _in_one_condition(view.parts),
    )


def _edges(view: View) -> pd.DataFrame:
    """Name the ends as the picture does and, where that differs, also as the network does."""
    labels, names = (one.to_numpy()[view.pairs] for one in (_labels(view), view.nodes["name"]))
    ends = pd.DataFrame(labels, columns=["source", "target"])
    if (labels != names).any():
        ends[["source_name", "target_name"]] = names
    return _plain(ends, view.edges)[view.shown]


def _nodes(view: View) -> pd.DataFrame:
    return _plain(view.nodes[["name"]].assign(label=_labels(view)), view.nodes)[view.shown_nodes]


def _labels(view: View) -> "pd.Series[str]":
    """Return the names that are shown, but none that was cut short."""
    labels = view.nodes["label"].fillna("")
    return labels.mask((labels == "") | labels.str.endswith("…"), view.nodes["name"])


def _plain(first: pd.DataFrame, rest: pd.DataFrame) -> pd.DataFrame:
    """Join columns, but for repeats and those that only the style reads."""
    facts = rest.drop(columns=_FOR_THE_STYLE, errors="ignore")
    facts = facts.rename(columns=lambda column: in_cytoscape(column).removeprefix(NAMESPACE))
    table = pd.concat([first, facts], axis=1)
    return table.loc[:, ~table.columns.duplicated()]


def _as_text(value: object) -> str:
    return "yes" if value is True else ", ".join(value) if isinstance(value, list) else str(value)
