"""Make a run of a result from elsewhere: a folder, a download or Cytoscape. The original stays."""

import io
import json
import shutil
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from cyplugin.base.errors import InputError
from cyplugin.bridge.client import Cytoscape
from cyplugin.bridge.open_view import OpenView
from cyplugin.inputs.files import check_unzipped_size
from cyplugin.outputs.folder.reading import damage_errors, read_record, read_views
from cyplugin.outputs.folder.writing import RECORD, folder_of
from cyplugin.outputs.page.report import Report
from cyplugin.server.runs.excerpt import write_view
from cyplugin.server.runs.store import Run, Runs, plain_name


def open_folder(runs: Runs, folder: Path) -> Run:
    """Open a result folder on disk."""
    folder = folder_of(folder.expanduser())
    with damage_errors(folder):
        names = {RECORD, *read_record(folder)["files"]}
    listed = (path for path in folder.iterdir() if path.name in names)
    return open_files(runs, {path.name: path.read_bytes() for path in listed}, str(folder))


def result_among(dropped: Mapping[str, bytes]) -> Mapping[str, bytes] | None:
    """Return the files of a result, if what was dropped is a result folder or a download."""
    for name, content in dropped.items():
        if name.lower().endswith(".zip") and (files := _unzipped_result(name, content)):
            return files
    return dropped if RECORD in dropped else None


def open_files(runs: Runs, files: Mapping[str, bytes], name: str) -> Run:
    """Open a result's files. One that was opened before comes back as it was left."""
    for earlier in runs:
        record = earlier.result / RECORD
        if record.exists() and record.read_bytes() == files[RECORD]:
            return earlier
    run = runs.new()
    copy = run.make() / ".opening"
    copy.mkdir()
    try:
        with damage_errors(Path(name)):
            listed = [RECORD, *json.loads(files[RECORD])["files"]]
            if any(plain_name(one) != one for one in listed):
                raise ValueError("a record may name only files beside it")
            for one in files.keys() & listed:
                (copy / one).write_bytes(files[one])
            read_views(copy)
    except InputError as error:
        shutil.rmtree(run.folder)
        raise InputError(error.message.replace(str(copy), name)) from None
    copy.rename(run.result)
    return run


def open_current(runs: Runs, cytoscape: Cytoscape) -> Run:
    """Find the run of Cytoscape's current result, or make one of what Cytoscape holds of it."""
    suid = cytoscape.require_network()
    now = OpenView(cytoscape, suid)
    found, view = now.markers, replace(now.view, placed=now.arranged())
    for earlier in runs:
        if found.get("run") in earlier.read("cytoscape").values():
            return earlier
    source = found.get("source_name") or found["name"]
    record = {
        "command": None,
        "inputs": {"network": {"name": found["name"]}},
        "summary": {"network": {"name": source}},
    }
    run = runs.new()
    methods = "Cytoscape keeps only the view. The methods are in the folder of the run itself."
    report = Report([view], summary=[("Opened", "from Cytoscape")], methods=methods)
    write_view(run.make() / run.result.name, report, record)
    run.write("cytoscape", {view.kind: found["run"]})
    run.write("screen", {"filter": now.wanted})
    return run


def _unzipped_result(name: str, packed: bytes) -> dict[str, bytes] | None:
    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            members = {PurePosixPath(one.filename): one for one in archive.infolist()}
            home = next((path.parent for path in members if path.name == RECORD), None)
            inside = {path.name: one for path, one in members.items() if path.parent == home}
            check_unzipped_size(name, inside.values())
            return {name: archive.read(one) for name, one in inside.items()}
    except (zipfile.BadZipFile, zlib.error, RuntimeError):
        raise InputError(f"{name} is not a whole zip file. Download it again.") from None
