"""One run from the command line: get the network, compute, then save, push and report."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cyplugin
from cyplugin import options
from cyplugin.cli import terminal
from cyplugin.errors import CyFluxError, CytoscapeError, InputError, OutputError
from cyplugin.writers.folder import check_folder

if TYPE_CHECKING:
    from cyplugin import Network, Result
    from cyplugin.bridge.client import Cytoscape
    from cyplugin.bridge.push import Pushed

_IN_PYTHON = {"data": "values", "column": "columns"}


@dataclass(frozen=True)
class Job:
    """Where the network comes from and where the results go."""

    network: Path | None
    out: Path | None
    push: bool
    url: str
    as_json: bool
    direction: options.Direction = "auto"
    interaction: list[str] | None = None
    transcriptional: bool | None = None
    figure: options.Format | None = None
    width: options.Width = "double"
    excel: bool = False

    def run(self, compute: Callable[["Network", options.Progress], "Result"]) -> None:
        """Compute on the network of the file or of Cytoscape, and deliver the result."""
        wants_files = self.network or self.figure or self.excel
        out = self.out or (Path(options.OUT) if wants_files else None)
        job = replace(self, out=out, push=self.push or self.network is None)
        job.deliver(lambda progress: compute(self._network(), progress))

    def deliver(self, compute: Callable[[options.Progress], "Result"]) -> None:
        """Save, push and report. If saving or pushing fails, the other is done all the same."""
        gc.set_threshold(100_000)  # or looking for garbage takes a seventh of a short run
        if self.out:
            check_folder(self.out)
        pushed, saved, failures = None, None, list[CyFluxError]()
        with terminal.progress() as progress:
            progress("Reading the network", 0)
            result = compute(progress)
            if self.out:
                progress("Drawing and saving", 0)
                with _noting(failures, OutputError):
                    saved = self._save(result, self.out)
            if self.push:
                progress("Sending to Cytoscape", 0)
                with _noting(failures, CytoscapeError):
                    pushed = result.push(self.url)
                if not pushed and not saved:
                    with _noting(failures, OutputError):
                        saved = _rescue(result)
        if saved or self.push:
            self._report(result, saved, pushed)
        if failures:
            raise CyFluxError(" ".join(dict.fromkeys(map(str, failures))))

    def _save(self, result: "Result", out: Path) -> Path:
        if self.figure and self.push and not result.in_cytoscape:
            result = result.as_arranged(self.url)  # she may have moved the nodes of an earlier push
        return result.save(out, figure=self.figure, width=self.width, excel=self.excel)

    def _report(self, result: "Result", saved: Path | None, pushed: "Pushed | None") -> None:
        if self.as_json:
            delivery = {"saved": saved and str(saved), "pushed": pushed and asdict(pushed)}
            terminal.print_json(result.summary.to_dict() | delivery)
            return
        lines = result.summary.lines()
        lines += [("View", "; ".join(view.caption)) for view in result.views if view.caption]
        lines += [("Saved", str(saved))] if saved else []
        terminal.print_lines(lines + (pushed.lines() if pushed else []))

    def _network(self) -> "Network":
        if self.network:
            network = cyplugin.read_network(self.network)
        else:
            cytoscape = ready(self.url)  # before the slow imports behind `cyplugin.pull`
            network = cyplugin.pull(cytoscape)
        return cyplugin.read_network(
            network,
            direction=self.direction,
            transcriptional=self.transcriptional,
            interactions=_overrides(self.interaction or []),
        )


def run(command: str, given: dict[str, Any]) -> None:
    """Call the public function `command` with the options that are not the job's own."""
    own = {field.name for field in fields(Job)}
    passed = {_IN_PYTHON.get(k, k): value for k, value in given.items() if k not in own}
    Job(**{name: value for name, value in given.items() if name in own}).run(
        lambda network, progress: getattr(cyplugin, command)(network, **passed, progress=progress)
    )


def ready(url: str) -> "Cytoscape":
    """Connect, and say what is wrong before the slow imports begin."""
    from cyplugin.bridge.client import Cytoscape

    cytoscape = Cytoscape(url)
    cytoscape.require_network()
    return cytoscape


@contextmanager
def _noting(failures: list[CyFluxError], kind: type[CyFluxError]) -> Iterator[None]:
    try:
        yield
    except kind as error:
        failures.append(error)


def _overrides(typed: list[str]) -> dict[str, str]:
    overrides: dict[str, str] = {}
    for entry in typed:
        kind, equals, how = entry.rpartition("=")
        if not equals:
            raise InputError(f"--interaction takes TYPE=HOW, such as pd=undirected, not {entry!r}.")
        overrides[kind] = f"{overrides.get(kind, '')},{how}".lstrip(",")
    return overrides


def _rescue(result: "Result") -> Path:
    """Save to a new folder, since she did not ask for any earlier result to be replaced."""
    names = (options.OUT if copy == 1 else f"{options.OUT}-{copy}" for copy in range(1, 1000))
    return result.save(next(name for name in names if not Path(name).exists()))
