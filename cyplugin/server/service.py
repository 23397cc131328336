"""Cytoscape's service-app protocol, which puts analyses in the Apps menu."""

import uuid
from functools import partial
from itertools import count
from typing import Any

import orjson
import pandas as pd
from flask import Blueprint, Response, abort, jsonify, request

import cyplugin
from cyplugin.analyses import ANALYSES
from cyplugin.base.errors import InputError
from cyplugin.base.options import DOWNLOADS, Progress
from cyplugin.base.wording import worded
from cyplugin.inputs.drawings.cx2 import Document
from cyplugin.inputs.files import unpack
from cyplugin.model.cells import NAMESPACE
from cyplugin.outputs.cx2.document import to_cx2
from cyplugin.outputs.cx2.tables import cells, column_type
from cyplugin.server.jobs import Job, Jobs
from cyplugin.server.menu import ENTRIES, VERSION
from cyplugin.views.columns import SourceColumns


def blueprint() -> Blueprint:
    """Make the routes under `/apps`."""
    routes = Blueprint("apps", __name__, url_prefix=f"/apps/<any({', '.join(ENTRIES)}):kind>")
    jobs = Jobs()

    def find(identity: str) -> Job:
        job = jobs.get(identity)
        if job is None:
            abort(404, "There is no such task.")
        return job

    @routes.get("")
    def describe(kind: str) -> Response:
        return jsonify(ENTRIES[kind].metadata())

    @routes.get("/status")
    def health(kind: str) -> Response:
        return jsonify(status="ok", version=VERSION)

    @routes.post("")
    def submit(kind: str) -> tuple[Response, int]:
        body = request.get_json()
        if not isinstance(body, dict) or not isinstance(body.get("parameters", {}), dict):
            abort(400, "The request must hold `data` and `parameters`.")
        try:
            job = jobs.start(partial(_run, kind, body.get("data"), body.get("parameters", {})))
        except InputError as busy:
            abort(429, str(busy))
        return jsonify(id=job.id), 202

    @routes.get("/<identity>/status")
    def status(kind: str, identity: str) -> Response:
        return jsonify(_status(kind, find(identity)))

    @routes.get("/<identity>")
    def outcome(kind: str, identity: str) -> Response:
        job = find(identity)
        reply = _status(kind, job) | {"result": job.result}
        return Response(orjson.dumps(reply), mimetype="application/json")

    @routes.delete("/<identity>")
    def delete(kind: str, identity: str) -> Response:
        jobs.discard(find(identity))
        return jsonify({})

    return routes


def _status(kind: str, job: Job) -> dict[str, Any]:
    # Cytoscape Web polls until it sees exactly 100, also after a failure.
    progress = min(99, round(100 * job.done)) if job.state == "processing" else 100
    message = worded(job.message, ENTRIES[kind].name_of)
    return {"id": job.id, "status": job.state, "progress": progress, "message": message}


def _run(kind: str, document: Any, answers: dict[str, Any], progress: Progress) -> list[Any]:
    """Run the analysis `kind` on a CX2 `document`, with the form's `answers`.

    Returns the actions for the client to carry out.
    """
    entry = ENTRIES[kind]
    options, file = entry.options(answers), unpack("network.cx2", orjson.dumps(document))
    if agreed := [one.name for one in DOWNLOADS if answers.get(one.label) == "yes"]:
        cyplugin.get(agreed, progress=progress)
    network = cyplugin.read_network(file, direction=options.pop("direction", "auto"))
    result = ANALYSES[kind].load()(network, **options, progress=progress)
    progress("Drawing", 0)
    views = [to_cx2(view, view.positions, {"task": uuid.uuid4().hex}) for view in result.views]
    updates = table_updates(result.source_columns, document) if entry.writes_columns else []
    return [*updates, {"action": "addNetworks", "data": views}]


def table_updates(columns: SourceColumns | None, document: Document) -> list[dict[str, Any]]:
    """Address the columns by the ids in the request.

    Cytoscape Web takes no null, so an empty cell is left out and cannot clear an earlier run's.
    Where one would have to, this run's columns get a number after their names.
    """
    if columns is None:
        return []
    tables = {"node": columns.nodes, "edge": columns.edges}
    elements = {
        kind: [e for aspect in document for e in aspect.get(f"{kind}s", ())] for kind in tables
    }
    for copy in count(1):
        suffix = f" ({copy})" if copy > 1 else ""
        named = {k: table.add_prefix(NAMESPACE).add_suffix(suffix) for k, table in tables.items()}
        if not any(_leaves_stale_cells(named[kind], elements[kind]) for kind in tables):
            break
    updates = (_update(kind, named[kind], elements[kind]) for kind in tables)
    return [{"action": "updateTables", "data": data} for data in updates]


def _leaves_stale_cells(table: pd.DataFrame, elements: Document) -> bool:
    return any(
        cell is None and element.get("v", {}).get(name) is not None
        for element, row in zip(elements, cells(table), strict=True)
        for name, cell in zip(table.columns, row, strict=True)
    )


def _update(kind: str, table: pd.DataFrame, elements: Document) -> dict[str, Any]:
    names = list(table.columns)
    rows = {
        str(element["id"]): {
            k: cell for k, cell in zip(names, row, strict=True) if cell is not None
        }
        for element, row in zip(elements, cells(table), strict=True)
    }
    declared = [{"id": name, "type": column_type(table[name])} for name in names]
    return {"id": kind, "columns": declared, "rows": rows}
