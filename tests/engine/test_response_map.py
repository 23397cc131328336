"""The signs of edges between features, on circuits that can be worked out by hand."""

from dataclasses import dataclass
from itertools import product
from string import ascii_uppercase as proteins

import numpy as np
import pytest

from engine.response_map import Prior, Readouts, Role, feature_edges, wire

SIGNS = (1, -1)


@dataclass
class Arc:
    """`ends` are two proteins, such as "AB". Each protein has one site."""

    ends: str
    sign: int
    on: str = "activity"
    weight: float = 1.0


@dataclass
class Feature:
    proteins: str
    role: Role = Role.SITE
    effect: int = 1


def edges_of(arcs, features, site_effects=None):
    def numbers(letters):
        return np.array([proteins.index(letter) for letter in letters], dtype=np.intp)

    source, target = (numbers(arc.ends[end] for arc in arcs) for end in (0, 1))
    on = np.array([arc.on for arc in arcs])
    prior = Prior(
        proteins=len(proteins),
        source=source,
        target=target,
        sign=np.array([float(arc.sign) for arc in arcs]),
        weight=np.array([float(arc.weight) for arc in arcs]),
        site=np.where(on == "site", target, -1),
        on_amount=np.isin(on, ["amount", "rna"]),
        transcribes=on == "rna",
        site_protein=numbers(proteins),
        site_effect=np.array([float((site_effects or {}).get(name, 0)) for name in proteins]),
    )
    owner = np.array([k for k, feature in enumerate(features) for _ in feature.proteins])
    protein = numbers("".join(feature.proteins for feature in features))
    role = np.array([features[k].role for k in owner])
    effect = np.array([float(features[k].effect) for k in owner])
    is_site = role == Role.SITE
    readouts = Readouts(
        len(features), owner, protein, role, effect, owner[is_site], protein[is_site]
    )
    is_factor = np.array([feature.role == Role.FACTOR for feature in features])
    walked, beside = np.flatnonzero(~is_factor), np.flatnonzero(is_factor)
    return feature_edges(wire(prior, readouts), walked, beside, gamma=0.5)


def signs_of(*circuit):
    found = edges_of(*circuit)
    return dict(zip(zip(found.source, found.target, strict=True), found.sign, strict=True))


@pytest.mark.parametrize(
    ("on", "role"), [("site", Role.SITE), ("amount", Role.AMOUNT), ("rna", Role.RNA)]
)
def test_a_direct_edge_has_its_sources_effect_times_its_arcs_sign(on, role):
    for effect, sign, own in product((1, 0, -1), (1, 0, -1), SIGNS):
        features = [Feature("A", effect=effect), Feature("B", role, own)]
        assert signs_of([Arc("AB", sign, on)], features) == {(0, 1): effect * sign}


def test_an_inhibitory_marker_falls_when_its_protein_is_activated():
    for effect, sign, own in product(SIGNS, SIGNS, (1, 0, -1)):
        features = [Feature("A", Role.MARKER, effect), Feature("B", Role.MARKER, own)]
        assert signs_of([Arc("AB", sign)], features) == {(0, 1): effect * sign * own}


def test_a_factors_activity_follows_its_regulators_and_leads_its_targets():
    features = [Feature("A", Role.CAUSE), Feature("B", Role.FACTOR), Feature("C", Role.RNA)]
    for above, effect, below in product(SIGNS, repeat=3):
        found = signs_of(
            [Arc("AB", above, "site"), Arc("BC", below, "rna")], features, {"B": effect}
        )
        assert found == {(0, 1): above * effect, (1, 2): below, (0, 2): above * effect * below}


@pytest.mark.parametrize(
    ("heavy", "light", "sign", "through"),
    [
        (1, 1, 1, "A"),
        (-1, -1, -1, "A"),
        (1, -1, 0, "A"),
        (-1, 1, 0, "A"),
        (0, 1, 1, "B"),
        (0, -1, -1, "B"),
        (0, 0, 0, "A"),
    ],
)
def test_an_antibody_to_two_proteins_has_the_sign_that_they_agree_on(heavy, light, sign, through):
    arcs = [Arc("AC", heavy, "site"), Arc("BC", light, "site"), Arc("BD", 1, "site")]
    found = edges_of(arcs, [Feature("AB"), Feature("C"), Feature("D")])
    assert (found.target[0], found.sign[0]) == (1, sign)
    assert [proteins[k] for k in found.route[0]] == [through]


def test_a_majority_of_an_antibodys_proteins_decides_no_sign():
    arcs = [Arc("AZ", 1, "site"), Arc("BZ", 1, "site"), Arc("CZ", -1, "site")]
    assert signs_of(arcs, [Feature("ABC"), Feature("Z")]) == {(0, 1): 0}


def test_rna_says_nothing_of_its_proteins_activity():
    features = [Feature("A", Role.RNA), Feature("B"), Feature("C")]
    assert signs_of([Arc("AC", 1, "site"), Arc("BC", -1, "site")], features) == {(1, 2): -1}


def test_an_inferred_activity_rises_with_its_proteins():
    assert Readouts.of_activities(np.arange(2), np.arange(2), Role.CAUSE).effect.tolist() == [1, 1]


def test_a_long_edge_multiplies_the_signs_of_arcs_and_of_unmeasured_sites():
    for effect, first, site, second, third in product(SIGNS, repeat=5):
        arcs = [Arc("AB", first, "site"), Arc("BC", second, "amount"), Arc("CD", third, "site")]
        found = signs_of(arcs, [Feature("A", effect=effect), Feature("D")], {"B": site})
        assert found == {(0, 1): effect * first * site * second * third}


def test_an_unmeasured_site_of_unknown_effect_leaves_a_long_edge_unsigned():
    arcs = [Arc("AB", 1, "site"), Arc("BC", 1, "site")]
    assert signs_of(arcs, [Feature("A"), Feature("C")]) == {(0, 1): 0}


@pytest.mark.parametrize("way", SIGNS)
@pytest.mark.parametrize(
    ("routes", "sign"),
    [
        pytest.param([3, 2, -2], 1, id="a weak mean confirms the likeliest route"),
        pytest.param([5, -3], 1, id="a quarter is enough"),
        pytest.param([3, -2], 1 / 5, id="a fifth is not"),
        pytest.param([3, -2, -2, -2], -1 / 3, id="a mean against the route confirms nothing"),
        pytest.param([4, -1], 3 / 5, id="a sure mean stays"),
        pytest.param([1, 1, -1], 1 / 3, id="without weights the first route is not trusted"),
        pytest.param([-1, 1, 1], 1 / 3, id="nor is the last"),
    ],
)
def test_parallel_routes_give_their_mean_sign_or_the_likeliest_routes(routes, sign, way):
    """Each of `routes` is a weight, with the sign of its path from A to Z."""
    arcs = []
    for between, route in zip("BCDE", routes, strict=False):
        arcs += [
            Arc(f"A{between}", -way * np.sign(route), weight=abs(route)),
            Arc(f"{between}Z", -1, "site"),
        ]
    assert signs_of(arcs, [Feature("A"), Feature("Z")]) == {(0, 1): pytest.approx(way * sign)}
