"""`rerun`: repeat a saved run."""

import hashlib
import inspect
from dataclasses import dataclass, replace
from pathlib import Path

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


@dataclass(frozen=True)
class Repetition:
    """How a repeated run compares with the first."""

    changed_inputs: list[str]
    changed_tables: list[str]
    changed_versions: list[str]

    def lines(self) -> list[tuple[str, str]]:
        """Say whether the tables are the same and, if not, what else changed."""
        lines = [("Changed", listing(self.changed_inputs))] if self.changed_inputs else []
        if not self.changed_tables:
            return [*lines, ("Repeated", "every table is identical to the first run's")]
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
    repetition = Repetition(
        decoder.changed,
        [
            f"{name}.tsv"
            for name, table in result.all_tables.items()
            if hashes.get(f"{name}.tsv") != _hash("".join(tsv_chunks(table)))
        ],
        [f"{name} {then}" for name, then in versions.items() if result.versions.get(name) != then],
    )
    summary = replace(result.summary, analyses=[*result.summary.analyses, repetition])
    return replace(result, summary=summary).placed(
        lambda view, name: saved_positions(folder / f"{name}.cx2", view)
    )


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
