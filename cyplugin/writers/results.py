"""Which files a result is saved as."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from cyplugin.arguments import STORE, Encoder
from cyplugin.network import CytoscapeOrigin, FileOrigin, Network
from cyplugin.options import Format, Width
from cyplugin.views.view import View
from cyplugin.writers.folder import write_folder
from cyplugin.writers.tsv import write_tsv

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from cyplugin.result import Result

Writers = dict[str, Callable[[Path], object]]


def write_result(
    result: "Result", folder: Path, figure: Format | None, width: Width, *, excel: bool
) -> None:
    """Write the tables, views and record, and on request figures and a workbook."""
    tables = result.all_tables
    writers: Writers = {f"{name}.tsv": partial(write_tsv, table) for name, table in tables.items()}
    writers |= {f"{name}.cx2": partial(_write_view, v) for name, v in result.named_views.items()}
    writers["methods.md"] = lambda path: path.write_bytes(f"{result.methods}\n".encode())
    if figure:
        writers |= _figures(result, figure, width)
    if excel:
        from cyplugin.writers.workbook import write_workbook

        writers["tables.xlsx"] = partial(write_workbook, tables)
    encoder = Encoder(folder, with_drawing=bool(result.arguments.get("keep_layout")))
    arguments = {name: encoder.encode(value) for name, value in result.arguments.items()}
    if encoder.stored:
        writers[STORE] = encoder.write_store
    outputs = {"figure": figure, "width": width, "excel": excel}
    write_folder(folder, writers, _record(result) | {"arguments": arguments, "outputs": outputs})


def _figures(result: "Result", kind: Format, width: Width) -> Writers:
    from cyplugin.figures.panels import draw_panels  # matplotlib is slow to import
    from cyplugin.writers.figure import render

    def write(chart: Callable[[float], "Figure"], path: Path) -> None:
        path.write_bytes(render(chart, kind, width))

    draw = partial(draw_panels, all_conditions=result.all_conditions)
    charts = {name: partial(draw, view) for name, view in result.named_views.items()}
    return {f"{k}.{kind}": partial(write, chart) for k, chart in (charts | result.charts).items()}


def _write_view(view: View, path: Path) -> None:
    from cyplugin.writers.cx2 import to_cx2  # ndex2 is slow to import

    path.write_bytes(orjson.dumps(to_cx2(view, view.positions)))


def _record(result: "Result") -> dict[str, Any]:
    given, origins = result.arguments.get("network"), result.inputs.copy()
    network = given if isinstance(given, Network) else result.network
    inputs: dict[str, dict[str, str]] = {}
    if isinstance(origin := network.origin or given, FileOrigin):
        origins["network"] = origin
    else:
        source = "Cytoscape" if isinstance(network.origin, CytoscapeOrigin) else "Python"
        inputs["network"] = {"name": network.name, "from": source, "sha256": network.digest()}
    inputs |= {role: {"name": o.name, "sha256": o.sha256} for role, o in origins.items() if o}
    return {
        "command": result.summary.command,
        "inputs": inputs,
        "parameters": asdict(network.choices) | result.parameters,
        "counts": {"nodes": len(result.nodes), "edges": len(result.edges)},
        "summary": result.summary.to_dict(),
        "versions": result.versions,
    }
