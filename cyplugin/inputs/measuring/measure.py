"""Put a table's rows, changes and statistics together as `Measurements`."""

from collections import Counter
from dataclasses import replace

import numpy as np

from cyplugin.base.options.tables import CHANGED_FDR
from cyplugin.inputs.measuring.choosing import Choosing
from cyplugin.inputs.measuring.columns import Columns
from cyplugin.inputs.measuring.estimates import Estimates
from cyplugin.inputs.measuring.features import describe, of_nodes
from cyplugin.inputs.measuring.long import long_form
from cyplugin.inputs.measuring.titles import titles_of
from cyplugin.inputs.reading import Reading
from cyplugin.inputs.tables.table import Table
from cyplugin.inputs.values.id_map import IdMap
from cyplugin.model import vocabulary
from cyplugin.model.condition import Condition
from cyplugin.model.facts.measurements import MeasurementFacts
from cyplugin.model.flux_scores import convergence_errors
from cyplugin.model.measurements import Features, Measurements, Replicates, is_flat
from cyplugin.model.network import Network
from cyplugin.model.vocabulary.tables import layout_of
from engine.base import Bools, Floats
from engine.statistics.design import Design, as_missing
from engine.statistics.shrinkage import shrunken


def measure(table: Table, key: str, id_map: IdMap | None, reading: Reading) -> Measurements:
    """Read a table whose identifiers are in the column `key`."""
    features, choosing = prepare(table, key, id_map, reading)
    return _assemble(features, choosing, key)


def measure_nodes(network: Network, reading: Reading) -> Measurements:
    """Read columns of a network's own nodes."""
    layout = layout_of(network.nodes.columns)
    table = Table(f"the nodes of {network.name}", network.nodes, layout=layout)
    choosing = Choosing(
        Columns(table, ["name"]), reading, reading.get("measures") or layout.measures
    )
    return replace(_assemble(of_nodes(network.names), choosing, None), name=network.name)


def prepare(
    table: Table, key: str, id_map: IdMap | None, reading: Reading
) -> tuple[Features, Choosing]:
    """Describe a table's rows, and sort its columns."""
    features, site_columns = describe(table, key, id_map)
    averaging = reading.get("collapse") == "mean"
    long = long_form(table, key, features, reading.get("by"), averaging=averaging)
    localisation = vocabulary.best("localisation_column", table.cells.columns)
    taken = {key, *site_columns, *localisation, *(long.by if long else ())}
    measures = reading.get("measures") or table.layout.measures
    measures = measures or ("protein" if features.distinct else None)
    choosing = Choosing(Columns(table, taken, long), reading, measures)
    return features.take(long.first) if long else features, choosing


def _assemble(features: Features, choosing: Choosing, key: str | None) -> Measurements:
    columns, reading, table = choosing.columns, choosing.reading, choosing.columns.table
    whole = choosing.estimates()
    infinite = int(np.isinf(whole.change).sum())
    found = _varying(replace(whole, change=as_missing(whole.change)))
    walked = found.change if reading.get("unshrunken") else _for_the_walk(found)
    used = {*found.headers, *found.statistics}
    rejected = table.rejected
    facts = MeasurementFacts(
        table=table.name,
        layout=table.layout.name or None,
        rows=len(features),
        key=key,
        by=columns.long.by if columns.long and len(columns.long.rows) > 1 else [],
        conditions=found.names,
        cohort=found.cohort,
        scales=list(dict.fromkeys(found.scales)),
        scale_reason=found.reason,
        control=found.control,
        groups=found.groups,
        prepared=found.prepared,
        left_out=[name for name in columns.numeric if key and name not in used],
        constant=[name for name in whole.names if name not in found.names],
        infinite=infinite,
        rejected={} if rejected is None else dict(Counter(rejected["outcome"])),
        statistics=found.statistics,
        replicated=found.replicates is not None,
        shrunken=found.error is not None and walked is not found.change,
        flattened=_marked(found.names, is_flat(walked) & ~is_flat(found.change)),
        changed_fdr=reading.get("changed_fdr", CHANGED_FDR.default),
        changed_log2=reading.get("changed_log2"),
    )
    kind = found.measures or choosing.measures or "unknown"
    kinds = np.where(features.kinds == "site", features.kinds, np.array(kind, dtype=object))
    name, titles = titles_of(found, columns)
    measurements = Measurements(
        name=name,
        features=replace(features, kinds=kinds),
        conditions=list(map(Condition, found.names, titles)),
        change=found.change,
        shrunken=walked,
        error=found.error,
        fdr=found.fdr,
        replicates=found.replicates,
        rejected=rejected,
        facts=facts,
    )
    if found.cohort:
        return measurements
    changed = dict(zip(found.names, measurements.changed.sum(axis=1).tolist(), strict=True))
    tested = _marked(found.names, measurements.tested)
    return replace(measurements, facts=replace(facts, changed=changed, tested=tested))


def _for_the_walk(found: Estimates) -> Floats:
    if found.error is None:
        return found.change if found.damped is None else found.damped
    with convergence_errors():
        return shrunken(found.change, found.error)


def _varying(found: Estimates) -> Estimates:
    """Leave out the conditions that do not vary, such as time 0, if some others do."""
    kept = ~is_flat(found.change)
    if kept.all() or not kept.any():
        return found
    arrays = {name: getattr(found, name) for name in ("change", "error", "fdr", "damped")}
    arrays = {name: rows[kept] for name, rows in arrays.items() if rows is not None}
    replicates = found.replicates and _of_groups(found.replicates, np.append(True, kept))
    return replace(found, names=_marked(found.names, kept), replicates=replicates, **arrays)


def _of_groups(replicates: Replicates, kept: Bools) -> Replicates:
    design = replicates.design
    samples = kept[design.group]
    group = (np.cumsum(kept) - 1)[design.group[samples]]
    block = None if design.block is None else design.block[samples]
    names = _marked(replicates.names, samples)
    return Replicates(names, replicates.log2[samples], Design(group, block))


def _marked(names: list[str], marks: Bools) -> list[str]:
    return [name for name, mark in zip(names, marks, strict=True) if mark]
