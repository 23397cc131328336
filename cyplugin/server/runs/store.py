"""Where runs are kept: a folder for each, in the user's data directory.

| in a run's folder | holds |
|---|---|
| `setup.json`, `inputs/` | what the user chose and dropped, unless it is from elsewhere |
| `result/` | an ordinary result folder, once the run has finished |
| `drawn/` | a result folder for each ranked pathway or regulator that was drawn later |
| `screen.json` | the viewer's state |
| `cytoscape.json` | which views were opened in Cytoscape |
"""

import json
import os
import re
import shutil
import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

import platformdirs

from cyplugin.analyses import ANALYSES
from cyplugin.base.errors import InputError
from cyplugin.base.options.networks import NETWORK
from cyplugin.base.options.tables import COLUMNS
from cyplugin.base.wording import listing
from cyplugin.outputs.folder.reading import damage_errors, read_record
from cyplugin.server.runs.setup import Setup

_TIME = "%Y%m%d-%H%M%S"
_IDENTITY = re.compile(r"\d{8}-\d{6}-[0-9a-f]{12}")
_EDITING = threading.RLock()


@dataclass(frozen=True)
class Run:
    """One run. Its folder is made when there is first something to keep."""

    folder: Path

    @property
    def id(self) -> str:
        """What the page's address calls it."""
        return self.folder.name

    @property
    def created(self) -> datetime:
        """When it was begun."""
        return datetime.strptime(self.id.rpartition("-")[0], _TIME)

    @property
    def inputs(self) -> Path:
        """The copies of the user's files."""
        return self.folder / "inputs"

    @property
    def result(self) -> Path:
        """The result folder."""
        return self.folder / "result"

    @property
    def setup(self) -> Setup:
        """What the user has chosen."""
        return Setup(**self.read("setup"))

    @property
    def file_stem(self) -> str:
        """The start of a download's file name, such as `flux_table_20260131-140502`."""
        entry = describe(self)
        inputs = re.sub(r"\.\w{2,7}\b", "", entry.inputs)[:60]
        words = re.findall(r"[A-Za-z0-9-]+", f"{entry.analysis} {inputs}")
        return "_".join([*words, f"{self.created:{_TIME}}"])

    @contextmanager
    def editing(self, *, even_if_started: bool = False) -> Iterator[Setup]:
        """Change the setup. One that has a result, or soon will, stays true to it."""
        with _EDITING:
            setup = self.setup
            if self.result.exists() or (setup.started and not even_if_started):
                raise InputError("This run was started in another tab. Reload the page to see it.")
            yield setup
            self.write("setup", asdict(setup))
            for path in self.inputs.glob("*"):
                if path.name not in setup.files:
                    path.unlink()

    def read(self, part: str) -> dict[str, Any]:
        """Read one of the JSON files. One that is missing is empty."""
        with _EDITING:
            path = self.folder / f"{part}.json"
            return dict(json.loads(path.read_bytes())) if path.exists() else {}

    def write(self, part: str, data: dict[str, Any]) -> None:
        """Write one of the JSON files, whole or not at all."""
        with _EDITING:
            draft = self.make() / f".{part}.json"
            draft.write_text(json.dumps(data), encoding="utf-8")
            draft.replace(self.folder / f"{part}.json")

    def make(self) -> Path:
        """Make the folder, for this user's eyes only."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.folder

    def delete(self) -> None:
        """Remove the run, with its copies of the user's files."""
        with _EDITING:
            shutil.rmtree(self.folder)


class Runs:
    """All of the user's runs, in the folder that `CYFLUX_RUNS` names or else the usual one."""

    def __init__(self) -> None:
        usual = platformdirs.user_data_path("cyflux", appauthor=False) / "runs"
        self.home = Path(os.environ.get("CYFLUX_RUNS") or usual).expanduser().absolute()

    def __iter__(self) -> Iterator[Run]:
        """Go through the runs, the newest first."""
        folders = sorted(self.home.glob("*"), reverse=True)
        return (Run(folder) for folder in folders if _IDENTITY.fullmatch(folder.name))

    def __getitem__(self, identity: str) -> Run:
        if not _IDENTITY.fullmatch(identity):
            raise InputError("There is no run at this address.")
        return Run(self.home / identity)

    def new(self) -> Run:
        """Name a run."""
        return self[f"{datetime.now():{_TIME}}-{uuid.uuid4().hex[:12]}"]

    def draft(self) -> Run:
        """Return the side pane's unstarted run, whose network is Cytoscape's current one."""
        newest = next(iter(self), None)
        with suppress(ValueError, TypeError):  # a damaged run must not block the pane
            if newest and newest.setup.follows and not newest.setup.started:
                return newest
        with (run := self.new()).editing() as setup:
            setup.follows = True
        return run

    def like(self, earlier: Run) -> Run:
        """Begin a run with the files and choices of another."""
        run = self.new()
        run.write("setup", earlier.read("setup") | {"started": False})
        if earlier.inputs.exists():
            shutil.copytree(earlier.inputs, run.inputs)
        return run


def plain_name(name: str) -> str:
    """Make a name that a browser sent into one that stays in its folder, on any system.

    >>> plain_name("../up/a:b.csv"), plain_name("..")
    ('a_b.csv', 'file')
    """
    return re.sub(r'[\x00-\x1f<>:"|?*]', "_", PureWindowsPath(name).name).strip(". ") or "file"


class Entry(NamedTuple):
    """A run in a few words."""

    analysis: str
    question: str
    inputs: str
    options: str = ""
    """The options that are not at their defaults."""


def describe(run: Run) -> Entry:
    """Name a run by its question and inputs: those of its setup, or else of its record."""
    if run.read("setup") or not run.result.exists():
        setup = run.setup
        taken = (option for option in setup.command.options if option is not NETWORK)
        data = [name for option in taken for name in setup.files_of(option)]
        network = setup.network_name if NETWORK in setup.command.options else ""
        chosen = {
            o.label: setup.choices[o.name] for o in setup.command.options if o.name in setup.choices
        }
        if setup.uses_node_columns:
            data += chosen.pop(COLUMNS.label, [])
        options = "; ".join(f"{label}: {_as_text(value)}" for label, value in chosen.items())
        return Entry(setup.question, setup.command.question, _inputs(data, network), options)
    with damage_errors(run.result):
        record = read_record(run.result)
        names = {role: given["name"] for role, given in record["inputs"].items()}
        command, network = ANALYSES.get(record["command"]), names.pop(NETWORK.name, "")
        question = command.question if command else "Opened from Cytoscape"
        shown = " (one view)" if "shown" in record else ""
        return Entry(record["command"] or "", question, _inputs(names.values(), network) + shown)


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return listing(value, 3) if isinstance(value, list | dict) else str(value)


def _inputs(data: Iterable[str], network: str) -> str:
    return " on ".join(filter(None, [", ".join(data), network]))
