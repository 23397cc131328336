"""Each site's change beyond its protein's, which alone is evidence for an enzyme.

A site's signal doubles when its protein does, with no kinase at work. The protein's change comes
from the same table, or from another that measures proteins. RNA never stands in for it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from cyplugin.analyses.explain import PROTEIN_NORMALISED
from cyplugin.analyses.explain.nodes import condition_columns
from cyplugin.base.errors import InputError
from cyplugin.base.wording import Line, counted, listing, say
from cyplugin.inputs.genes.identifiers import fold, join
from cyplugin.model import vocabulary
from cyplugin.model.experiment import Assay, Experiment, Quantity
from cyplugin.model.facts.statements import Statement, joined
from cyplugin.model.flux_scores import convergence_errors
from cyplugin.model.matches import MatchedAssay, MatchedExperiment
from cyplugin.resources.versions import is_rerun
from engine.base import Bools, Floats, Ints, Matrix
from engine.graph import incidence
from engine.statistics import false_discovery_rates
from engine.statistics.design import as_missing, pooled_means, zero_filled
from engine.statistics.shrinkage import shrunken
from engine.statistics.site_changes import beyond_protein, look_protein_normalised, normal_errors

_MOST_CONDITIONS = 4


@dataclass(frozen=True)
class ProteinLevelFacts:
    """How many sites changed beyond their protein, and how many only with it, in each condition."""

    sites: int
    """How many have a measured protein."""
    beyond: dict[str, int]
    following: dict[str, int]

    def statements(self) -> list[Statement]:
        """Count the sites that changed beyond their protein."""
        text = (
            f"Of {counted(self.sites, 'site')} whose protein was measured too, "
            f"{joined(_by_condition(self.beyond))} changed beyond it. Only that counts as evidence "
            "for a kinase."
        )
        return [Statement("Changed", text)]

    def lines(self) -> list[Line]:
        """Count both kinds."""
        beyond = listing(_by_condition(self.beyond), _MOST_CONDITIONS)
        following = listing(_by_condition(self.following), _MOST_CONDITIONS)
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


def _by_condition(counts: dict[str, int]) -> list[str]:
    """Format each count, with the name of its condition if there are several."""
    return [f"{n:,} in {name}" if len(counts) > 1 else f"{n:,}" for name, n in counts.items()]


@dataclass(frozen=True)
class AdjustedSites:
    """An assay's sites beside their proteins. Arrays are of its conditions by its features."""

    measured: Assay
    """The sites as they were measured."""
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
        change = self.measured.change
        is_beyond = self.beyond.changed & (self.beyond.change * change > 0)
        is_mostly_protein = 2 * self.protein * change >= change**2
        return np.asarray(self.measured.changed & ~is_beyond & is_mostly_protein)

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
        sites, rows = self.measured, np.flatnonzero(self.is_paired.any(axis=0))
        about = {"row": sites.features.row_numbers[rows], "name": sites.features.labels[rows]}
        arrays: dict[Quantity, np.ndarray] = {
            "value": sites.change[:, rows],
            "changed": sites.changed[:, rows],
            "protein": self.protein[:, rows],
        }
        values = condition_columns(sites.conditions, arrays)
        return pd.DataFrame(about).join([values, self.columns(rows)])

    def facts(self) -> ProteinLevelFacts:
        """Count the sites."""
        names = [condition.title or condition.name for condition in self.measured.conditions]
        beyond, following = (
            dict(zip(names, marks.sum(axis=1).tolist(), strict=True))
            for marks in (self.is_paired & self.beyond.changed, self.follows)
        )
        return ProteinLevelFacts(int(self.is_paired.any(axis=0).sum()), beyond, following)


@dataclass(frozen=True)
class _ProteinRows:
    """The rows, in any assay, that measure the proteins of one assay's sites."""

    experiment: Experiment
    sites: Assay
    assays: list[Assay]
    pairs: Matrix
    """The features of all `assays`, one after another, by those of `sites`."""

    def mean(self, quantity: Callable[[Assay], Floats]) -> Floats:
        """Average a `quantity` over each site's proteins, in the conditions of the sites."""
        whole = self.experiment
        joined = np.hstack([whole.in_all_conditions(one, quantity(one)) for one in self.assays])
        conditions = [whole.conditions.index(condition) for condition in self.sites.conditions]
        return pooled_means(joined[conditions], self.pairs)

    def samples(self) -> Floats:
        """Average each site's proteins in every sample, which all assays must share."""
        log2 = [assay.replicates.log2 for assay in self.assays if assay.replicates]
        return pooled_means(np.hstack(log2), self.pairs)


def adjusted_sites(matched: MatchedAssay, data: MatchedExperiment) -> AdjustedSites | None:
    """Compare one assay's sites with their proteins. Return None if `data` measures none of those.

    Several rows of one protein, such as isoforms, are averaged.
    """
    sites = matched.assay
    with_proteins = [one for one in data.assays if (one.features.kinds == "protein").any()]
    if sites.kind != "site" or not with_proteins:
        return None
    pairs = sparse.vstack([_pairs(one, matched) for one in with_proteins], format="csr")
    proteins = _ProteinRows(data.experiment, sites, [one.assay for one in with_proteins], pairs)
    protein_change = proteins.mean(lambda assay: as_missing(assay.change))
    protein_change[~np.isfinite(sites.change)] = np.nan
    if np.isnan(protein_change).all():
        return None
    return AdjustedSites(sites, protein_change, _subtracted(sites, proteins, protein_change))


def require_unadjusted(adjusted: AdjustedSites) -> None:
    """Ask before subtracting proteins from sites whose names or values say that this was done.

    A rerun is exempt, since it takes the choices of its first run.
    """
    sites = adjusted.measured
    if is_rerun():
        return
    names = [sites.name, *(condition.name for condition in sites.conditions)]
    if name := vocabulary.first("protein_normalised_name", names):
        sign = f"go by the name {name}"
    elif look_protein_normalised(sites.change, adjusted.protein):
        sign = "do not rise and fall with their proteins"
    else:
        return
    raise InputError(
        f"The sites in {sites.facts.table} {sign}. Are they normalised to their proteins already? ",
        say("If so, say {}, and those are not subtracted again. ", PROTEIN_NORMALISED.set_to(True)),
        say("If not, say {}.", PROTEIN_NORMALISED.set_to(False)),
    )


def _subtracted(sites: Assay, proteins: _ProteinRows, protein_change: Floats) -> Assay:
    """Subtract the proteins from `sites`, and test what is left.

    Where `protein_change` is NaN, a site keeps its change, error and p-value.
    """

    def standard_errors(assay: Assay) -> Floats:
        return normal_errors(assay.change, assay.error, assay.unadjusted_p)

    protein_error = np.sqrt(proteins.mean(lambda assay: standard_errors(assay) ** 2))
    difference = beyond_protein(sites.change, standard_errors(sites), protein_change, protein_error)
    is_unpaired = np.isnan(protein_change)
    change = np.where(is_unpaired, sites.change, difference.change)
    p = np.where(is_unpaired, sites.unadjusted_p, difference.p)
    error = None if sites.error is None else np.where(is_unpaired, sites.error, difference.error)

    if sites.facts.shrunken and error is not None:
        with convergence_errors():
            shrunk = np.where(np.isinf(change), sites.shrunken, shrunken(as_missing(change), error))
    else:
        shrunk = sites.shrunken - zero_filled(proteins.mean(lambda assay: assay.shrunken))

    replicates = None
    if proteins.experiment.replicates and sites.replicates:
        samples = proteins.samples()
        samples[:, is_unpaired.all(axis=0)] = 0
        replicates = replace(sites.replicates, log2=sites.replicates.log2 - samples)

    fdr = np.where(sites.tested[:, None], false_discovery_rates(p), np.nan)
    return replace(
        sites,
        change=change,
        shrunken=shrunk,
        error=error,
        fdr=None if sites.fdr is None else fdr,
        raw_p=None if sites.raw_p is None else np.where(sites.has_raw_p[:, None], p, np.nan),
        replicates=replicates,
    )


def _pairs(proteins: MatchedAssay, sites: MatchedAssay) -> Matrix:
    """Return features of `proteins` by those of `sites`, with 1 where they share a name or node."""
    rows, protein_names = _names(proteins, "protein")
    columns, site_names = _names(sites, "site")
    left, right = join(protein_names, site_names)
    shape = len(proteins.assay.features), len(sites.assay.features)
    return incidence(rows[left], columns[right], shape).sign()


def _names(matched: MatchedAssay, kind: str) -> tuple[Ints, np.ndarray]:
    """List the features of one kind, once with each of their genes and of their nodes."""
    features = matched.assay.features
    wanted = (features.kinds == kind) & matched.assay.has_value
    rows = np.flatnonzero(wanted)
    genes = features.genes[rows]
    links = wanted[matched.feature] & (matched.member < 0)
    names = [gene for group in genes for gene in group]
    names += [f"#{node}" for node in matched.node[links].tolist()]
    return np.append(rows.repeat(list(map(len, genes))), matched.feature[links]), fold(names)
