"""`rerun`: repeat a saved run."""

import inspect
from dataclasses import dataclass, replace
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import pandas as pd

import cyplugin
from cyplugin.arguments import STORE, Decoder
from cyplugin.errors import InputError, listing
from cyplugin.options import Progress
from cyplugin.readers.files import PathLike
from cyplugin.readers.results import damage_errors, read_record, saved_positions
from cyplugin.result import Result
from cyplugin.writers.folder import folder_of
from cyplugin.writers.tsv import tsv_chunks
from engine.base import silent

_COMMANDS = ("reduce", "flux", "compare", "validate", "augment")
_AGREEMENT = 1e-5
"""Flux is right to 1e-6, and a contrast adds up several such errors."""


@dataclass(frozen=True)
class Repetition:
    """How a repeated run compares with the first."""

    changed_inputs: list[str]
    changed_tables: list[str]
    changed_versions: list[str]
    identical: bool

    def lines(self) -> list[tuple[str, str]]:
        """Say whether the tables are the same and, if not, what else changed."""
        lines = [("Changed", listing(self.changed_inputs))] if self.changed_inputs else []
        if not self.changed_tables:
            alike = "is identical to" if self.identical else "agrees to five decimals with"
            return [*lines, ("Repeated", f"every table {alike} the first run's")]
        versions = f". That used {listing(self.changed_versions)}" * bool(self.changed_versions)
        differ = f"not identical to the first run: {listing(self.changed_tables)}{versions}"
        return [*lines, ("Repeated", differ)]

    def methods(self) -> str:
        """Add nothing: a paper describes the analysis, not its repetition."""
        return ""


def rerun(record: PathLike, *, allow_changed: bool = False, progress: Progress = silent) -> Result:
    """Repeat the run that wrote `record`, a `run.json` or its folder, with no Cytoscape.

    An input file that has changed since is an error, unless `allow_changed` is set. The summary
    says whether the tables came out the same.
    """
    folder = folder_of(Path(record).expanduser())
    with damage_errors(folder):
        saved = read_record(folder)
        command = getattr(cyplugin, _COMMANDS[_COMMANDS.index(saved["command"])])
        decoder = Decoder(folder, saved["files"].get(STORE))
        arguments = {name: decoder.decode(value) for name, value in saved["arguments"].items()}
        inspect.signature(command).bind(**arguments)
        hashes, versions = dict(saved["files"]), dict(saved["versions"])
    if decoder.changed and not allow_changed:
        raise InputError(
            f"{listing(decoder.changed)} changed since this run, so it cannot be repeated exactly. "
            "Restore the original, or add --allow-changed to use what is there now."
        )
    result: Result = command(**arguments, progress=progress)
    texts = ((f"{name}.tsv", _text(table)) for name, table in result.all_tables.items())
    unequal = {k: new for k, new in texts if hashes.get(k) != sha256(new).hexdigest()}
    repetition = Repetition(
        changed_inputs=decoder.changed,
        changed_tables=[name for name, new in unequal.items() if not _agrees(folder / name, new)],
        changed_versions=[f"{k} {v}" for k, v in versions.items() if result.versions.get(k) != v],
        identical=not unequal,
    )
    summary = replace(result.summary, analyses=[*result.summary.analyses, repetition])
    return replace(result, summary=summary).placed(
        lambda view, name: saved_positions(folder / f"{name}.cx2", view)
    )


def _text(table: pd.DataFrame) -> bytes:
    return "".join(tsv_chunks(table)).encode(errors="replace")


def _agrees(saved: Path, new: bytes) -> bool:
    """Tell whether two tables differ only in digits past those that the solvers promise."""
    try:
        old, now = (pd.read_table(source, low_memory=False) for source in (saved, BytesIO(new)))
        pd.testing.assert_frame_equal(old, now, rtol=_AGREEMENT, atol=_AGREEMENT)
    except (AssertionError, OSError, ValueError):
        return False
    return True
