"""Run an analysis with a progress bar, then save it, push it to Cytoscape and print it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cyplugin.base.errors import CyFluxError, CytoscapeError, InputError, OutputError
from cyplugin.base.options import Progress
from cyplugin.base.options.delivery import LOCAL_CYTOSCAPE, STRIPES, USUAL_FOLDER, Outputs
from cyplugin.base.wording import Line
from cyplugin.cli import terminal

if TYPE_CHECKING:
    from cyplugin.bridge.push import Pushed
    from cyplugin.result import Result

_AFTER_A_PUSH = (
    "Next",
    "`cyflux serve` opens CyFlux beside the network, to switch condition, change the detail and "
    "read an edge's route. `cyflux filter` does the first two by command",
)


@dataclass(frozen=True)
class Delivery:
    """Where a command's result goes: a folder, Cytoscape, and the terminal as text or JSON."""

    folder: Path | None
    """The folder given with `--out`."""
    unnamed: Path | None
    """The name of a new folder if none was given, or None not to save."""
    push: bool
    url: str | None
    as_json: bool
    outputs: Outputs
    verbose: bool = False
    """Whether to print the full account, and not only the findings."""

    def run(self, compute: Callable[[Progress], "Result"]) -> Path | None:
        """Save, push and report; return the folder. If either fails, the other is still done."""
        from cyplugin.outputs.folder.writing import check_folder

        if self.folder:
            check_folder(self.folder)
        pushed, saved, failures = None, None, list[CyFluxError]()
        result = _with_downloads_offered(compute, may_ask=not self.as_json)
        with terminal.progress() as progress:
            if folder := self.folder or self.unnamed:
                progress("Drawing and saving", 0)
                with _collecting(failures, OutputError):
                    saved = self._save(result, folder)
            if self.push:
                progress("Sending to Cytoscape", 0)
                with _collecting(failures, CytoscapeError):
                    pushed = result.push(
                        self.url, stripes=self.outputs.get("stripes", STRIPES.default)
                    )
                if not pushed and not saved:
                    with _collecting(failures, OutputError):
                        saved = result.save(USUAL_FOLDER, replace=False)
        if saved or self.push:
            self._report(result, saved, pushed)
        repetition = result.summary.repetition
        if repetition and repetition.changed_tables:
            failures.append(CyFluxError("The tables are not those of the first run."))
        if failures:
            first, *others = dict.fromkeys(failure.message for failure in failures)
            raise CyFluxError(first, *(" " + other for other in others))
        return saved

    def _save(self, result: "Result", folder: Path) -> Path:
        # The user may have moved the nodes of an earlier push.
        url = (self.url or LOCAL_CYTOSCAPE) if self.push else None
        return result.save(folder, replace=bool(self.folder), url=url, **self.outputs)

    def _report(self, result: "Result", saved: Path | None, pushed: "Pushed | None") -> None:
        if self.as_json:
            delivery = {"saved": saved and str(saved), "pushed": pushed and asdict(pushed)}
            terminal.print_json(result.summary.to_dict(terminal.name_of) | delivery)
            return
        from cyplugin.outputs.folder.writing import PAGE, SUMMARY

        lines = (_account(result) if self.verbose else []) + result.summary.findings()
        if saved:
            more = f"Open {PAGE} there to explore it. {SUMMARY} says how the inputs were read"
            lines += [("Saved", str(saved)), ("", more)]
        terminal.print_lines(lines + ([*pushed.lines(), _AFTER_A_PUSH] if pushed else []))


def _account(result: "Result") -> list[Line]:
    """List every fact of a run, and what its views show."""
    # Numbered views, such as cluster-2, have their line in the summary already.
    unlisted = (view for view in result.views if not view.kind[-1].isdigit() and view.caption)
    return result.summary.lines() + [("View", "; ".join(view.caption)) for view in unlisted]


def _with_downloads_offered(compute: Callable[[Progress], "Result"], *, may_ask: bool) -> "Result":
    """Compute. If that fails for lack of a public resource, offer to download it and try again."""
    try:
        with terminal.progress() as progress:
            progress("Reading the network", 0)
            return compute(progress)
    except InputError as error:
        from cyplugin.resources.get import get, licences_of, missing_downloads

        names = [download.name for download in missing_downloads(error.message)]
        if not (names and may_ask and terminal.is_interactive()):
            raise
        terminal.print_error(error.message, heading="Problem")
        terms = "; ".join(map(licences_of, names))
        if not terminal.confirm(f"Download {' and '.join(names)} now (licence: {terms})?"):
            raise CyFluxError("Nothing was downloaded, and nothing was run.") from None
    with terminal.progress() as progress:
        get(names, progress=progress)
        return compute(progress)


def require_cytoscape(url: str | None) -> None:
    """Raise at once, before the slow imports, unless Cytoscape has a current network."""
    from cyplugin.bridge.client import Cytoscape

    Cytoscape(url).require_network()


@contextmanager
def _collecting(failures: list[CyFluxError], kind: type[CyFluxError]) -> Iterator[None]:
    try:
        yield
    except kind as error:
        failures.append(error)
