"""Sites meet across species, isoforms and paralogues by sequence, and never by number alone.

The values are invented. The pairs of site numbers are the ones that the literature uses.
"""

import numpy as np
import pandas as pd
import pytest

import cyplugin
from benchmarks.species import aligned_sites, placed, proteome
from cyplugin.analyses.common.matching import read_inputs
from cyplugin.base import limits
from cyplugin.resources.get import is_cached, missing_downloads
from cyplugin.result import ranked_view
from tests.inputs.genes.test_genes import star, table

# The gene, its mouse site, the human gene, and its site
PAIRS = pd.DataFrame(
    [
        ("Akt1", "S473", "AKT1", "S473"),
        ("Tsc2", "T1465", "TSC2", "T1462"),
        ("Mapk1", "T183", "MAPK1", "T185"),
        ("Trp53", "S18", "TP53", "S15"),
        ("Bad", "S112", "BAD", "S75"),
        ("Eif4ebp1", "T36", "EIF4EBP1", "T37"),
    ],
    columns=["mouse", "mouse_site", "human", "human_site"],
)
KINASES = pd.DataFrame(
    {
        "source": ["MTOR", "AKT1", "MAP2K1", "MAPK1", "AKT1", "MTOR"],
        "target": PAIRS["human"],
        "sign": [1, -1, 1, 1, -1, -1],
        "site": PAIRS["human_site"],
    }
)
ACCESSIONS = ["P31750", "Q61037", "P63085", "P02340", "Q61337", "Q60876"]


def sites_of(species, names=None):
    genes = PAIRS[species] if names is None else names
    return pd.DataFrame({"gene": genes, "site": PAIRS[f"{species}_site"], "log2FC": -2.0})


def on_nodes(network, values, **reading):
    data = read_inputs(network, values, reading)[1]
    matched, names = data.data.matched, data.network.names
    links = zip(names[matched.node], matched.sites, strict=True)
    return sorted(f"{node} {site}" for node, sites in links for site in sites)


@pytest.mark.parametrize(
    "names",
    [PAIRS["mouse"], PAIRS["mouse"].str.upper(), ACCESSIONS],
    ids=["Akt1", "AKT1", "P31750"],
)
def test_mouse_sites_give_the_map_of_the_human_ones(all_sequences, names):
    mouse = cyplugin.explain(KINASES, sites_of("mouse", names))
    human = cyplugin.explain(KINASES, sites_of("human"))
    columns = ["genes", "known_sites", "effect"]
    assert mouse.nodes[columns].equals(human.nodes[columns])
    assert list(mouse.edges["verdict_log2FC"]) == list(human.edges["verdict_log2FC"]) != []
    assert {"TSC2 T1465 (T1462)", "AKT1 S473"} <= set(mouse.views[0].nodes["label"])
    assert "6 of 6 sites were placed by sequence, 5 under another number" in str(mouse.summary)


def test_human_sites_reach_a_mouse_network(all_sequences):
    network = star("Mtor", *PAIRS["mouse"])
    expected = sorted(PAIRS["mouse"] + " " + PAIRS["mouse_site"])
    assert on_nodes(network, sites_of("human")) == expected


def test_the_same_number_is_not_the_same_site(all_sequences):
    """Both species have a serine at 15 of p53, but the mouse's is no counterpart of the human."""
    values = pd.concat([sites_of("mouse"), sites_of("mouse")[3:4].assign(site="S15")])
    assert on_nodes(KINASES, values).count("TP53 S15") == 1


@pytest.mark.parametrize("fetched", [[], ["genes"], ["sequences"]])
def test_an_id_map_carries_no_number_across_species(request, fetched):
    for name in fetched:
        request.getfixturevalue(f"all_{name}")
    names = [f"sp|{one}|{gene}_MOUSE" for one, gene in zip(ACCESSIONS, PAIRS["human"], strict=True)]
    id_map = pd.DataFrame({"ID": names, "symbol": PAIRS["human"]})
    expected = sorted(PAIRS["human"] + " " + PAIRS["human_site"]) * (fetched == ["sequences"])
    assert on_nodes(KINASES, sites_of("mouse", names), id_map=id_map) == expected


@pytest.mark.parametrize("has_sequences", [False, True])
def test_a_position_belongs_to_one_protein_of_its_row(request, has_sequences):
    if has_sequences:
        request.getfixturevalue("all_sequences")
    row = {"Gene names": "GSK3A;GSK3B", "Protein": "P49840", "Amino acid": "Y", "Position": 279}
    values = pd.DataFrame([row | {"log2FC": 1.0}])
    found = on_nodes(star("GSK3A", "GSK3B"), values, key="Gene names")
    assert found == ["GSK3A Y279"] + ["GSK3B Y216"] * has_sequences


def test_a_window_places_an_isoforms_site(all_sequences):
    values = pd.DataFrame(
        [("RPS6KB1", "T389", "SANQVFLGFTYVAPSVLES"), ("AKT1", "S473", "WWWWWWWSWWWWWWW")],
        columns=["gene", "site", "Sequence window"],
    ).assign(log2FC=1.0)
    assert on_nodes(star("RPS6KB1", "AKT1"), values) == ["RPS6KB1 T412"]


@pytest.mark.parametrize("species", ["mouse", "rat"])
def test_sites_land_where_an_alignment_of_whole_proteins_puts_them(all_sequences, shared, species):
    pairs = aligned_sites(*(proteome(shared / "data", s) for s in (species, "human")), 40)
    found = placed(pairs)
    assert (pairs["site"] == pairs["human"]).mean() < 0.85
    assert (found == pairs["human"]).mean() > 0.9
    assert ((found != pairs["human"]) & (found != "")).mean() < 0.005


def test_a_species_that_fits_no_sequences_meets_no_site_unless_the_user_says_so(all_sequences):
    sites = [f"S{position}" for position in range(100, 200)]
    values = pd.DataFrame({"gene": "Akt1", "site": sites, "log2FC": 1.0})
    assert on_nodes(KINASES, values) == []
    assert "another species' genes" in str(cyplugin.preview(KINASES, values))
    assert "AKT1 S129" in on_nodes(KINASES, values, species="mouse")


@pytest.mark.parametrize(
    ("names", "called"),
    [
        (["Trp53", "Mdm2", "Bax"], "mouse"),
        (["Tp53", "Mdm2", "Bax"], "rodent"),
        (["ENSRNOG00000010756", "ENSRNOG00000006304", "ENSRNOG00000020876"], "rat"),
    ],
)
def test_only_a_mouse_is_called_a_mouse(few_genes, names, called):
    summary = cyplugin.preview(star("TP53", "MDM2", "BAX"), table(**dict.fromkeys(names, -1)))
    assert f"The table has {called} genes" in str(summary)


def test_explain_offers_the_sequences_and_fetches_nothing_unasked(mirror):
    with pytest.raises(cyplugin.InputError, match="another species") as raised:
        cyplugin.explain(KINASES, sites_of("mouse"))
    assert [download.name for download in missing_downloads(raised.value.message)] == ["sequences"]
    assert not is_cached("human-sequences")


@pytest.mark.parametrize("limit", ["MAX_PLACED_SITES", "MAX_SITE_COMPARISONS"])
def test_too_many_sites_are_refused(all_sequences, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(cyplugin.InputError, match="limit for placing sites by sequence is 5"):
        cyplugin.explain(KINASES, sites_of("mouse"))


def test_an_antibody_is_to_the_gene_that_has_its_site(all_sequences):
    values = table(PDK1_pS241=-1.5, PDK1=0.2, AKT1_pT308=-1.2)
    nodes = cyplugin.explain(star("PDPK1", "AKT1", "PDK1").assign(sign=1), values).nodes
    assert list(nodes["genes"]) == ["PDPK1", "PDPK1", "AKT1"]


def test_a_few_known_accessions_among_many_tell_a_rodent(all_sequences):
    unknown = {f"A0A9Z9Z{k:03}": 1.0 for k in range(15)}
    values = table(**dict.fromkeys(ACCESSIONS, -2.0), **unknown)
    assert read_inputs(KINASES, values, {})[1].has_value.sum() == len(ACCESSIONS)


def test_entry_names_are_genes(all_sequences):
    data = read_inputs(star("AKT1_HUMAN", "MK01_HUMAN"), table(AKT1=-2, MAPK1=1), {})[1]
    assert data.log2.tolist() == [[-2, 1]]


def test_an_older_mouse_symbol_finds_its_gene_under_both_names_and_no_pseudogene(all_genes):
    network = star("TMEM173", "STING1", "H2AFX", "H2AX", "HSP90B1", "HSP90B2P", "MDM2", "BAX")
    data = read_inputs(network, table(Tmem173=1, H2afx=2, Hsp90b1=3, Mdm2=4, Bax=5), {})[1]
    np.testing.assert_array_equal(data.log2[0], [1, 1, 2, 2, 3, np.nan, 4, 5])


def test_rat_muscle_has_akt_under_insulin_and_ampk_under_aicar(all_sequences, shared):
    sites = shared / "data/studies/rat_l6_sites.csv.gz"
    result = cyplugin.explain("omnipath", sites, scale="log2")
    activity = result.tables["regulators"].set_index("name")
    assert activity["activity_Ins"].idxmax() == "AKT1"
    assert activity["activity_AICAR"].idxmax() == "PRKAA1"
    assert "The table has rat genes" in str(result.summary)


def test_rat_sites_in_capitals_never_pass_for_human(mirror, shared):
    with pytest.raises(cyplugin.InputError, match="another species"):
        cyplugin.explain("omnipath", shared / "data/studies/rat_l6_sites.csv.gz", scale="log2")


def test_a_kinase_drawn_with_its_targets_labels_each_with_its_own_human_number(all_sequences):
    result = cyplugin.explain(KINASES, sites_of("mouse"))
    labels = set(ranked_view(result, "AKT1").nodes["label"])
    assert labels == {"AKT1", "TSC2 T1465 (T1462)", "BAD S112 (S75)"}


@pytest.mark.parametrize("has_genes", [False, True])
def test_sites_that_just_miss_the_known_ones_tell_another_species(request, shared, has_genes):
    request.getfixturevalue("all_genes" if has_genes else "mirror")
    signor = pd.read_table(shared / "data/networks/signor_direct.tsv.gz").dropna(subset="residue")
    rat = pd.read_csv(shared / "data/studies/rat_l6_sites.csv.gz", index_col=0)["Ins_exp1"]
    rat.index = rat.index.map(lambda name: "_".join(name.split(";")[1:3]))
    with pytest.raises(cyplugin.InputError, match="another species") as raised:
        cyplugin.explain(signor, rat, scale="log2")
    assert raised.value.options == ["species"]
    for values, told in [
        (rat, {"species": "human", "scale": "log2"}),
        (shared / "data/studies/kidney_sites.csv.gz", {}),
        (shared / "data/perturbation/ksea_sample.csv", {}),
    ]:
        assert not cyplugin.preview(signor, values, **told).summary.values.placement.differ
