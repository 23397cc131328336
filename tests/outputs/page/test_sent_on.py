"""A page that is sent on names no file, option or raw column. All values are invented."""

import re

import numpy as np
import pandas as pd
import pytest

import cyplugin
from tests.inputs.gpml import gene_list
from tests.outputs.page.actions import data_in, report_of, visit
from tests.samples import dense_case, write

GENES = [f"G{k}" for k in range(40)]
THE_MAKERS = re.compile(
    r"\w\.(csv|tsv|sif|gmt|gpml|json|txt)\b|(?<!\w)--[a-z]|`|“(?!flux)|log2FoldChange|padj|baseMean"
    r"|\b(value|fdr|flux|p|changed|beyond|activity|verdict)_\w| -> | -\| "
)
EVERYTHING = """async () => {
    const app = await started;
    const texts = [];
    const read = () => {
        const shown = [...document.querySelectorAll("header, aside, main")];
        const tips = [...document.querySelectorAll("[title]")].map((its) => its.title);
        texts.push(...shown.map((its) => its.textContent), ...tips);
    };
    app.open("tables");
    for (const name of document.querySelectorAll("#table-names button")) name.click(), read();
    for (const { place } of app.report.views) {
        app.show({ view: place });
        app.select({ kind: "node", row: app.shown.nodes.findIndex(Boolean) }), read();
        if (app.shown.edges.length) app.select({ kind: "edge", row: app.shown.edges[0] }), read();
    }
    if (app.report.ranking) app.chooseRanked(0), read();
    return texts.join("\\n");
}"""


def network():
    edges, _ = dense_case()
    return write("links.sif", edges.iloc[:, [0, 2, 1]].to_csv(sep=" ", header=False, index=False))


def table(name, columns, rows=GENES):
    numbers = np.random.default_rng(len(name)).normal(size=(len(rows), len(columns)))
    values = pd.DataFrame(numbers, rows, columns).rename_axis("gene")
    return write(name, values.to_csv())


def deseq2(name, rows=GENES):
    values = pd.read_csv(table(name, ["baseMean", "log2FoldChange"], rows))
    padj = 10 ** -(2 * values["log2FoldChange"].abs())
    return write(name, values.assign(padj=padj).to_csv(index=False))


def replicates(name):
    return table(name, [f"{group}_{k}" for group in ("control", "drug") for k in (1, 2, 3)])


def study():
    sites = deseq2("my_sites.csv", [f"{gene}_S{k}" for gene in GENES for k in (5, 9)])
    return [sites, deseq2("my_proteins.csv"), deseq2("my_rna.csv")]


def gene_sets():
    return write(
        "sets.gmt", "".join(f"set {k}\t\t" + "\t".join(GENES[k::2]) + "\n" for k in (0, 1))
    )


ANALYSES = {
    "explain": lambda: cyplugin.explain(network(), deseq2("mine.csv"), sources="G1", targets="G2"),
    "explain a study": lambda: cyplugin.explain(network(), study()),
    "like assays": lambda: cyplugin.reduce(
        network(), [replicates("first.csv"), replicates("second.csv")], scale="log2"
    ),
    "flux": lambda: cyplugin.flux(network(), deseq2("mine.csv"), gene_sets=gene_sets()),
    "reduce": lambda: cyplugin.reduce(network(), table("mine.csv", ["1h", "2h", "4h"])),
    "no values": lambda: cyplugin.reduce(network(), measured=write("mine.txt", "\n".join(GENES))),
    "compare": lambda: cyplugin.compare(network(), table("mine.csv", ["a", "b", "c"]), clusters=2),
    "pathways": lambda: cyplugin.pathways(deseq2("mine.csv"), [gene_list("Some", GENES[:9])]),
    "validate": lambda: cyplugin.validate(
        network(), table("mine.csv", [*map("S{}".format, range(60))])
    ),
    "augment": lambda: cyplugin.augment(
        network(), others=[write("more.sif", "G1 activates X")], pathways=gene_sets()
    ),
}


@pytest.mark.parametrize("analysis", ANALYSES)
def test_a_page_names_nothing_that_only_its_maker_has(page, analysis):
    html = report_of(ANALYSES[analysis]())
    visit(page, html, "findings")
    assert data_in(html)["findings"]["sentences"]
    text = page.evaluate(EVERYTHING)
    assert not {text[max(0, m.start() - 30) : m.end() + 30] for m in THE_MAKERS.finditer(text)}
