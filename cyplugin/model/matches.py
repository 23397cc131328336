"""The links between an experiment's features and a network's nodes, and `matches.tsv`."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cyplugin.model.experiment import Assay, Condition, Experiment, Features
from cyplugin.model.facts.assay import ValueFacts
from cyplugin.model.network import Network
from engine.base import Bools, Ints


@dataclass(frozen=True)
class MatchedAssay:
    """An assay whose features are linked to nodes.

    `feature`, `node` and `member` have an entry for each link. A feature can match several nodes,
    and a node several features.
    """

    assay: Assay
    feature: Ints
    node: Ints
    member: Ints
    """If the node is a family and the feature one of its members, that member's number. Else -1."""
    labels: "pd.Index[str]"
    """What to call each node of the network: its gene symbol, if it has only an ID."""
    dates: list[str]
    """The identifiers that match nothing because a spreadsheet turned them into dates."""
    facts: ValueFacts

    @cached_property
    def features(self) -> Features:
        """The assay's features, with only those sites whose numbering is the network's.

        Across species there are none: S18 of the mouse's p53 is human S15.
        """
        features = self.assay.features
        if self.facts.species is None:
            return features
        sites = np.empty_like(features.sites)
        sites.fill(())
        return replace(features, sites=sites)

    @cached_property
    def is_measured(self) -> Bools:
        """Which links have a feature with a value."""
        return self.assay.has_value[self.feature]

    @cached_property
    def node_has_value(self) -> Bools:
        """Which nodes of the network have a feature with a value."""
        return np.bincount(self.node, self.is_measured, len(self.labels)) > 0

    def outcomes(self, network: Network, reasons: dict[str, Bools] | None = None) -> pd.DataFrame:
        """Return `matches.tsv`: a line for each link, and for each row that has none.

        Parameters
        ----------
        network
            The network that was matched, which names the nodes.
        reasons
            Outcomes other than "used", each with the links that it holds for. The first wins.
        """
        features = self.assay.features
        reasons = {"no value": ~self.is_measured} | (reasons or {})
        reasons.setdefault("member of a family", self.member >= 0)
        linked = np.select(list(reasons.values()), list(reasons), "used")
        lost = np.setdiff1d(np.arange(len(features)), self.feature)
        known = {"": "no identifier"} | dict.fromkeys(self.dates, "turned into a date")
        why = [known.get(name, "no node") for name in features.identifiers[lost]]
        rows, no_nodes = np.append(self.feature, lost), np.full(len(lost), "", dtype=object)
        table = pd.DataFrame(
            {
                "row": features.row_numbers[rows],
                "identifier": features.identifiers[rows],
                "node": np.concatenate([network.names.to_numpy()[self.node], no_nodes]),
                "outcome": np.concatenate([linked.astype(object), np.array(why, dtype=object)]),
            }
        )
        table = pd.concat([table.iloc[np.argsort(rows, kind="stable")], self.assay.rejected])
        return table.reset_index(drop=True)


@dataclass(frozen=True)
class MatchedExperiment:
    """An experiment and a network, with the links of each assay."""

    experiment: Experiment
    network: Network
    assays: tuple[MatchedAssay, ...]

    @property
    def conditions(self) -> list[Condition]:
        """The conditions, or the samples of a cohort."""
        return self.experiment.conditions

    @property
    def matched(self) -> MatchedAssay:
        """The links of the only assay, for code that takes just one."""
        (matched,) = self.assays
        return matched

    @property
    def assay(self) -> Assay:
        """The only assay, for code that takes just one."""
        return self.matched.assay

    @property
    def facts(self) -> ValueFacts:
        """How the only assay was read and matched."""
        return self.matched.facts
