"""Each site's change beyond its protein's, which alone is evidence for an enzyme.

A site's signal doubles when its protein does, with no kinase at work. The protein's change comes
from the same table, or from another that measures proteins. RNA never stands in for it.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from cyplugin.analyses.explain.nodes import condition_columns
from cyplugin.base.wording import Line, counted, listing
from cyplugin.inputs.genes.identifiers import fold, join
from cyplugin.model.experiment import Assay, Experiment
from cyplugin.model.facts.statements import Statement
from cyplugin.model.flux_scores import convergence_errors
from cyplugin.model.matches import MatchedAssay, MatchedExperiment
from engine.base import Bools, Floats, Ints, Matrix
from engine.graph import marking
from engine.statistics import false_discovery_rates
from engine.statistics.design import as_missing, zero_filled
from engine.statistics.shrinkage import shrunken
from engine.statistics.site_changes import beyond_protein, normal_errors


@dataclass(frozen=True)
class ProteinLevelFacts:
    """How many sites changed beyond their protein, and how many only with it, in each condition."""

    sites: int
    """How many have a measured protein."""
    beyond: dict[str, int]
    following: dict[str, int]

    def statements(self) -> list[Statement]:
        """Count the sites that changed beyond their protein."""
        least, most = min(self.beyond.values()), max(self.beyond.values())
        count = f"{most:,}" if least == most else f"{least:,} to {most:,}"
        text = (
            f"Of {counted(self.sites, 'site')} whose protein was measured too, {count} changed "
            f"beyond it{' in each condition' * (len(self.beyond) > 1)}. Only that counts as "
            "evidence for a kinase."
        )
        return [Statement("Changed", text)]

    def lines(self) -> list[Line]:
        """Count both kinds."""
        beyond, following = (
            listing((f"{n:,}" + f" in {name}" * (len(own) > 1) for name, n in own.items()), 4)
            for own in (self.beyond, self.following)
        )
        measured = f"Of {counted(self.sites, 'site')} whose protein was measured too, "
        return [
            ("Beyond", f"{measured}these changed beyond it (see sites.tsv): {beyond}"),
            ("", f"Changed only with their protein, which is no sign of a kinase: {following}"),
        ]

    def methods(self) -> str:
        """Describe the adjustment for a paper."""
        return (
            f"For {counted(self.sites, 'site')} whose protein was measured too, the protein's log2 "
            "change was subtracted and any variances were added (Kohler et al., 2023, Mol Cell "
            "Proteomics 22:100477). Only this difference counted as evidence for an "
            "enzyme. A link was not judged on a site whose protein made at least half of its "
            "change, unless the rest was a change too."
        )


@dataclass(frozen=True)
class AdjustedSites:
    """An assay's sites beside their proteins. Arrays are of its conditions by its features."""

    own: Assay
    protein: Floats
    """The change of each site's protein, or NaN if either of the two has no value."""
    beyond: Assay
    """The same features, each less its `protein` where that is known."""

    @cached_property
    def is_paired(self) -> Bools:
        """Where both a site and its protein have a value."""
        return np.asarray(~np.isnan(self.protein))

    @cached_property
    def follows(self) -> Bools:
        """Where a site changed, not beyond its protein, which made at least half of that change."""
        change = self.own.change
        is_beyond = self.beyond.changed & (self.beyond.change * change > 0)
        return np.asarray(self.own.changed & ~is_beyond & (2 * self.protein * change >= change**2))

    def columns(self, rows: Ints) -> pd.DataFrame:
        """Return what `nodes.tsv` says of the features in `rows`. Unpaired ones have no entry."""
        beyond, paired = self.beyond, self.is_paired[:, rows]
        table: dict[str, pd.Series] = {}
        for k, condition in enumerate(beyond.conditions):
            cells = {condition.column("beyond"): pd.Series(beyond.change[k, rows])}
            if beyond.p is not None and (beyond.tested[k] or beyond.has_raw_p[k]):
                name = condition.column("beyond_fdr" if beyond.tested[k] else "beyond_p")
                cells[name] = pd.Series(beyond.p[k, rows])
            marks = pd.Series(beyond.changed[k, rows], dtype="boolean")
            cells[condition.column("changed_beyond")] = marks
            table |= {name: column.where(paired[k]) for name, column in cells.items()}
        return pd.DataFrame(table)

    def table(self) -> pd.DataFrame:
        """Make `sites.tsv`: every site whose protein was measured, in the network or not."""
        own, rows = self.own, np.flatnonzero(self.is_paired.any(axis=0))
        about = {"row": own.features.row_numbers[rows], "name": own.features.labels[rows]}
        change, changed, protein = own.change[:, rows], own.changed[:, rows], self.protein[:, rows]
        values = condition_columns(
            own.conditions, {"value": change, "changed": changed, "protein": protein}
        )
        return pd.DataFrame(about).join([values, self.columns(rows)])

    def facts(self) -> ProteinLevelFacts:
        """Count the sites."""
        names = [condition.title or condition.name for condition in self.own.conditions]
        beyond, following = (
            dict(zip(names, marks.sum(axis=1).tolist(), strict=True))
            for marks in (self.is_paired & self.beyond.changed, self.follows)
        )
        return ProteinLevelFacts(int(self.is_paired.any(axis=0).sum()), beyond, following)


def adjusted_sites(sites: MatchedAssay, data: MatchedExperiment) -> AdjustedSites | None:
    """Compare one assay's sites with their proteins. Return None if `data` measures none of those.

    Several rows of one protein, such as isoforms, are averaged.
    """
    own, experiment = sites.assay, data.experiment
    proteins = [one for one in data.assays if (one.assay.features.kinds == "protein").any()]
    if own.kind != "site" or not proteins:
        return None
    pairs = sparse.vstack([_pairs(one, sites) for one in proteins], format="csr")
    assays = [one.assay for one in proteins]

    def of_proteins(arrays: list[Floats]) -> Floats:
        return _means(_side_by_side(experiment, assays, arrays, own), pairs)

    protein = of_proteins([as_missing(one.change) for one in assays])
    protein[~np.isfinite(own.change)] = np.nan
    if (alone := np.isnan(protein)).all():
        return None
    errors = [normal_errors(one.change, one.error, one.unadjusted_p) for one in (own, *assays)]
    protein_error = np.sqrt(of_proteins([error**2 for error in errors[1:]]))
    found = beyond_protein(own.change, errors[0], protein, protein_error)
    change, p = (
        np.where(alone, own.change, found.change),
        np.where(alone, own.unadjusted_p, found.p),
    )
    error = None if own.error is None else np.where(alone, own.error, found.error)
    walked = own.shrunken - zero_filled(of_proteins([one.shrunken for one in assays]))
    if own.facts.shrunken and error is not None:
        with convergence_errors():
            walked = np.where(np.isinf(change), own.shrunken, shrunken(as_missing(change), error))
    replicates = None
    if experiment.replicates and own.replicates:
        samples = _means(np.hstack([a.replicates.log2 for a in assays if a.replicates]), pairs)
        samples[:, alone.all(axis=0)] = 0
        replicates = replace(own.replicates, log2=own.replicates.log2 - samples)
    fdr = np.where(own.tested[:, None], false_discovery_rates(p), np.nan)
    beyond = replace(
        own,
        change=change,
        shrunken=walked,
        error=error,
        fdr=None if own.fdr is None else fdr,
        raw_p=None if own.raw_p is None else np.where(own.has_raw_p[:, None], p, np.nan),
        replicates=replicates,
    )
    return AdjustedSites(own, protein, beyond)


def _pairs(proteins: MatchedAssay, sites: MatchedAssay) -> Matrix:
    """Return features of `proteins` by those of `sites`, with 1 where they share a name or node."""
    (rows, names), (columns, others) = _names(proteins, "protein"), _names(sites, "site")
    left, right = join(names, others)
    shape = len(proteins.assay.features), len(sites.assay.features)
    return marking(rows[left], columns[right], shape).sign()


def _names(matched: MatchedAssay, kind: str) -> tuple[Ints, np.ndarray]:
    """List the features of one kind, once with each of their genes and of their nodes."""
    features = matched.assay.features
    wanted = (features.kinds == kind) & matched.assay.has_value
    rows = np.flatnonzero(wanted)
    genes = features.genes[rows]
    links = wanted[matched.feature] & (matched.member < 0)
    names = [gene for own in genes for gene in own] + [
        f"#{k}" for k in matched.node[links].tolist()
    ]
    return np.append(rows.repeat(list(map(len, genes))), matched.feature[links]), fold(names)


def _side_by_side(
    whole: Experiment, assays: list[Assay], arrays: list[Floats], own: Assay
) -> Floats:
    """Join an array of each of `assays`, in the conditions of the assay `own`."""
    joined = np.hstack(list(map(whole.in_all_conditions, assays, arrays)))
    return np.asarray(joined[list(map(whole.conditions.index, own.conditions))])


def _means(values: Floats, pairs: Matrix) -> Floats:
    """Average, for each site, the `values` of its proteins. NaN if it has none."""
    with np.errstate(invalid="ignore"):
        return np.asarray(zero_filled(values) @ pairs / (np.isfinite(values) @ pairs))
