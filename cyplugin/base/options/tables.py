"""The options that name the measurements, and say how to read them."""

from pathlib import Path
from typing import Literal

from cyplugin.base.options import Option

Scale = Literal["log2", "log10", "ln", "ratio", "signed", "ct"]
Collapse = Literal["auto", "mean", "strongest", "site", "total"]
Measures = Literal["rna", "protein"]
Species = Literal["human", "mouse", "rat"]
Organism = Literal[Species, "rodent", "other"]
"""Symbols such as Akt1 do not tell one rodent from another."""

NONE = "none"
"""Given as the control, the block or the unit, it says that there is none."""

_VALUES, _GROUPS, _NODES = "Values", "Groups and statistics", "Measured nodes"

VALUES = Option(
    "values",
    Path,
    None,
    "Measurements",
    "The table of your measurements. A study can have one for each assay, such as RNA and sites.",
    group=_VALUES,
    spelling="--data",
    metavar="TABLE",
    per_table=True,
)
COLUMNS = Option(
    "columns",
    list[str],
    None,
    "Conditions",
    "The conditions: columns of the table or, with no table, of the nodes.",
    group=_VALUES,
    spelling="--column",
    metavar="NAME",
)
KEY = Option(
    "key",
    str,
    None,
    "Identifier column",
    "The table's identifier column, if CyFlux picks the wrong one.",
    group=_VALUES,
    metavar="COLUMN",
    per_table=True,
)
SHEET = Option(
    "sheet",
    str,
    None,
    "Sheet",
    "The workbook's sheet, if several fit.",
    group=_VALUES,
    metavar="NAME",
    per_table=True,
)
ID_MAP = Option(
    "id_map",
    Path,
    None,
    "ID map",
    "A table of aliases or antibodies that translates identifiers.",
    group=_VALUES,
    metavar="FILE",
)
BY = Option(
    "by",
    str,
    None,
    "Condition of each row",
    "In a long table, the column that names each row's condition or sample.",
    group=_VALUES,
    metavar="COLUMN",
    per_table=True,
)
COLLAPSE: Option[Collapse] = Option(
    "collapse",
    Collapse,
    "auto",
    "Antibodies and sites",
    "Which of a node's antibodies or sites to use. auto takes the one that changes most or, in a "
    "cohort, the total protein.",
    group=_VALUES,
)
SCALE = Option(
    "scale",
    Scale,
    None,
    "Scale",
    "What the numbers are. signed is a fold change in which -2 means halved. ct is qPCR's cycles, "
    "in which +1 means halved.",
    group=_VALUES,
    per_table=True,
)
MEASURES = Option(
    "measures",
    Measures,
    None,
    "What was measured",
    "What the table measures, if its layout does not say. A 0 is a count of RNA, but a missing "
    "protein.",
    group=_VALUES,
    per_table=True,
)
SPECIES = Option(
    "species",
    Literal[Species, "other"],
    None,
    "Species",
    "The table's species, if its identifiers and sites do not tell it.",
    group=_VALUES,
    per_table=True,
)

CONTROL = Option(
    "control",
    list[str],
    None,
    "Compare with",
    "What to compare the others with: a column, a group, or a word in the controls' names. "
    "Replicate ratios have none.",
    group=_GROUPS,
    metavar="NAME",
)
SAMPLES = Option(
    "samples",
    Path,
    None,
    "Sample sheet",
    "A table with a row for each sample, which says what group it is in.",
    group=_GROUPS,
    metavar="SHEET",
    per_table=True,
)
GROUP = Option(
    "group",
    list[str],
    None,
    "Groups",
    "The sample sheet's column of groups. Two are crossed.",
    group=_GROUPS,
    metavar="COLUMN",
)
BLOCK = Option(
    "block",
    list[str],
    None,
    "Pairs or batches",
    "The sample sheet's columns of patients, pairs or batches, or none. Default: a column that is "
    "called batch.",
    group=_GROUPS,
    metavar="COLUMN",
)
UNIT = Option(
    "unit",
    str,
    None,
    "Animals or donors",
    "The sample sheet's column of animals, donors or cultures, or none. The technical replicates "
    "or cells of each are pooled.",
    group=_GROUPS,
    metavar="COLUMN",
)
EXCLUDE = Option(
    "exclude",
    list[str],
    None,
    "Leave out samples",
    "A sample to leave out.",
    group=_GROUPS,
    metavar="SAMPLE",
)
CHANGED_FDR = Option(
    "changed_fdr",
    float,
    0.05,
    "Changed: FDR at most",
    "The largest adjusted p-value, or else raw one, at which a gene counts as changed.",
    group=_GROUPS,
    metavar="FDR",
    above=0,
    at_most=1,
)
CHANGED_LOG2 = Option(
    "changed_log2",
    float,
    None,
    "Changed: log2 at least",
    "The least log2 ratio, up or down, that counts as changed. Default: 0.3 where there is no "
    "adjusted p-value, else any.",
    group=_GROUPS,
    metavar="SIZE",
    at_least=0,
)
UNSHRUNKEN = Option(
    "unshrunken",
    bool,
    False,
    "Do not shrink uncertain changes",
    "Walk on the changes as they are, however uncertain.",
    group=_GROUPS,
)

MEASURED = Option(
    "measured",
    Path,
    None,
    "List of measured nodes",
    "The names of the measured nodes. Default: the nodes with a value.",
    group=_NODES,
    metavar="LIST",
)
SELECTED = Option(
    "selected",
    bool,
    False,
    "Use the nodes selected in Cytoscape",
    "Take the nodes that are selected in Cytoscape as the measured ones.",
    group=_NODES,
)

OF_ROWS = (KEY, SHEET, ID_MAP, BY, COLLAPSE, SCALE, MEASURES, SPECIES)
OF_GROUPS = (CONTROL, SAMPLES, GROUP, BLOCK, UNIT, EXCLUDE)
OF_CONDITIONS = (COLUMNS, *OF_GROUPS, CHANGED_FDR, CHANGED_LOG2, UNSHRUNKEN)
"""The keys of `RowReading` and `Reading`, in `cyplugin.inputs.options`."""
