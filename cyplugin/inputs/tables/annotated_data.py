"""AnnData, read by scanpy's conventions. Single cells are summed for each animal or donor."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy import sparse

from cyplugin.base import limits
from cyplugin.base.errors import InputError
from cyplugin.base.options.tables import GROUP, NONE, SAMPLES, UNIT
from cyplugin.base.wording import listing, say
from cyplugin.model import vocabulary
from cyplugin.model.cells import find_column
from engine.base import Floats, Ints
from engine.graph import incidence
from engine.statistics.pseudoreplicates import FEWEST_CELLS, are_single_cells

_COUNT_LAYERS = "counts", "raw_counts", "count", "umi"
_OF_GROUPS = "control", "samples", "group", "block", "unit"
_PER_TABLE = "values", "samples", "scale", "measures"
_CHUNK_VALUES = 20_000_000
"""How much of a matrix is read at a time, since it may be backed by a file."""
_FIRST_ROWS = 100
_CELL_READS = 200_000
"""A bulk library has more."""


def is_anndata(value: object) -> bool:
    """Return True for an AnnData, without importing that package."""
    return all(hasattr(type(value), name) for name in ("X", "obs", "var_names"))


@dataclass(frozen=True)
class Expression:
    """One of an AnnData's matrices, with a row for each observation, and how to read it."""

    matrix: Any
    var: pd.DataFrame
    are_counts: bool = False
    log_base: float | None = None
    """The base of the `log1p` that it has been through."""

    @classmethod
    def of(cls, data: Any) -> "Expression":
        """Take counts wherever they are. Else take `X` or, if that was scaled, `raw`."""
        layers, raw = getattr(data, "layers", {}), getattr(data, "raw", None)
        offered = [(layers[name], data.var) for name in _COUNT_LAYERS if name in layers]
        if offered:
            return cls(*offered[0], are_counts=True)
        offered = [(its.X, its.var) for its in (data, raw) if its is not None and its.X is not None]
        if not offered:
            raise InputError("The AnnData has no X, no raw and no layer called counts.")
        firsts = [_first_rows(matrix) for matrix, _ in offered]
        for (matrix, var), first in zip(offered, firsts, strict=True):
            if ((first >= 0) & (first == np.floor(first))).all():
                return cls(matrix, var, are_counts=True)
        logged = getattr(data, "uns", {}).get("log1p")
        for (matrix, var), first in zip(offered, firsts, strict=True):
            if not (first < 0).any() and (logged is not None or _has_equal_totals(first)):
                return cls(matrix, var, log_base=(logged or {}).get("base") or np.e)
        return cls(*offered[-1 if _is_scaled(*offered[0]) else 0])

    def table(self, names: "pd.Index[str]", unit: Ints | None = None) -> pd.DataFrame:
        """Return a row for each gene, and a column for each observation or, pooled, each `unit`."""
        if len(names) > limits.MAX_COLUMNS or len(names) * len(self.var) > limits.MAX_CELLS:
            raise InputError(
                f"The AnnData is past the limit of {limits.MAX_COLUMNS:,} samples or "
                f"{limits.MAX_CELLS:,} values. ",
                say("If these are cells, name the columns of obs with {} and {}, ", GROUP, UNIT),
                say("and give no {}. They are then pooled for each animal or donor.", SAMPLES),
            )
        unit = np.arange(len(names)) if unit is None else unit
        numbers, step = np.zeros((len(names), len(self.var))), 1 + _CHUNK_VALUES // len(self.var)
        for start in range(0, len(unit), step):
            part, own = self.matrix[start : start + step], unit[start : start + step]
            if self.log_base:
                part = np.expm1(part * np.log(self.log_base))
            cells = np.flatnonzero(own >= 0)
            numbers += _dense(incidence(own[cells], cells, (len(names), len(own))) @ part)
        if not self.are_counts:
            numbers /= np.bincount(unit[unit >= 0])[:, None]
        other_names = self.var.select_dtypes(exclude=["number", "bool"]).astype(object)
        return pd.concat([other_names, pd.DataFrame(numbers.T, self.var.index, names)], axis=1)


def anndata_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return the arguments that change if `values` is an AnnData, or a list that has one."""
    values = arguments.get("values")
    if not isinstance(values, list | tuple):
        return _settled(values, arguments) if is_anndata(values) else {}
    each: dict[str, list[Any]] = {}
    for name in _PER_TABLE:
        given = arguments.get(name)
        each[name] = list(given) if isinstance(given, list | tuple) else [given] * len(values)
    changed = set()
    if all(len(own) == len(values) for own in each.values()):  # else refused when they are read
        for k in (k for k, data in enumerate(values) if is_anndata(data)):
            own = {name: each[name][k] for name in _PER_TABLE if name in arguments}
            for name, value in _settled(values[k], {**arguments, **own}).items():
                each[name][k] = value
                changed.add(name)
    return {name: each[name] for name in changed}


def _settled(data: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the `values` of an AnnData, and the other arguments that it settles.

    Its `obs` is the sample sheet, if groups are asked for and no other sheet is given. A sheet with
    the index of `obs` takes its place. A scale that the user gives describes `X`, which is then
    taken as it is.
    """
    if len(data.obs) > limits.MAX_SINGLE_CELLS:
        raise InputError(
            f"The AnnData has {len(data.obs):,} cells, which is past the limit of "
            f"{limits.MAX_SINGLE_CELLS:,}. Give one cell type at a time."
        )
    as_it_is = options.get("scale") and data.X is not None
    found = Expression(data.X, data.var) if as_it_is else Expression.of(data)
    settled: dict[str, Any] = {}
    is_grouped = any(options.get(name) is not None for name in _OF_GROUPS)
    if not is_grouped and len(data.obs) > limits.MAX_CONDITIONS:  # a cohort, for correlations
        found = replace(found, log_base=None)
    as_rna = {} if options.get("measures") else {"measures": "rna"}
    if found.log_base:
        settled = {"scale": "ratio", **as_rna}
    given, unit = options.get("samples"), options.get("unit")
    is_obs = isinstance(given, pd.DataFrame) and given.index.equals(data.obs.index)
    obs = cast(pd.DataFrame, given) if is_obs else data.obs
    if not is_obs and (given is not None or "samples" not in options):
        return settled | {"values": found.table(obs.index)}
    groups, blocks = (
        [find_column(obs, name, "obs") for name in _listed(options.get(key)) if name != NONE]
        for key in ("group", "block")
    )
    groups = groups or _having(obs, _listed(options.get("control")))
    if not (is_obs or groups or blocks or unit):
        return settled | {"values": found.table(obs.index)}
    if _is_scaled(found.matrix, found.var):
        raise InputError(
            "The AnnData's X has been scaled for each gene, which leaves no fold changes. Keep the "
            "counts in layers['counts'], or the values before scaling in raw."
        )
    if unit == NONE or not (unit or _are_cells(found, obs)):
        return settled | {"values": found.table(obs.index), "samples": obs.astype(object)}
    groups = groups or vocabulary.best("group_column", obs.columns)
    unit = find_column(obs, unit, "obs") if unit else _evident_unit(obs, groups)
    keys = list(dict.fromkeys([*groups, *blocks, unit]))
    _require_one_cell_type(obs, keys, groups)
    sheet, codes = _pseudobulk_sheet(obs, keys)
    settled |= as_rna if found.are_counts else {}
    return settled | {"values": found.table(sheet.index, codes), "samples": sheet}


def _having(obs: pd.DataFrame, levels: list[Any]) -> list[str]:
    """List the columns that have one of these levels, in any letter case."""
    wanted = {str(level).casefold() for level in levels}
    columns = list(obs.columns) if wanted else []
    return [name for name in columns if wanted & {str(x).casefold() for x in obs[name].unique()}]


def _require_one_cell_type(obs: pd.DataFrame, keys: list[str], groups: list[str]) -> None:
    """Ask before cells of several types are pooled into each combination of `keys`.

    One column of types that is constant there settles it: the others then hold subtypes.
    """
    labels = obs.select_dtypes(exclude=[np.floating, "bool"]).columns
    types = [name for name in labels if vocabulary.is_a("cell_type_column", name)]
    pools = obs.groupby(keys, observed=True)
    if not types or any(pools[name].nunique().max() == 1 for name in types):
        return
    name = vocabulary.first("cell_type_column", types)
    raise InputError(
        f"The AnnData has several cell types in {name}: {listing(obs[name].dropna().unique())}. "
        "If they are pooled, a change in their shares passes for a change in expression. ",
        say(
            "Give the cells of one type, or compare within each with {}. ",
            GROUP.set_to([name, *groups]),
        ),
        say("To pool them all the same, give {} only these columns of obs: ", SAMPLES),
        f"{', '.join(keys)}.",
    )


def _pseudobulk_sheet(obs: pd.DataFrame, keys: list[str]) -> tuple[pd.DataFrame, Ints]:
    """Make a row for each combination of `keys`. Also return each cell's row, or -1."""
    words = obs.select_dtypes(exclude="number").columns.union(keys, sort=False)
    units = obs[words].groupby(keys, observed=True)
    constant = units.nunique().le(1).all()
    sheet = units.first().loc[:, constant].assign(n_cells=units.size()).reset_index().astype(object)
    names = pd.Index(["_".join(map(str, row)) for row in sheet[keys].to_numpy()])
    return sheet.set_axis(names), np.asarray(units.ngroup().fillna(-1), dtype=np.intp)


def _evident_unit(obs: pd.DataFrame, others: list[str]) -> str:
    varying = [
        name for name in obs.columns if name not in others and 1 < obs[name].nunique() < len(obs)
    ]
    for kind in "unit_column", "replicate_column":
        if name := vocabulary.first(kind, varying):
            return name
    raise InputError(
        "The AnnData holds single cells, and cells of one animal are no replicates. ",
        say("Name the column of animals, donors or cultures with {}. ", UNIT),
        say("If they are whole samples, say {}.", UNIT.set_to(NONE)),
        f" Its obs has {listing(varying, 12)}." * bool(varying),
    )


def _are_cells(found: Expression, obs: pd.DataFrame) -> bool:
    first = _first_rows(found.matrix)
    totals = (np.expm1(first * np.log(found.log_base)) if found.log_base else first).sum(axis=1)
    is_shallow = (found.are_counts or found.log_base) and np.median(totals) < _CELL_READS
    is_named_so = bool(vocabulary.best("single_cell_column", obs.columns))
    is_pooled = bool(vocabulary.best("cell_count_column", obs.columns))
    looks_so = is_shallow or is_named_so or are_single_cells(first)
    return len(obs) >= FEWEST_CELLS and not is_pooled and bool(looks_so)


def _is_scaled(matrix: Any, var: pd.DataFrame) -> bool:
    """Return True after `scanpy.pp.scale`, which notes each gene's mean and std in `var`."""
    first = _first_rows(matrix)
    if not (first < 0).any() or {"mean", "std"} <= set(var.columns):
        return bool((first < 0).any())
    genes = _dense(matrix[:, :_FIRST_ROWS])
    return bool(
        np.median(np.abs(genes.mean(axis=0))) < 0.01 and 0.8 < np.median(genes.std(axis=0)) < 1.01
    )


def _has_equal_totals(logged: Floats) -> bool:
    """Return True for the `log1p` of values that `normalize_total` gave one sum."""
    totals = np.expm1(logged.clip(max=50)).sum(axis=1)
    return len(totals) > 1 and logged.max() < 50 and bool(np.allclose(totals, totals[0], rtol=1e-3))


def _first_rows(matrix: Any) -> Floats:
    return _dense(matrix[:_FIRST_ROWS])


def _dense(matrix: Any) -> Floats:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, dtype=float)


def _listed(given: object) -> list[Any]:
    return [] if given is None else list(given) if isinstance(given, list | tuple) else [given]
