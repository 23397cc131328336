"""The links between an experiment's features and a network's nodes, and `matches.tsv`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd

from cyplugin.model.experiment import Assay, Condition, Experiment, Features
from cyplugin.model.facts.assay import ValueFacts
from cyplugin.model.facts.experiment import ExperimentFacts
from cyplugin.model.network import Network
from engine.base import Bools, Ints


@dataclass(frozen=True)
class MatchedAssay:
    """An assay whose features are linked to nodes.

    `feature`, `node`, `member` and `sites` have an entry for each link. A feature can match several
    nodes, and a node several features.
    """

    assay: Assay
    feature: Ints
    node: Ints
    member: Ints
    """If the node is a family and the feature one of its members, that member's number. Else -1."""
    sites: np.ndarray
    """The feature's sites that the node's protein has, as a tuple and in that one's numbering."""
    labels: "pd.Index[str]"
    """What to call each node of the network: its gene symbol, if it has only an ID."""
    symbols: np.ndarray
    """The gene symbol of each feature that has only an ID, if that is known. Else empty."""
    dates: list[str]
    """The identifiers that match nothing because a spreadsheet turned them into dates."""
    facts: ValueFacts

    @property
    def features(self) -> Features:
        """The assay's features, whose sites have the user's own numbers."""
        return self.assay.features

    def renumbering(self, links: Iterable[int]) -> str:
        """Return what follows a feature's sites in a label, given some of its links.

        That is " (S15)" for the mouse's p53 S18 on a human network, and nothing if no number moved.
        """
        moved = [
            placed
            for link in links
            if (placed := self.sites[link]) not in (own := self.features.sites[self.feature[link]])
            and not set(placed).issubset(chain(*own))
        ]
        numbers = "/".join(map(str, dict.fromkeys(chain.from_iterable(moved))))
        return f" ({numbers})" if numbers else ""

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
    def each(self) -> list["MatchedExperiment"]:
        """Each assay as an experiment of its own, in its own conditions."""
        return [
            replace(self, experiment=Experiment((own.assay,)), assays=(own,)) for own in self.assays
        ]

    @property
    def matched(self) -> MatchedAssay:
        """The links of the only assay. Code that takes just one is given `each`."""
        (matched,) = self.assays
        return matched

    @property
    def assay(self) -> Assay:
        """The only assay."""
        return self.matched.assay

    @property
    def facts(self) -> ValueFacts:
        """How the assays were read and matched."""
        return self.facts_of([own.facts for own in self.assays])

    def facts_of(self, facts: list[ValueFacts], taking: list[int] | None = None) -> ValueFacts:
        """Join the `facts` of each assay, and the number of nodes `taking` their value from it."""
        if len(facts) == 1:
            return facts[0]
        labels, names = self.experiment.labels, {c.name: list[str]() for c in self.conditions}
        for own in self.experiment.assays:
            for condition, name in zip(own.conditions, own.facts.conditions, strict=True):
                names[condition.name].append(name)
        title_of = {condition: condition.title for condition in self.conditions}

        def titles(assay_facts: ValueFacts, assay: Assay) -> dict[str, str]:
            """Map the table's own names of its conditions to the experiment's titles."""
            pairs = zip(assay_facts.conditions, assay.conditions, strict=True)
            return {name: title_of[condition] for name, condition in pairs}

        facts = [
            replace(assay_facts, titles=titles(assay_facts, assay))
            for assay_facts, assay in zip(facts, self.experiment.assays, strict=True)
        ]
        has_value = np.any([own.node_has_value for own in self.assays], axis=0)
        whole = replace(
            facts[0],
            table=" and ".join(own.table for own in facts),
            conditions=list(names),
            titles={condition.name: title for condition, title in title_of.items()},
            nodes_with_a_value=int(has_value.sum()),
        )
        return ExperimentFacts(
            **vars(whole),
            assays=dict(zip(labels, facts, strict=True)),
            matched_as=names,
            nodes_taking=dict(zip(labels, taking, strict=True)) if taking else None,
        )

    def outcomes(self, reasons: list[dict[str, Bools]] | None = None) -> pd.DataFrame:
        """Return `matches.tsv`, given any `reasons` of each assay for `MatchedAssay.outcomes`."""
        pairs = zip(self.assays, reasons or [{}] * len(self.assays), strict=True)
        tables = [own.outcomes(self.network, why) for own, why in pairs]
        if len(tables) == 1:
            return tables[0]
        named = zip(tables, self.experiment.labels, strict=True)
        return pd.concat([its.assign(table=label) for its, label in named], ignore_index=True)
