"""Matching, antibodies, workbooks and cohorts. All values here are invented."""

import datetime
import io
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import cyplugin
from cyplugin import InputError
from cyplugin.base import limits
from tests.inputs.measured import measure
from tests.samples import write

NETWORK = pd.DataFrame(
    {
        "source": ["AKT1", "AKT2", "PDPK1", "MTOR", "PDK1"],
        "target": ["MTOR", "MTOR", "AKT1", "TP53", "TP53"],
    }
)
RPPA = """antibody\tlog2FC
AKT1 AKT2|Akt\t0.25
AKT1 AKT2|Akt_pS473\t-2
AKT2|Akt2\t0.5
MTOR|mTOR_pS2448\t1
MTOR |mTOR_pS2481\t-1.5
PDPK1|PDK1\t0.75
GONE|TP53\t3
"""


def values_of(table, network=NETWORK, **options):
    table = write("t.tsv", table) if isinstance(table, str) else table
    nodes = cyplugin.flux(network, table, **options).nodes.set_index("name")
    return nodes.filter(like="value_").iloc[:, 0].dropna().to_dict()


@pytest.mark.parametrize(
    ("collapse", "expected"),
    [
        ("auto", {"AKT1": -2, "AKT2": -2, "MTOR": -1.5}),
        ("total", {"AKT1": 0.25, "AKT2": 0.5, "MTOR": -1.5}),
        ("site", {"AKT1": -2, "AKT2": -2, "MTOR": -1.5}),
        ("strongest", {"AKT1": -2, "AKT2": -2, "MTOR": -1.5}),
        ("mean", {"AKT1": -0.875, "AKT2": -1.25 / 3, "MTOR": -0.25}),
    ],
)
def test_antibodies_are_chosen_not_blended(collapse, expected):
    assert values_of(RPPA, collapse=collapse) == pytest.approx(expected | {"PDPK1": 0.75})


def test_the_choice_is_named_on_the_node_and_every_row_is_accounted_for():
    table = write("t.tsv", RPPA + "\t1\nTP53|p53\tNA\n2-Sep\t1\n")
    result = cyplugin.reduce(NETWORK, table, collapse="total")
    assert result.nodes["measured_by"].tolist() == ["Akt", "Akt2", "mTOR_pS2481", "PDK1"]
    assert result.views[0].nodes["label"].tolist() == ["AKT1", "AKT2", "MTOR pS2481", "PDPK1"]
    chosen = "another row was chosen"
    assert result.matches[["row", "node", "outcome"]].to_numpy().tolist() == [
        [2, "AKT1", "used"], [2, "AKT2", chosen], [3, "AKT1", chosen], [3, "AKT2", chosen],
        [4, "AKT2", "used"], [5, "MTOR", chosen], [6, "MTOR", "used"], [7, "PDPK1", "used"],
        [8, "", "no node"], [9, "", "no identifier"], [10, "TP53", "no value"],
        [11, "", "turned into a date"],
    ]  # fmt: skip
    assert "turned genes into dates: 2-Sep" in str(result.summary)


@pytest.mark.parametrize(
    "table",
    [
        "id\tx\nTP53_S15\t1\nTP53_S392\t-3\n",
        "id\tx\nTP53 (pS15)\t1\nTP53 (pS392)\t-2\nTP53 (pS392)\t-4\n",
        "id\tx\nTP53pS15\t1\nTP53pS392\t-3\n",
        "gene\tSites\tx\nTP53\tS15|S20\t1\nTP53\tS392\t-3\n",
        "gene\twhere\tx\nTP53\tSer15\t1\nTP53\tSer392\t-3\n",
        "gene\tfeature\tx\nTP53\tP04637_S15\t1\nTP53\tP04637_S392\t-3\n",
        "gene\tsite\tx\nTP53\t15\t1\nTP53\t392\t-3\n",
        "gene\tsite\tx\nTP53\tS15\t1\nTP53\tS392\t-3\n",
        "Gene names\tAmino acid\tPosition\tx\nTP53\tS\t15\t1\nTP53\tS\t392\t-3\n",
    ],
)
def test_phosphosites(table):
    assert values_of(table) == {"TP53": -3}


@pytest.mark.parametrize(
    ("node", "row"),
    [
        ("ENSG00000141510", "ENSG00000141510.18"),
        ("ENSG00000141510.3", "ensg00000141510"),
        ("7157", "7157.0"),
        ("TP53", "TP63;TP53"),
        ("TP53", "TP53 /// TP63"),
        ("TP53", "TP53|7157"),
        ("uniprot:P04637", "sp|P04637|P53_HUMAN"),
    ],
)
def test_spellings(node, row):
    network = pd.DataFrame({"source": [node], "target": ["other"]})
    assert values_of(f"id\tx\n{row}\t-1\n", network) == {node: -1}


def test_many_rows_called_na_are_no_gene():
    network = pd.DataFrame({"source": ["NA"], "target": ["TP53"]})
    assert values_of("id\tx\nNA\t1\nNA\t2\nTP53\t-1\n", network) == {"TP53": -1}


def test_a_description_that_mentions_a_gene_is_not_that_gene():
    assert values_of("id\tx\nMTOR\t-1\nTP53 binding protein\t5\n") == {"MTOR": -1}


GENES = """symbol\tentrez\talias
MTOR\t2475\tFRAP1|RAFT
TP53\t7157\tP53|X
AKT1\t207\tPKB|X
PDPK1\t5170\tPDK1
PDK1\t5163\t
"""


def test_an_id_map_translates_either_side():
    genes = write("genes.tsv", GENES)
    assert values_of("id\tx\n7157\t-1\n5170\t2\n", id_map=genes) == {"TP53": -1, "PDPK1": 2}
    aliases = "id\tx\nFRAP1\t-1\nX\t9\nPDK1\t2\nAKT2\t3\n"  # X is ambiguous, and PDK1 is itself
    assert values_of(aliases, id_map=genes) == {"MTOR": -1, "PDK1": 2, "AKT2": 3}
    old = pd.DataFrame({"source": ["FRAP1"], "target": ["TP53"]})
    assert values_of("id\tx\n2475\t-1\n", old, id_map=genes) == {"FRAP1": -1}
    assert cyplugin.reduce(NETWORK, measured=[207, 7157], id_map=genes).nodes["name"].tolist() == [
        "AKT1",
        "TP53",
    ]


def restyled_map(style):
    ids = {"AKT1": 207, "MTOR": 2475, "TP53": 7157}
    rows = "".join(f"{gene}\t{style.format(k)}\tP{k}\n" for gene, k in ids.items())
    return write("genes.tsv", "symbol\tentrez\tprobe\n" + rows)


def test_a_thousands_separator_in_an_id_map_makes_no_list():
    found = values_of("id\tx\n207\t-1\n7157\t2\n157\t9\n475\t9\n", id_map=restyled_map("{:,}"))
    assert found == {"AKT1": -1, "TP53": 2}


@pytest.mark.parametrize("style", ["{:.3E}", "{:.2E}"])
def test_exponents_in_an_id_map_are_refused_where_numbers_are_looked_up(style):
    genes = restyled_map(style)
    with pytest.raises(InputError, match=r"entrez of genes\.tsv has numbers with an exponent"):
        values_of("id\tx\n207\t-1\n7157\t2\n", id_map=genes)
    assert values_of("id\tx\nP7157\t-1\n", id_map=genes) == {"TP53": -1}


@pytest.mark.parametrize("other", ["2475", "595"])
def test_an_id_map_can_list_short_numbers(other):
    network = pd.DataFrame({"source": ["207", "208"], "target": other})
    antibodies = pd.DataFrame({"antibody": ["Akt", "other"], "entrez": ["207,208", other]})
    found = values_of("id\tx\nAkt\t-1\nother\t2\n", network, id_map=antibodies)
    assert found == {"207": -1, "208": -1, other: 2}


def test_an_antibody_map_overrules_a_name_that_is_another_gene():
    antibodies = pd.DataFrame(
        {"antibody": ["Akt", "PDK1", "m-TOR"], "genes": ["AKT1 AKT2", "PDPK1", "MTOR"]}
    )
    found = values_of("id\tx\nAkt\t-1\nPDK1\t2\nm.TOR\t3\nAkt_pS473\t0.5\n", id_map=antibodies)
    assert found == {"AKT1": -1, "AKT2": -1, "PDPK1": 2, "MTOR": 3}


def test_genes_in_columns():
    table = write("t.csv", "sample,AKT1,MTOR,TP53,OTHER\ndrug,1,-2,0.5,1\nvehicle,-1,1,0,1\n")
    nodes = cyplugin.flux(NETWORK, table).nodes.set_index("name")
    assert nodes.loc["MTOR", ["value_drug", "value_vehicle"]].tolist() == [-2, 1]


def test_perseus():
    table = (
        "LFQ intensity a\tN: -Log Student's T-test p-value a_b\t"
        "N: Student's T-test Difference a_b\t"
        "N: Student's T-test Test statistic a_b\tC: Reverse\tT: Gene names\n"
        "#!{Type}E\tN\tN\tN\tC\tT\n#!{C:Group}a\t\t\t\t\t\n"
        "25.1\t2.2\t1.5\t4\t\tAKT1;AKT2\n22.9\t0.3\t0.25\t1\t\tMTOR\n20\t1\t9\t1\t+\tTP53\n"
    )
    assert values_of(table) == {"AKT1": 1.5, "AKT2": 1.5, "MTOR": 0.25}


def test_maxquant():
    silac = (
        "Protein IDs\tGene names\tPeptides\tRatio H/L\tRatio H/L normalized\t"
        "Ratio H/L variability [%]\tRatio H/L count\tIntensity\nP04637\tTP53\t9\t3\t4\t20\t7\t1e9\n"
    )
    assert values_of(silac) == {"TP53": 2}
    lfq = "Gene names\tPeptides\tScore\tLFQ intensity a\tLFQ intensity b\nTP53\t9\t80\t1e6\t8e6\n"
    assert values_of(lfq, control="LFQ intensity a") == pytest.approx({"TP53": 3})
    with pytest.raises(InputError, match="`control`"):
        values_of(lfq)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    return Path("book.xlsx")


def test_a_workbook_takes_its_one_fitting_sheet_or_asks():
    rows = [
        ["Table S1"],
        [],
        ["gene", "logFC"],
        ["TP53", 1.5],
        [datetime.date(2024, 9, 2), 1],
        ["MTOR", "-0,5"],
    ]
    others = {"notes": [["Made on Tuesday"]], "primers": [["name", "size"], ["fwd", 190]]}
    result = cyplugin.flux(NETWORK, workbook(**others, results=rows))
    assert result.matches["outcome"].tolist() == ["used", "turned into a date", "used"]
    assert result.matches["row"].tolist() == [4, 5, 6]

    book = workbook(early=rows, late=[["gene", "logFC"], ["TP53", 4]], **others)
    with pytest.raises(InputError, match=r"early, late\. Choose one with `sheet`"):
        values_of(book)
    assert values_of(book, sheet="LATE") == {"TP53": 4}
    with pytest.raises(InputError, match="Its sheets are"):
        values_of(book, sheet="middle")


def test_a_workbook_that_unpacks_too_large_is_refused(monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save("far.xlsx")
    with pytest.raises(InputError, match="spans more than"):
        cyplugin.flux(NETWORK, "far.xlsx")
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2_000_000)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1_000_000)
    with pytest.raises(InputError, match="limit of 1 MB"):
        cyplugin.flux(NETWORK, write("big.xlsx", packed.getvalue()))


def cohort():
    table = pd.DataFrame(
        np.random.default_rng(0).normal(size=(3, 60)), ["AKT1;PDPK1", "MTOR", "TP53"]
    )
    table.iloc[1, :7] = np.nan
    return table


@pytest.mark.parametrize("turned", [False, True])
def test_a_cohort_gives_correlations(turned):
    table = cohort()
    result = cyplugin.reduce(NETWORK, table.T if turned else table)
    expected = table.T.corr()
    np.testing.assert_allclose(
        result.edges["correlation"], [expected.iloc[0, 1], expected.iloc[1, 2], np.nan]
    )
    assert result.edges["route"].tolist()[2] == "PDPK1 -> AKT1"
    assert result.views[0].colouring.edge_column == "correlation"
    assert not any("flux" in name for name in result.edges)


def test_a_named_column_of_a_cohort_is_a_condition():
    assert "flux_7" in cyplugin.reduce(NETWORK, cohort(), columns="7", scale="log2").edges


@pytest.mark.parametrize("labels", [["TP53 (7157)", "MTOR (2475)"], ["TP53..7157.", "MTOR..2475."]])
def test_depmaps_labels_name_their_genes_in_rows_and_in_columns(labels):
    table = pd.DataFrame({"gene": labels, "drug": [2.0, -1.0]})
    for values in table, table.set_index("gene").T.rename_axis("sample").reset_index():
        assert changes_of(values) == {"TP53": 2, "MTOR": -1}


def changes_of(table):
    found = measure(table, genes=["TP53", "MTOR", "AKT1"])
    return {gene: x for (gene,), x in zip(found.features.genes, found.change[0], strict=True)}


def test_unknown_identifiers_are_named_though_a_header_is_like_a_node():
    network = pd.DataFrame({"source": ["Label", "A"], "target": ["A", "B"]})
    table = pd.DataFrame({"id": ["NP_000001", "NP_000002"], "Label": "x", "log2FC": [1.0, -1.0]})
    problem = cyplugin.preview(network, table, direction="directed").problem
    assert "It has RefSeq IDs such as NP_000001" in str(problem)
