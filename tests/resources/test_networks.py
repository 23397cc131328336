"""Networks by name, alone and joined."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin import InputError, read_network
from cyplugin.resources import networks
from tests.resources.provider import FILES, UUID, table
from tests.samples import arrows, write

SIGNALLING = ["ATM -> CHEK2", "CHEK2 -> TP53", "MDM2 -| TP53", "CCND1 -| RB1", "CDK4 -| RB1"]
FACTORS = ["TP53 -> BAX", "TP53 -> MDM2", "TP53 -| CCND1"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("omnipath", SIGNALLING),
        ("OmniPath", SIGNALLING),
        ("omnipath-sites", ["ATM > CHEK2", "CHEK2 > TP53", "IL2 > TP53"]),
        ("collectri", FACTORS),
        ("signor", ["ATM -> CHEK2", "MDM2 -| TP53", "CHEK2 -> TP53"]),
        ("string", ["ATM - CHEK2", "CHEK2 - TP53"]),
        ("string:0.9", ["ATM - CHEK2"]),
        ("string:150", ["ATM - CHEK2", "ATM - TP53", "CHEK2 - TP53", "TP53 - 9606.ENSP4"]),
        ("wp1", ["ATM -> CHEK2", "CHEK2 -> TP53"]),
        (UUID.upper(), ["ATM -> TP53"]),
        ("omnipath+collectri", SIGNALLING + FACTORS),
        ("collectri + string:900+collectri", [*FACTORS, "ATM - CHEK2"]),
    ],
)
def test_names(provider, name, expected):
    assert arrows(read_network(name)) == expected
    asked = len(provider.asked)
    assert arrows(read_network(Path(name))) == expected
    assert len(provider.asked) == asked


def test_a_second_reading_takes_the_parsed_form_which_holds_no_pickle(provider, cache, monkeypatch):
    first = read_network("signor")
    monkeypatch.delattr(networks, "read_as_drawn")
    pd.testing.assert_frame_equal(read_network("signor").edges, first.edges)
    (path,) = cache.rglob("*.npz")
    with np.load(path, allow_pickle=False) as arrays:
        assert all(array.dtype != object for array in arrays.values())


def test_a_release_with_other_columns_is_read_the_same(provider):
    rows = "Weight;Target;Source\n1;BAX;TP53\n0.5;MDM2;TP53\n-1;CCND1;TP53\n"
    provider.replies["CollecTRI_regulons.csv"] = rows.encode()
    network = read_network("collectri")
    assert arrows(network) == FACTORS
    assert network.interactions.transcriptional.all()


def test_a_named_network_opens_in_cytoscape(provider, standin, cyflux):
    write("t.csv", "gene,log2FC\nATM,1\nTP53,-2\n")
    run = cyflux("flux", "WP1", "--data", "t.csv", "--push", "--url", standin.url, "--json")
    assert json.loads(run.stdout)["pushed"], run.stderr


def test_a_file_of_that_name_wins_but_a_folder_does_not(provider):
    write("omnipath", "kinase\tsubstrate\nA\tB\n")
    Path("collectri").mkdir()
    assert arrows(read_network("omnipath")) == ["A > B"]
    assert provider.asked == []
    assert arrows(read_network("omnipath+collectri")) == ["A > B", *FACTORS]


def test_files_are_joined_even_with_a_plus_in_their_names():
    write("CD4+ cells.sif", "A\tactivates\tB\n")
    write("more.sif", "B\tinhibits\tC\n")
    assert arrows(read_network("CD4+ cells.sif+more.sif")) == ["A -> B", "B -| C"]


def test_named_networks_meet_by_gene_while_the_gene_table_is_at_hand(few_genes):
    factors = "source,target,weight\nTP53,CDK1,-1\nTP53,BAX,1\nMYC,CDKN1A,-1\n"
    sites = FILES["omnipath_enzsub.tsv"].replace(b"CHEK2", b"CDC2").replace(b"IL2", b"PDK1")
    write(few_genes / "CollecTRI_regulons.csv", factors)
    write(few_genes / "omnipath_enzsub.tsv", sites)
    name, values = "collectri+omnipath-sites", {"TP53": 1.0, "BAX": -1.0}
    for _ in ("parsed", "kept"):
        assert arrows(read_network(name))[3:] == ["ATM > CDK1", "CDK1 > TP53", "PDK1 > TP53"]
    folder = cyplugin.flux(name, values).save("first")
    assert cyplugin.rerun(folder).summary.repetition.identical
    cyplugin.get("genes", remove=True)
    assert "CDC2 > TP53" in arrows(read_network(name))


def test_a_joined_file_of_unknown_direction_is_asked_about(provider):
    write("mine.csv", "BAX,BCL2\nBCL2,BAD\n")
    with pytest.raises(InputError, match=r"direction of 2 edges .*\(mine\)"):
        cyplugin.reduce("collectri+mine.csv", measured=["TP53", "BAD"])
    network = read_network("collectri+mine.csv", interactions={"mine": "undirected"})
    assert arrows(network) == [*FACTORS, "BAX - BCL2", "BCL2 - BAD"]


def test_the_columns_that_the_user_names_are_her_files(provider):
    write("mine.csv", "hit,lure,slope\nBCL2,BAX,-0.3\nBAD,BCL2,2\n")
    columns = {"source_column": "lure", "target_column": "hit", "sign_column": "slope"}
    network = read_network("collectri+mine.csv", direction="directed", **columns)
    assert arrows(network) == [*FACTORS, "BAX -| BCL2", "BCL2 -> BAD"]


def test_a_pathway_comes_from_the_archive_if_that_is_at_hand_or_all_a_mirror_has(provider):
    assert read_network("WP11").name == "Cycle"
    provider.asked.clear()
    assert (read_network("WP1").name, provider.asked) == ("Damage, as archived", [])
    cyplugin.get("WP1", update=True)
    assert read_network("WP1").name == "Damage"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("omnipth", "no file called omnipth. Did you mean omnipath?"),
        ("omnipath+lost.tsv", "no file called lost.tsv.$"),
        ("DNA damage response", "no file called DNA damage response. The names are .* WP707"),
        ("lost+omnipath", "no file called lost. The names are"),
        ("a+b.tsv", r"no file called a\+b.tsv.$"),
        ("omnipath+", "a network on each side"),
        ("hsa04115", "KEGG's licence"),
        ("genes", "no single network"),
        ("string:high", "cut-off"),
        ("string:70", "cut-off"),
    ],
)
def test_mistakes_are_refused_before_any_download(provider, name, message):
    with pytest.raises(InputError, match=message):
        read_network(name)
    assert provider.asked == []


def test_every_analysis_takes_names(provider, cyflux):
    write("t.csv", "gene,a,b\nATM,1,-1\nTP53,2,0\nBAX,3,1\nMDM2,-1,2\n")
    for command in ("reduce", "flux", "compare", "explain"):
        run = cyflux(command, "omnipath+collectri", "--data", "t.csv")
        assert "OmniPath + CollecTRI" in run.stdout, run.stderr
    widened = cyplugin.augment("WP1", others=["collectri", "string:900"]).network
    assert arrows(widened) == ["ATM -> CHEK2", "CHEK2 -> TP53", *FACTORS, "ATM - CHEK2"]


def test_wikipathways_serves_as_gene_sets(provider):
    write("mine.sif", "ATM\tactivates\tCHEK2\nCCND1\tinhibits\tRB1\nTP53\tinhibits\tCDK4\n")
    result = cyplugin.augment("mine.sif", pathways=["wikipathways"])
    added = result.edges[result.edges["origin"] == "pathways"]
    assert added["gene_set"].value_counts().to_dict() == {
        "Damage, as archived (WP1)": 3,
        "Cycle (WP11)": 3,
    }
    assert "doi:10.1093/nar/gkad960" in result.methods
    assert cyplugin.rerun(result.save("first")).summary.repetition.identical


@pytest.mark.parametrize("given", [str, read_network], ids=["by name", "read before"])
def test_explain_takes_sites_and_their_effects_with_the_name(provider, given):
    values = {"CHEK2_pT68": 2.0, "TP53_pS20": 1.5, "BAX": 1.0, "RB1": -0.1}
    result = cyplugin.explain(given("omnipath"), values)
    assert "Left out as doubtful: 1 edge" in str(result.summary)
    edges = result.edges
    links = set(zip(edges["source_feature"], edges["target_feature"], edges["sign"], strict=True))
    assert {("CHEK2_pT68", "TP53_pS20", 1), ("TP53_pS20", "BAX", 1)} <= links


SITES, RNA = {"CHEK2_pT68": 2.0, "TP53_pS20": 1.5}, {"TP53": 2.0, "BAX": 1.0, "ATM": -1.0}


@pytest.mark.parametrize(
    ("file", "values", "measures", "is_needed"),
    [
        ("CollecTRI_regulons.csv", SITES, None, False),
        ("CollecTRI_regulons.csv", SITES | {"ATM": 1.0}, None, False),
        ("CollecTRI_regulons.csv", RNA, "rna", True),
        ("omnipath_enzsub.tsv", SITES, None, True),
        ("omnipath_enzsub.tsv", RNA, "rna", False),
        ("signor_all_data.tsv", SITES, None, False),
    ],
)
def test_a_run_needs_only_what_its_table_uses(provider, file, values, measures, is_needed):
    provider.replies[file] = lambda request: request.answer(403)
    options = {"scale": "log2", "inhibited": "TP53"} | ({"measures": measures} if measures else {})
    if is_needed:
        with pytest.raises(cyplugin.DownloadError, match="error 403"):
            cyplugin.explain("omnipath", values, **options)
        return
    result = cyplugin.explain("omnipath", values, **options)
    assert len(result.edges)
    assert "which could not be fetched" in result.methods
    provider.replies[file] = FILES[file]
    assert cyplugin.rerun(result.save("first")).summary.repetition.identical


def test_complexes_neither_repeat_an_edge_nor_make_a_hub_of_ubiquitin(provider):
    provider.replies["omnipath_interactions.tsv"] = table(
        "source target source_genesymbol target_genesymbol is_directed is_stimulation "
        "is_inhibition references",
        "P1 P9 CDK4 RB1 True False True A:1",
        "COMPLEX:P1_P2 P9 CCND1_CDK4 RB1 True False True A:2",
        "COMPLEX:P1_P3 P9 CCND2_CDK4 RB1 True False True A:1;B:3",
        "COMPLEX:P4_P5 P8 UBB_UBE2G2 MDM2 True True False A:4",
        "COMPLEX:P6_P7 P8 BIRC6_UBA52 MDM2 True True False A:4",
    )
    network = read_network("omnipath")
    assert arrows(network) == ["CDK4 -| RB1", "CCND1 -| RB1", "CCND2 -| RB1"]
    assert network.evidence.columns()["papers"].tolist() == [3, 1, 2]


def test_todays_omnipath_opens_without_hubs_of_ubiquitin(shared):
    pairs = pd.read_csv(shared / "data" / "networks" / "omnipath_2026_signed.csv.gz")
    reply = {f"{end}_genesymbol": pairs[end] for end in ("source", "target")}
    for end in ("source", "target"):
        reply[end] = pairs[end].mask(pairs[end].str.contains("_"), "COMPLEX:" + pairs[end])
    flags = {"is_stimulation": pairs["interaction"] > 0, "is_inhibition": pairs["interaction"] < 0}
    network = read_network(pd.DataFrame(reply | flags).assign(is_directed=True))
    assert network.degrees[network.names.isin(["UBB", "UBC", "UBE2G2"])].max() < 50
    assert len(set(arrows(network))) == len(network.edges)


def meanings(network):
    read, effects = network.interactions, network.effects
    columns = read.transcriptional, effects.mechanism, effects.on_amount, effects.sites
    return list(zip(arrows(network), *columns, strict=True))


def test_real_networks_mean_the_same_by_name_as_their_files_and_joined_as_alone(mirror):
    assert meanings(read_network("omnipath")) == meanings(
        read_network(mirror / "omnipath_interactions.tsv.gz")
    )
    names = ["omnipath", "omnipath-sites", "collectri", "signor"]
    alone = [edge for name in names for edge in meanings(read_network(name))]
    assert meanings(read_network("+".join(names))) == alone
