"""Shuffles and the FDR control, in real Chromium."""

import networkx as nx
import numpy as np
import pandas as pd
from playwright.sync_api import expect

import cyplugin
from cyplugin.server import Server
from tests.server.test_panel import choose, drop, run, shows


def test_the_fdr_control_follows_the_condition(page, closed_url):
    graph = nx.compose(nx.cycle_graph(300), nx.complete_graph(8))
    nx.to_pandas_edgelist(graph).map("G{}".format).to_csv("network.csv", index=False)
    values = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)), columns=["hit", "flat"])
    values.iloc[:8, 0] += 4
    values.rename(index="G{}".format).rename_axis("gene").to_csv("values.csv")
    edges = cyplugin.flux("network.csv", "values.csv", permutations=200).edges
    hit, flat = (edges[["fdr_hit", "fdr_flat"]] <= 0.05).sum()
    assert hit > flat

    with Server(0, closed_url) as server:
        page.goto(server.address)
        drop(page, "network", "network.csv")
        drop(page, "values", "values.csv")
        page.get_by_text("Score all edges").click()
        page.fill("#permutations", "200")
        run(page)
        expect(page.locator("#about")).to_contain_text("200 shuffles")
        page.locator("#fdr").get_by_text("0.05").click()
        shows(page, hit)
        choose(page, "#condition", "flat")
        shows(page, flat)
