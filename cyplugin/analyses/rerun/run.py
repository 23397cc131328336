"""`rerun`: repeat a saved run, and compare its tables with the saved ones."""

import inspect
from dataclasses import replace
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import pandas as pd

from cyplugin.analyses import ANALYSES
from cyplugin.analyses.rerun import ALLOW_CHANGED, RECORD
from cyplugin.analyses.rerun.corrections import corrections
from cyplugin.base.errors import InputError
from cyplugin.base.options import Progress
from cyplugin.base.signatures import PROGRESS, takes
from cyplugin.base.wording import listing, say
from cyplugin.inputs.files import PathLike
from cyplugin.model.origins import Version
from cyplugin.model.summary import RepetitionFacts
from cyplugin.outputs.folder.contents import named_views
from cyplugin.outputs.folder.migration import without_added_columns
from cyplugin.outputs.folder.reading import damage_errors, read_record, saved_positions
from cyplugin.outputs.folder.record import STORE, Decoder, versions
from cyplugin.outputs.folder.writing import folder_of
from cyplugin.outputs.tsv import tsv_chunks
from cyplugin.resources import cache
from cyplugin.resources.versions import as_before, using
from cyplugin.result import Result, all_tables, with_positions
from engine.base import silent

_AGREEMENT = 1e-5
"""Flux is right to 1e-6, and a contrast adds up several such errors."""


@takes(RECORD, ALLOW_CHANGED, PROGRESS)
def rerun(record: PathLike, *, allow_changed: bool = False, progress: Progress = silent) -> Result:
    """Repeat a saved run, with no Cytoscape.

    Returns
    -------
    The new `Result`. Its `summary.repetition` has the `changed_tables`, if any, and the
    `corrections` of later releases that bear on them.

    Examples
    --------
    >>> folder = cyplugin.reduce("network.sif", "table.csv").save("results")
    >>> cyplugin.rerun(folder).summary.repetition.changed_tables
    []
    """
    folder = folder_of(Path(record).expanduser())
    with damage_errors(folder):
        saved = read_record(folder)
        command = ANALYSES[saved["command"]].load()
        resources = [Version(**entry) for entry in saved["resources"].values()]
        pinned, lost = as_before(resources, progress)
        decoder = Decoder(folder, saved["files"].get(STORE))
        with using(progress, pinned):
            arguments = {name: decoder.decode(value) for name, value in saved["arguments"].items()}
        inspect.signature(command).bind(**arguments)
        hashes, used = dict(saved["files"]), dict(saved["versions"])
    if lost and not allow_changed:
        raise InputError(
            f"This run cannot be repeated: it used {listing(lost)}, but the cache and the provider "
            f"have only other versions. Copy the first run's cache into {cache.root()}, ",
            say("or add {} to use what there is now.", ALLOW_CHANGED),
        )
    if decoder.changed and not allow_changed:
        raise InputError(
            f"{listing(decoder.changed)} changed since this run, which cannot be repeated now. ",
            say("Restore the original, or add {} to use what is there now.", ALLOW_CHANGED),
        )
    with using(progress, pinned):
        result: Result = command(**arguments, progress=progress)
    tables = all_tables(result)
    for name in ("samples", "measurements"):  # which earlier releases did not write
        if f"{name}.tsv" not in hashes:
            tables.pop(name, None)
    texts = ((f"{name}.tsv", _text(table)) for name, table in tables.items())
    unequal = {k: new for k, new in texts if hashes.get(k) != sha256(new).hexdigest()}
    changed = [name for name, new in unequal.items() if not _agrees(folder / name, new)]
    gone = [k for k in hashes if k.endswith(".tsv") and k.removesuffix(".tsv") not in tables]
    repetition = RepetitionFacts(
        changed_tables=changed + gone,
        identical=not (unequal or gone),
        corrections=corrections(saved, changed + gone, result.summary),
        changed_inputs=decoder.changed + lost,
        changed_versions=[f"{k} {v}" for k, v in used.items() if versions().get(k) != v],
    )
    summary = replace(result.summary, repetition=repetition)
    views = named_views(result.views).items()
    found = (saved_positions(folder / f"{name}.cx2", view) for name, view in views)
    positions = {k: places for k, places in enumerate(found) if places is not None}
    return with_positions(replace(result, summary=summary), positions)


def _text(table: pd.DataFrame) -> bytes:
    return "".join(tsv_chunks(table)).encode(errors="replace")


def _agrees(saved: Path, new: bytes) -> bool:
    """Return True if two tables differ only in digits past those that the solvers promise."""
    try:
        old, now = (pd.read_table(source, low_memory=False) for source in (saved, BytesIO(new)))
        now = without_added_columns(now, old)
        pd.testing.assert_frame_equal(old, now, rtol=_AGREEMENT, atol=_AGREEMENT)
    except (AssertionError, OSError, ValueError):
        return False
    return True
