"""`figure`: draw a chart of a result, or a view with any filter, as SVG, PDF or PNG."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import Unpack, cast, get_args

import numpy as np

from cyplugin.analyses.figure import CHART, FILE, OPTIONS, VIEW, ChartName
from cyplugin.base.errors import InputError, OutputError
from cyplugin.base.options.delivery import STRIPES, WIDTH, Format, Outputs, Stripes, Width
from cyplugin.base.options.filters import CONDITION
from cyplugin.base.signatures import takes
from cyplugin.base.wording import listing
from cyplugin.figures.panels import figures_of
from cyplugin.figures.rendering import render
from cyplugin.inputs.files import PathLike
from cyplugin.inputs.options import names_in
from cyplugin.outputs.charts import charts_of
from cyplugin.outputs.folder.contents import Chart, named_views
from cyplugin.outputs.folder.reading import damage_errors, read_record, read_results
from cyplugin.outputs.folder.writing import folder_of
from cyplugin.outputs.page.saved import report_of
from cyplugin.result import Result, all_tables
from cyplugin.views.filters import Filter
from cyplugin.views.view import View
from cyplugin.views.visual_properties import with_stripes


@takes(*OPTIONS)
def figure(
    result: Result | PathLike,
    file: PathLike = FILE.default,
    *,
    view: str | None = None,
    chart: ChartName | None = None,
    width: Width = WIDTH.default,
    title: str | None = None,
    panels: str | Sequence[str] | None = None,
    stripes: Stripes = STRIPES.default,
    zoom: str | Sequence[str] | None = None,
    plain_lines: bool = False,
    overwrite: bool = False,
    **wanted: Unpack[Filter],
) -> Path:
    """Draw a chart of a result for a paper, or a view with any of the filters of `filter`.

    What passes the filter is laid out anew, unless you had moved the view's nodes.

    Returns
    -------
    The file's path.

    Examples
    --------
    >>> result = cyplugin.reduce("network.sif", "table.csv")
    >>> cyplugin.figure(result, "p53.svg", gene="TP53", title="Around p53").name
    'p53.svg'
    """
    path = Path(file).expanduser()
    if (kind := path.suffix[1:].lower()) not in get_args(Format):
        raise InputError(FILE, f": {path.name} must end in .svg, .pdf or .png.")
    if chart:
        given = dict(
            wanted, view=view, panels=panels, stripes=stripes, zoom=zoom, plain_lines=plain_lines
        )
        for option in OPTIONS:
            if option is not CONDITION and option.is_set_by(given.get(option.name)):
                raise InputError(option, " is for views, and does not go with ", CHART, ".")
        drawn = _chart(result, chart, wanted.get("condition"), title)
        return _write(path, render(drawn, cast("Format", kind), width), overwrite=overwrite)
    if isinstance(result, Result):
        chosen = _named(result.views, view)
    else:
        chosen = _as_made(_named(read_results(folder_of(Path(result).expanduser())).views, view))
    if stripes != STRIPES.default:  # or it keeps those that it was saved with
        chosen = with_stripes(chosen, stripes)
    conditions = names_in(panels) or ([] if wanted.get("condition") else None)
    outputs = Outputs(width=width, title=title, zoom=zoom, plain_lines=plain_lines)
    (draw,) = figures_of([chosen], outputs, conditions, wanted)
    return _write(path, render(draw, cast("Format", kind), width), overwrite=overwrite)


def _chart(result: Result | PathLike, name: str, condition: str | None, title: str | None) -> Chart:
    """Return the chart called `name` of a result or its folder, in one `condition`."""
    if isinstance(result, Result):
        values = result.summary.to_dict()["values"]
        charts = charts_of(all_tables(result), result.views, values, condition, title)
    else:
        report = report_of(folder := folder_of(Path(result).expanduser()))
        with damage_errors(folder):
            values = read_record(folder)["summary"].get("values")
            charts = charts_of(report.tables, report.views, values, condition, title)
    if name not in charts:
        has = f"It has: {listing(charts)}." if charts else "It has none."
        raise InputError(CHART, f": the result has no chart called {name!r}. {has}")
    return charts[name]


def _named(views: list[View], name: str | None) -> View:
    if not views:
        raise InputError("The result has tables only, and no view.")
    if name is None:
        return views[0]
    known = {view.kind: view for view in views} | named_views(views)
    if (wanted := name.removesuffix(".cx2")) not in known:
        raise InputError(
            VIEW, f": there is no view called {name!r}. They are: {listing(known, 30)}."
        )
    return known[wanted]


def _as_made(view: View) -> View:
    """Forget a saved view's positions if they are CyFlux's own, which a figure may change."""
    own, on = replace(view, placed=None), view.shown_nodes
    return own if np.allclose(own.positions[on], view.positions[on], atol=0.2) else view


def _write(path: Path, content: bytes, *, overwrite: bool) -> Path:
    numbered = (path.with_stem(f"{path.stem}-{k}") for k in count(2))
    free = next(p for p in chain([path], numbered) if overwrite or not p.exists())
    try:
        free.parent.mkdir(parents=True, exist_ok=True)
        with free.open("wb" if overwrite else "xb") as stream:
            stream.write(content)
    except OSError as error:
        problem = f"The figure could not be saved as {free}: {error.strerror or error}. "
        raise OutputError(problem, "Choose another file with ", FILE, ".") from None
    return free
