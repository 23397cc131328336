"""Which way round a fold change is, if its header does not say but the table's samples do."""

from dataclasses import replace

import numpy as np

from cyplugin.inputs.assays.column_roles import Columns
from cyplugin.inputs.assays.contrasts import controls_among, evident_control
from cyplugin.inputs.assays.estimates import Estimates
from cyplugin.inputs.assays.sample_names import replicate_stems
from cyplugin.inputs.assays.scales import ENOUGH
from cyplugin.model.vocabulary.tables import comparison_of
from engine.statistics.design import as_missing, gene_means

_NEARLY_ALL = 0.9


def oriented(found: Estimates, columns: Columns) -> Estimates:
    """Name a table's one unnamed comparison after its two groups, and put the control second.

    Perseus, GEO2R and DESeq2 subtract whichever group comes later in their order, so a bare
    "Difference" is often the control minus the treatment.
    """
    is_bare = len(found.names) == 1 and comparison_of(found.headers[0], "change") == ""
    if not is_bare or columns.long or not columns.sample_sets:
        return found
    stems = replicate_stems(columns.sample_sets[0])
    levels = list(dict.fromkeys(stems.values()))
    if len(levels) != 2 or len(controls := controls_among(levels, evident_control(levels))) != 1:
        return found
    treated, control = sorted(levels, key=controls.__contains__)
    samples = ([name for name in stems if stems[name] == level] for level in (treated, control))
    first, second = (
        gene_means(as_missing(np.array(list(map(columns.numbers_in, own))))) for own in samples
    )
    change = as_missing(found.change[0])
    judged = np.flatnonzero(np.abs(change * (first - second)) > 0)
    if len(judged) < ENOUGH:
        return found
    largest = judged[np.argsort(np.abs(change[judged]))[-max(ENOUGH, len(judged) // 10) :]]
    agreeing = np.mean((change[largest] > 0) == (first > second)[largest])
    if 1 - _NEARLY_ALL < agreeing < _NEARLY_ALL:
        return found
    found = replace(found, titles=[f"{treated} vs {control}".replace("_", " ")])
    if agreeing >= _NEARLY_ALL:
        return found
    name, prepared = f"{treated}_vs_{control}", [*found.prepared, "oriented"]
    return replace(found, names=[name], change=-found.change, prepared=prepared)
