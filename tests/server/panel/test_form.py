"""The set-up form in real Chromium, also as Cytoscape's side pane shows it."""

from itertools import product

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import cyplugin
from cyplugin.base import limits
from tests.inputs.measured import experiment, ring
from tests.resources.test_genes import ENTREZ, MIXED, drawn
from tests.samples import PATHWAY, VALUES, write
from tests.server.panel.actions import eventually, finish, set_up


def open_chain(desktop, name, column):
    nodes = [{"name": "ABCD"[k], "degree": 2, column: k - 1.5} for k in range(4)]
    return desktop.open(nodes, [(k, k + 1, {"interaction": "activates"}) for k in range(3)], name)


def test_the_pane_follows_the_current_network_and_runs_on_its_columns(page, server, desktop):
    open_chain(desktop, "first", "heat")
    page.context.new_cdp_session(page).send(
        "Network.setUserAgentOverride", {"userAgent": "CyBrowser"}
    )
    page.goto(server.first_page)
    expect(page.locator("#node-columns label")).to_have_text(["heat", "degree"])
    open_chain(desktop, "second", "cold")
    expect(page.locator("#using")).to_contain_text("second")
    page.get_by_text("Where does my response lie").click()
    expect(page.get_by_label("Restart", exact=True)).to_be_attached()
    page.locator("#node-columns").get_by_text("cold").click()
    page.click("#run")
    (run,) = server.bench.runs
    eventually(lambda: (job := server.bench.job(run)) and job.state != "processing")
    assert pd.read_table(run.result / "nodes.tsv")["value_cold"].tolist() == [-1.5, -0.5, 0.5, 1.5]

    server.bench.follow_current_network(after := server.bench.runs.draft())
    assert after.setup.pulled == run.setup.pulled  # the source, though its result is in front


def test_run_anyway_shows_why_it_failed(page, server, monkeypatch):
    monkeypatch.setattr("cyplugin.server.runs.preflight._MOST_TO_REDUCE", 2)
    monkeypatch.setattr(limits, "MAX_LINKED_PAIRS", 3)
    set_up(server.bench, "reduce", PATHWAY, VALUES)
    page.goto(server.first_page)
    page.get_by_role("link", name=VALUES.name).click()
    page.get_by_role("button", name="Run anyway").click()
    expect(page.locator("#found")).to_contain_text("Matched")
    expect(page.locator("#asking")).to_contain_text("past the limit of 3")


def test_ids_that_need_gene_names_bring_out_the_download(page, server, few_genes):
    cyplugin.get("genes", remove=True)
    table = write("t.csv", "entrez,log2FC\n" + "".join(f"{k},-1.5\n" for k in ENTREZ.values()))
    run = set_up(server.bench, "flux", drawn(MIXED), table)
    page.goto(server.first_page)
    page.click(f"a[href$='{run.id}']")
    expect(page.locator("#asking")).to_contain_text("“Get gene names”")
    page.get_by_role("button", name="Get gene names").click()
    expect(page.locator("#found")).to_contain_text("6 nodes with a value")
    expect(page.locator("#asking")).to_be_hidden()


def test_sites_of_another_species_bring_out_the_sequences(page, server, few_genes):
    for name, (accession, gene, residues) in {
        "UP000005640_9606": ("P04637", "TP53", "MEEPQSDPSVEPPLSQETFSDLWKLL"),
        "UP000000589_10090": ("P02340", "Trp53", "MTAMEESQSDISLELPLSQETFSGLWKLL"),
        "UP000002494_10116": ("P10361", "Tp53", "MEDSQSDMSIELPLSQETFSCLWKLL"),
    }.items():
        (few_genes / f"{name}.fasta").write_text(f">sp|{accession}|P53 GN={gene}\n{residues}\n")
    network = write("n.csv", "source,target,sign,site\nCDK1,TP53,1,S15\nTP53,MDM2,1,\n")
    table = write("t.csv", "gene,site,log2FC\nTrp53,S18,-2\nMdm2,S163,1\n")
    run = set_up(server.bench, "explain", network, table)
    page.goto(server.first_page)
    page.click(f"a[href$='{run.id}']")
    expect(page.locator("#found")).to_contain_text("“Get protein sequences”")
    page.get_by_role("button", name="Get protein sequences").click()
    expect(page.locator("#found")).to_contain_text("1 of 2 sites were placed by sequence")


def test_two_tables_are_two_assays_with_a_scale_each(page, server):
    network = write("n.sif", "A activates B\nB activates C\nC activates A\n")
    rna = write("rna.csv", "gene,log2FC\nA,2\nB,-0.5\n")
    proteins = write("proteins.csv", "gene,drug\nB,8\nC,0.5\n")
    run = set_up(server.bench, "flux", network, rna, proteins)
    page.goto(server.first_page)
    page.click(f"a[href$='{run.id}']")
    expect(page.locator("#asking")).to_contain_text("proteins.csv")
    page.get_by_role("group", name="Scale: proteins.csv").get_by_text("ratio").click()
    expect(page.locator("#found")).to_contain_text("1 by RNA, 2 by protein")
    page.click("#run")
    eventually(lambda: (job := server.bench.job(run)) and job.state != "processing")
    assert pd.read_table(run.result / "nodes.tsv")["value_log2FC"].tolist() == [2, 3, -1]


def test_two_factors_and_technical_replicates_by_mouse(page, server):
    cells = list(product(["control", "treated"], ["wt", "ko"], "12", "ab"))
    table = experiment([f"s{k}x" for k in range(16)], rows=60)
    table.iloc[:20, 12:] += 2
    network = write("n.csv", ring(60).to_csv(index=False))
    run = set_up(server.bench, "flux", network, write("t.csv", table.to_csv()))
    page.goto(server.first_page)
    page.click(f"a[href$='{run.id}']")
    page.get_by_role("button", name="Cross with a second factor").click()
    page.get_by_role("button", name="Pool technical replicates").click()
    page.get_by_label("Name of level 2").fill("ko")
    page.get_by_label("Name of level 2").blur()
    for sample, its in zip(table, cells, strict=True):
        for column, level in zip(["Group", "Factor 2", "Animal"], its, strict=False):
            page.get_by_label(f"{column} of {sample}").select_option(label=level)
    page.get_by_role("group", name="Scale").get_by_text("log2").click()
    expect(page.locator("#found")).to_contain_text("16 samples pooled into 8")
    page.click("#run")
    eventually(lambda: (job := server.bench.job(run)) and job.state != "processing")
    found = pd.read_table(run.result / "nodes.tsv", index_col="name")["value_interaction"]
    expected = table.to_numpy() @ np.repeat([1, -1, -1, 1], 4) / 4
    assert np.allclose(found[table.index], expected)


def test_a_flagged_sample_is_left_out_at_one_click(page, server):
    table = experiment([f"{kind}_{k}" for kind in ("ctrl", "drug") for k in (1, 2, 3)])
    table.loc[table.index[40:], "drug_2"] = None
    network = write("n.csv", ring().to_csv(index=False))
    first = set_up(server.bench, "flux", network, write("t.csv", table.to_csv()), scale="log2")
    finish(server.bench, first)
    page.goto(server.first_page)
    page.click(f"a[href$='{first.id}']")
    expect(page.locator("#flags")).to_contain_text("drug_2 has 10% of the usual values")
    page.get_by_role("button", name="Run again without drug_2").click()
    expect(page.locator("#flags")).to_be_hidden()
    expect(page.locator("#viewer")).to_be_visible(timeout=60_000)
    (second,) = (run for run in server.bench.runs if run.id != first.id and run.setup.started)
    assert "drug_2" not in set(pd.read_table(second.result / "samples.tsv")["sample"])
