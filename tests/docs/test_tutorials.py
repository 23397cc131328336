"""Each tutorial is followed as it is written, with the providers' files as a mirror."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from cyplugin.outputs.folder.reading import read_views

TUTORIALS = Path(__file__).parents[2] / "docs" / "tutorials"


@pytest.fixture
def follow(shared, providers, tmp_path_factory, monkeypatch, cyflux):
    """Run a tutorial's commands, and check the files and the findings that it quotes."""
    mirror = shutil.copytree(providers, tmp_path_factory.mktemp("mirror"), dirs_exist_ok=True)
    shutil.copy(shared / "data/networks/signor_direct.tsv.gz", mirror)
    monkeypatch.setenv("CYFLUX_MIRROR", str(mirror))

    def run(name, table=None, saved_as="."):
        text = (TUTORIALS / name).read_text(encoding="utf-8")
        if table:
            shutil.copy(shared / "data" / table, saved_as)
        for file, cells in re.findall(r"`(\w+\.csv)`:\n\n```csv\n(.+?)```", text, re.DOTALL):
            Path(file).write_text(cells, encoding="utf-8")
        said = ""
        for command in re.findall(r"^cyflux (.+)", text, re.MULTILINE):
            done = cyflux(*shlex.split(command))
            assert done.returncode == 0, done.stderr
            said += done.stdout + done.stderr
        named = re.findall(r"`(\w+/\w+\.\w+)`", text)
        assert [path for path in named if not Path(path).exists()] == []
        quoted = "".join(re.findall(r"^```console\n(.+?)```", text, re.M | re.S))
        findings = [" ".join(line.split()) for line in re.split(r"\n(?=\S)", quoted)]
        assert [line for line in findings if line not in " ".join(said.split())] == []
        return said

    return run


def test_the_drug_experiment(follow, shared):
    text = (TUTORIALS / "rppa.md").read_text(encoding="utf-8")
    with_genes = {name: label for label, name in re.findall(r"^([\w ]+\|(\w+))$", text, re.M)}
    table = pd.read_table(shared / "data/perturbation/korkut_single_drugs.tsv", index_col=0)
    as_in_cellbox = table.index.str.replace(r".*\||_", "", regex=True)
    table.set_axis(as_in_cellbox).rename(with_genes).to_csv("drugs.csv")
    follow("rppa.md", "perturbation/mdacc_antibodies.tsv", "antibodies.txt")
    assert "links between changes in AKTi" in read_views(Path("drugs"))[0].caption[0]
    edges = pd.read_table("drugs/edges.tsv").query("verdict_AKTi == 'agrees'")
    reached = edges.loc[edges["source"].str.contains("AKT1"), "target"]
    assert {"GSK3B", "TSC2"} <= set(reached)


def test_rna_with_replicates(follow):
    follow("rnaseq.md", "expression/GSE100099_raw_counts.tsv.gz")
    activity = pd.read_table("nutlin/regulators.tsv", index_col="name")["activity_nutlin"]
    assert activity.idxmax() == "TP53"
    assert activity.idxmin().startswith("E2F")
    edges = pd.read_table("nutlin/edges.tsv").query("source == 'TP53' and target == 'CDKN1A'")
    assert edges["fdr_nutlin"].min() <= 0.05
    assert pd.read_table("knockdown/edges.tsv").empty
    without = pd.read_table("knockdown/regulators.tsv", index_col="name")["activity_irradiated"]
    assert without["TP53"] / activity["TP53"] == pytest.approx(0.25, abs=0.05)


def test_the_rodent_study(follow, shared):
    pd.read_csv(shared / "data/studies/rat_l6_sites.csv.gz", index_col=0).to_csv("muscle.csv")
    follow("rodent.md")
    kinases = pd.read_table("muscle/regulators.tsv", index_col="name")
    assert list(kinases[["activity_Ins", "activity_AICAR"]].idxmax()) == ["AKT1", "PRKAA1"]
    assert pd.read_table("muscle/samples.tsv")["flag"].isna().all()
    targets = pd.read_table("muscle/targets.tsv").query("regulator == 'PRKAA1'")
    assert "ACACA S79 (S80)" in list(targets["label"])  # AMPK's best known site, in both species
    added = pd.read_table("added/regulators.tsv", index_col="name")
    assert list(added.index[added["fdr_AICARIns"] <= 0.05]) == ["PRKAA1"]


def test_the_curated_pathway(follow):
    said = follow("pathway.md", "expression/GSE100099_raw_counts.tsv.gz")
    assert "labels of" not in said  # the enlarged part is fit to print
    assert "WP707" in list(pd.read_table("ranked/pathways.tsv")["id"][:15])
    values = pd.read_table("damage/nodes.tsv", index_col="name")["value_nutlin"]
    assert values["CDKN1A"] > 2
    assert values["c-Myc"] < -2
