"""Downloads of public resources that go on in the background."""

from collections.abc import Callable

import cyplugin
from cyplugin.base.options import Progress
from cyplugin.resources import pathways
from cyplugin.resources.get import is_cached
from cyplugin.server.jobs import Job


class Downloads:
    """The downloads of one server, by the name of the resource."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}

    def start(self, name: str, then: Callable[[], None]) -> None:
        """Fetch a resource unless it is at hand, and `then` do what it was wanted for."""

        def work(progress: Progress) -> None:
            cyplugin.get(name, progress=progress)
            if name == pathways.NAME:
                pathways.wikipathways(progress)  # which are indexed once
            progress("Done", 1)
            then()

        self.cancel(name)
        if is_cached(name):
            then()
        else:
            self._jobs[name] = Job(work)

    def get(self, name: str) -> Job | None:
        """Return a resource's last download."""
        return self._jobs.get(name)

    def running(self) -> dict[str, Job]:
        """Return those that have not ended."""
        return {name: job for name, job in list(self._jobs.items()) if job.state == "processing"}

    def cancel(self, name: str) -> None:
        """Stop a download. Nothing is left of it."""
        if job := self._jobs.pop(name, None):
            job.cancel()
