"""A run that needs the gene table says so, offers it, and gives no partial result without it."""

import io
from pathlib import Path

import pandas as pd
import pytest

import cyplugin
from cyplugin.cli import terminal
from cyplugin.resources.get import is_cached
from tests.inputs.gpml import box, pathway
from tests.samples import write

ENTREZ = {"TP53": 7157, "MDM2": 4193, "BAX": 581, "CDK1": 983, "MYC": 4609, "PDPK1": 5170}
BY_ENTREZ = {gene: ("Entrez Gene", str(number)) for gene, number in ENTREZ.items()}
MIXED = BY_ENTREZ | {"MYC": ("Ensembl", "ENSG00000136997")}


def drawn(xrefs, name="invented"):
    boxes = (box(gene, 50, 30 * k, xref=xref) for k, (gene, xref) in enumerate(xrefs.items()))
    return pathway(*boxes, name=name, file=f"{name}.gpml")


@pytest.fixture
def table(few_genes):
    """Invented values by Entrez ID. The gene table is in the mirror, and not in the cache."""
    cyplugin.get("genes", remove=True)
    numbers = [*ENTREZ.values(), 1026, 9338, 3364, 6098, 1576]
    rows = "".join(f"{number},{1.5 - k / 3:.2f}\n" for k, number in enumerate(numbers))
    return write("table.csv", "entrez,log2FC\n" + rows)


@pytest.mark.parametrize(
    "analyse",
    [
        lambda table: cyplugin.flux(drawn(MIXED), table),
        lambda table: cyplugin.pathways(table, drawn(MIXED)),
    ],
)
def test_python_names_the_call_and_then_every_box_has_its_value(table, analyse):
    with pytest.raises(cyplugin.InputError, match=r"1 of its genes.*cyplugin.get\('genes'\)"):
        analyse(table)
    assert not is_cached("genes")
    cyplugin.get("genes")
    assert analyse(table).nodes["value_log2FC"].notna().sum() == len(ENTREZ)


def test_a_pathway_whose_ids_are_all_the_tables_is_painted_without_the_gene_table(table):
    nodes = cyplugin.pathways(table, drawn(BY_ENTREZ)).nodes.set_index("name")
    assert nodes["value_log2FC"][["TP53", "MYC"]].tolist() == [1.5, 0.17]


@pytest.mark.parametrize(
    ("is_interactive", "answer", "is_fetched"),
    [(True, "y\n", True), (True, "\n", False), (True, "", False), (False, "y\n", False)],
)
def test_the_terminal_downloads_only_on_a_yes(
    table, cyflux, monkeypatch, is_interactive, answer, is_fetched
):
    monkeypatch.setattr(terminal, "is_interactive", lambda: is_interactive)
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    done = cyflux("flux", drawn(MIXED), "--data", table, "--out", "out")
    assert "`cyflux get genes`" in done.stderr
    assert ("Download genes now (licence: CC0" in done.stderr) == is_interactive
    assert (is_cached("genes"), Path("out").exists(), done.returncode == 0) == (is_fetched,) * 3


def test_a_real_pathway_with_ids_of_several_databases_asks_for_gene_names(shared, mirror):
    genes = pd.read_table(mirror / "hgnc_complete_set.txt.gz", dtype=str).dropna(subset="entrez_id")
    changes = pd.Series(range(len(genes)), genes["entrez_id"], name="log2FC") % 7 - 3.0
    with pytest.raises(cyplugin.InputError, match="Entrez IDs, but DNA damage response knows"):
        cyplugin.flux("WP707", changes)
