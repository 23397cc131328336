"""The quality of an assay's samples: `samples.tsv`, and what its chart is drawn from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from cyplugin.base.options.tables import EXCLUDE
from cyplugin.base.wording import say
from cyplugin.model.facts.statements import Statement
from engine.base import Floats, Ints
from engine.statistics.design import Design, gene_means
from engine.statistics.sample_quality import SHALLOW, SPARSE, Likeness, far_below, likeness

Fault = Literal["few reads", "few values", "resembles another group", "outlier", "discordant"]


@dataclass(frozen=True)
class SampleFlag:
    """A sample that does not fit its group. It is still used, unless the user leaves it out."""

    sample: str
    group: str
    fault: Fault
    resembles: str | None = None
    """The group that it looks like."""
    share: float | None = None
    """Its reads or values, as a share of the median sample's."""

    @property
    def problem(self) -> str:
        """What is wrong, in a few words."""
        if self.share is not None:
            return f"has {100 * self.share:.2g}% of the usual {self.fault.removeprefix('few ')}"
        if self.fault == "discordant":
            return f"is unlike its only replicate, and nearest to {self.resembles}"
        if self.resembles:
            return f"is closer to {self.resembles} than to its own group"
        return "is unlike the rest of its group"

    def statement(self) -> Statement:
        """Say what is wrong, and how to leave the sample out."""
        found = f"Sample {self.sample} ({self.group}) {self.problem}"
        if self.fault == "discordant":
            found += ", so check the quality and the labels of both"
        elif self.resembles:
            found += ", so check its label"
        how = "If it is this one, leave" if self.fault == "discordant" else "Leave"
        advice = say("{} it out with {}.", how, EXCLUDE.set_to(self.sample))
        return Statement("Check", f"{found}. It was used, and may hide changes.", advice)


@dataclass(frozen=True, eq=False)
class SampleQuality:
    """Arrays with an entry for each sample or, where samples were pooled, for each unit."""

    names: list[str]
    levels: list[str]
    group: Ints
    """Each sample's place in `levels`."""
    reads: Floats | None
    """The size of each library, if the values are counts."""
    detected: Ints
    """How many rows have a value or, of counts, a read."""
    rows: int
    likeness: Likeness
    flags: list[SampleFlag]

    @classmethod
    def of(
        cls,
        names: list[str],
        levels: list[str],
        design: Design,
        log2: Floats,
        counts: Floats | None,
        traits: Sequence[np.ndarray] = (),
    ) -> "SampleQuality":
        """Judge samples.

        Parameters
        ----------
        names, levels
            What the samples and the groups are called.
        design
            The group and blocks of each sample.
        log2, counts
            Normalised values, samples by features, and any read counts that they came from.
        traits
            Other facts of each sample, such as its sex. A sample that is alone in its group with a
            trait that most of another group have may well resemble that, and is not flagged.
        """
        reads = None if counts is None else np.nansum(counts, axis=1)
        detected = (np.isfinite(log2) if counts is None else counts > 0).sum(axis=1)
        amount = detected * 1.0 if reads is None else reads
        failed = far_below(amount, design.group, SPARSE if reads is None else SHALLOW)
        alike, flags = likeness(log2, design, ~failed), []
        for k, name in enumerate(names):
            who, other = (name, levels[design.group[k]]), alike.resembles[k]
            if failed[k]:
                share = float(amount[k] / max(np.median(amount), 1))
                flags.append(
                    SampleFlag(*who, "few values" if reads is None else "few reads", share=share)
                )
            elif alike.outlying[k]:
                flags.append(SampleFlag(*who, "outlier"))
            elif alike.discordant[k] >= 0:
                flags.append(SampleFlag(*who, "discordant", levels[alike.discordant[k]]))
            elif other >= 0 and not any(_explains(t, design.group, k, other) for t in traits):
                flags.append(SampleFlag(*who, "resembles another group", levels[other]))
        return cls(names, levels, design.group, reads, detected, log2.shape[1], alike, flags)

    def table(self) -> pd.DataFrame:
        """Return a row for each sample."""
        mates = (self.group == self.group[:, None]) & ~np.eye(len(self.names), dtype=bool)
        problems = {flag.sample: flag.problem for flag in self.flags}
        columns = {
            "sample": self.names,
            "group": [self.levels[k] for k in self.group],
            **({} if self.reads is None else {"reads": self.reads.astype(np.int64)}),
            "detected": self.detected,
            "missing": 1 - self.detected / self.rows,
            "correlation": gene_means(np.where(mates, self.likeness.correlation, np.nan)),
            "pc1": self.likeness.components[:, 0],
            "pc2": self.likeness.components[:, 1],
            "flag": [problems.get(name, "") for name in self.names],
        }
        return pd.DataFrame(columns)


def _explains(trait: np.ndarray, group: Ints, sample: int, other: int) -> bool:
    """Return True if a sample shares a trait with none of its group, and with most of `other`."""
    same = trait == trait[sample]
    return bool(same[group == group[sample]].sum() == 1 and same[group == other].mean() > 0.5)


def samples_table(assays: Mapping[str, SampleQuality]) -> pd.DataFrame:
    """Return `samples.tsv`. With several assays, a column names each row's table."""
    tables = [quality.table().assign(table=name) for name, quality in assays.items()]
    table = pd.concat(tables, ignore_index=True)
    return table if len(tables) > 1 else table.drop(columns="table")
