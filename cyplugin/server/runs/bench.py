"""What one server is doing: its running analyses and downloads, and its links to Cytoscape."""

import shutil
import threading
import uuid
from collections import deque
from functools import partial
from pathlib import Path
from typing import cast

from cyplugin.base.errors import CyFluxError, CytoscapeError, InputError
from cyplugin.base.options import Progress
from cyplugin.base.options.delivery import Format
from cyplugin.bridge.open_view import ONE_CHANGE
from cyplugin.result import Result
from cyplugin.server.jobs import Job
from cyplugin.server.runs.arguments import arguments, current_network, sample_sheet
from cyplugin.server.runs.downloads import Downloads
from cyplugin.server.runs.link import Link
from cyplugin.server.runs.preflight import missing_network, missing_values
from cyplugin.server.runs.setup import Setup
from cyplugin.server.runs.store import Run, Runs
from engine.base import silent

_RESULTS_IN_MEMORY = 2


class Bench:
    """Starts and stops runs. A cancelled one is let go at once, so none waits for another."""

    def __init__(self, cytoscape: str | None) -> None:
        self.cytoscape, self.runs, self.downloads = cytoscape, Runs(), Downloads()
        self.last_folder: Path | None = None
        """Where the side pane last saved."""
        self._jobs: dict[Run, Job] = {}
        self._links: dict[Run, Link] = {}
        self._results = deque[tuple[Run, Result]](maxlen=_RESULTS_IN_MEMORY)
        self._lock = threading.RLock()

    def start(self, run: Run) -> None:
        """Begin to compute."""
        with self._lock:
            with run.editing() as setup:
                if advice := missing_network(setup) or missing_values(setup):
                    raise InputError(advice)
                setup.started = True
            self._jobs[run] = Job(partial(self._work, run, setup))

    def follow_current_network(self, run: Run) -> None:
        """Give an unstarted run Cytoscape's current network, if it is set to follow that."""
        setup = run.setup
        if not setup.follows or setup.started:
            return
        try:
            current = current_network(self.cytoscape)
        except CytoscapeError:  # the form's check reports a network that is gone
            return
        if list(current) == list(setup.pulled or ()):
            return
        with run.editing() as setup:
            if setup.follows:  # still, after the wait for Cytoscape
                setup.take_network(pulled=current)
                setup.follows = True

    def job(self, run: Run) -> Job | None:
        """Return a run's job. One that the end of an earlier server cut short begins again."""
        with self._lock:
            setup = run.setup
            if setup.started and run not in self._jobs and not run.result.exists():
                self._jobs[run] = Job(partial(self._work, run, setup))
            return self._jobs.get(run)

    def status(self, run: Run) -> str:
        """Say how far a run has come. One that has its result needs no word."""
        if run.result.exists():
            return ""
        if job := self._jobs.get(run):
            return "running" if job.state == "processing" else "needs your answer"
        return "interrupted: open it to go on" if run.setup.started else "not run yet"

    def cancel(self, run: Run) -> None:
        """Stop computing, or forget a failure. The run can then be changed, and started again."""
        with self._lock:
            if job := self._jobs.pop(run, None):
                job.cancel()
            if run.setup.started and not run.result.exists():
                with run.editing(even_if_started=True) as setup:
                    setup.started = False

    def close(self) -> None:
        """Stop all work, and leave it for the next server.

        A change that has begun in Cytoscape is finished first, so that no view is left half made.
        """
        with self._lock:
            for job in self._jobs.values():
                job.cancel()
        with ONE_CHANGE:  # taken only to wait for a push or a filter that is under way
            links = list(self._links.values())
        for link in links:
            link.catch_up()

    def link(self, run: Run) -> Link:
        """Return what ties a run to Cytoscape."""
        with self._lock:
            return self._links.setdefault(run, Link(self.cytoscape, run))

    def result(self, run: Run) -> Result | None:
        """Return a recent result, which knows more routes than its folder does."""
        return dict(self._results).get(run)

    def recompute(self, run: Run) -> Result:
        """Return a finished run's result, from memory or else computed once more."""
        if (result := self.result(run)) is None:
            self._results.append((run, result := self._compute(run, run.setup, silent)))
        return result

    def _compute(self, run: Run, setup: Setup, progress: Progress) -> Result:
        given = sample_sheet(setup) | arguments(run, setup, self.cytoscape)
        return cast(Result, setup.command.load()(**given, progress=progress))

    def _work(self, run: Run, setup: Setup, progress: Progress) -> None:
        progress("Reading your files", 0)
        result = self._compute(run, setup, progress)
        if setup.pulled:  # first, since that is where the user is looking
            progress("Sending to Cytoscape", 0)
            self.link(run).push(result)
        draft = run.folder / f".{uuid.uuid4().hex}"
        try:
            progress("Drawing and saving", 0)
            result.save(draft, figure=cast(Format | None, setup.command.figure))
            with self._lock:
                progress("Saving", 1)  # a run that was cancelled meanwhile may have other files now
                draft.rename(run.result)
                self._results.append((run, result))
        except CyFluxError:
            shutil.rmtree(draft, ignore_errors=True)
            (run.folder / "cytoscape.json").unlink(missing_ok=True)
            raise
