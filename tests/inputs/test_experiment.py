import numpy as np
import pandas as pd
import pytest

import cyplugin
from cyplugin import InputError
from tests.samples import write

NETWORK = pd.DataFrame({"source": ["TP53", "MDM2", "NA"], "target": ["MDM2", "NA", "BAX"]})
CLEAN = "gene,early,late\nTP53,1.5,-0.25\nMDM2,-1.0,2.0\nNA,0.5,\nOTHER,3.0,1.0\n"
EXPECTED = {"early": [1.5, -1.0, 0.5, np.nan], "late": [-0.25, 2.0, np.nan, np.nan]}


def read(values, **options):
    if isinstance(values, str | bytes):
        values = write("values.csv", values)
    nodes = cyplugin.flux(NETWORK, values, **options).nodes.filter(like="value_")
    return {name.removeprefix("value_"): column.tolist() for name, column in nodes.items()}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n,,\n"),
        CLEAN.replace("gene", ""),
        CLEAN.replace("gene,", ""),
        CLEAN.replace("-", "\u2212"),
        CLEAN.replace("TP53", " Tp53 "),
        CLEAN.replace("0.5,", "0.5,#N/A"),
        "Table 2. Log ratios, by time\n\n" + CLEAN,
        "Experiment,7,\nRun by,the core facility,\n" + CLEAN + "n = 3 each,,\n",
        '"early" "late"\n"TP53" 1.5 -0.25\n"MDM2" -1 2\n"NA" 0.5 NA\n',
        '"","gene","early","late"\n"1","TP53",1.5,-0.25\n"2","MDM2",-1,2\n"3","NA",0.5,NA\n',
        "early,late,symbol\n1.5,-0.25,TP53\n-1,2,MDM2\n0.5,,NA\n",
        CLEAN.encode("utf-16"),
    ],
)
def test_a_table_as_people_save_it(content):
    np.testing.assert_equal(read(content), EXPECTED)


def test_a_western_windows_encoding():
    assert list(read("gene;10 \u00b5M\nTP53;-1,5\n".encode("cp1252"))) == ["10 \u00b5M"]


def test_headers_that_are_numbers_and_no_header_at_all():
    assert list(read("gene,2,24\nTP53,1,-1\nMDM2,-2,1\n")) == ["2", "24"]
    assert read("TP53,1\nMDM2,-2\n")["column 2"][:2] == [1, -2]


def test_python_objects():
    series = pd.Series({"TP53": 1.0, "MDM2": -2.0}, name="drug")
    frames = series.to_frame(), series.rename_axis("gene").reset_index().iloc[::-1]
    for values in (series, *frames):
        assert read(values)["drug"][:2] == [1.0, -2.0]
    assert read(series.to_dict())["value"][:2] == [1.0, -2.0]


def test_numeric_identifiers():
    network = pd.DataFrame({"source": [7157, 4193], "target": [4193, 581]})
    for index in ([7157, 581], [7157.0, 581.0]):
        nodes = cyplugin.flux(network, pd.Series([1.0, -1.0], index)).nodes
        np.testing.assert_equal(nodes["value_value"].tolist(), [1.0, np.nan, -1.0])


@pytest.mark.parametrize(
    ("header", "chosen"),
    [
        ("baseMean,log2FoldChange,lfcSE,stat,pvalue,padj", ["log2FoldChange"]),
        ("logFC,AveExpr,t,P.Value,adj.P.Val,B", ["logFC"]),
        ("gal1RGexp,gal1RGsig,B,F,Entrez ID,drug p-value", ["gal1RGexp", "B", "F"]),
    ],
)
def test_statistics_are_not_conditions(header, chosen):
    assert list(read(f"gene,{header}\nTP53,-1,-1,-1,-1,-1,-1\n")) == chosen


@pytest.mark.parametrize(
    ("name", "scale", "cell"),
    [
        ("x", "log2", 3),
        ("x", "ratio", 8),
        ("x", "signed", 8),
        ("x", "ln", np.log(8)),
        ("x", "log10", np.log10(8)),
        ("log2FC", None, 3),
        ("Fold change", None, 8),
        ("log10 ratio", None, np.log10(8)),
        ("log2FC", "ratio", 8),
    ],
)
def test_scales(name, scale, cell):
    assert read(f"gene,{name}\nTP53,{cell}\n", scale=scale)[name][0] == pytest.approx(3)


def test_a_control_turns_abundances_into_ratios():
    values = read("gene,vehicle,drug\nTP53,100,400\nMDM2,50,25\n", scale="ratio", control="Vehicle")
    assert list(values) == ["drug"]
    assert values["drug"][:2] == pytest.approx([2, -1])


def test_repeated_rows_are_averaged_on_the_log_scale():
    assert read("gene,ratio\nTP53,2\nTP53,8\nTP53,NA\n")["ratio"][0] == 2


def test_an_exact_match_wins_over_another_case():
    assert read("gene,x\nTp53,5\nTP53,-1\n")["x"][0] == -1


def test_ratios_of_zero_and_infinity_are_no_values():
    def run(**others):
        return cyplugin.flux(NETWORK, {"MDM2": 0.5, "NA": 4.0} | others, scale="ratio")

    extreme = run(TP53=0, BAX=np.inf)
    pd.testing.assert_frame_equal(extreme.edges, run().edges)
    assert "2 ratios of zero or infinity" in str(extreme.summary)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("gene,x\nTP53,1\nMDM2,2\n", {}, "`scale='ratio'` or `scale='log2'`"),
        ("gene,x,counts\nTP53,-1,20\nMDM2,2,30\n", {}, "No value in counts is negative"),
        ("gene,ratio\nTP53,-0.2\n", {}, "negative values"),
        ("gene,FC\nTP53,-2\nBAX,3\n", {}, "`scale='signed'`.*`scale='log2'`"),
        ("gene,FC\nTP53,-2\nBAX,0.5\n", {"scale": "signed"}, "between -1 and 1"),
        ("gene,x\nTP53,5000\n", {"scale": "log2"}, "Check `scale`"),
        ("gene;x\nTP53;1,234\nMDM2;-2,500\n", {}, "decimals or thousands"),
        ("gene,x\nTP53,-1\nMDM2,>5\nBAX,2\nNA,3\n", {}, "'>5'"),
        ("gene,x\n7157,-1\n", {}, "Entrez IDs such as 7157.*such as TP53.*`id_map`"),
        ("gene,pvalue\nTP53,0.1\n", {}, "Its numbers are in pvalue"),
        ("TP53\nMDM2\n", {}, "`measured`"),
        (CLEAN, {"columns": "mid"}, "The columns are: gene, early, late"),
        (CLEAN, {"show": "mid"}, "early, late"),
        (CLEAN, {"scale": "percent"}, "`scale` must be one of"),
        ("gene,x,y\nTP53,-1,\nOTHER,1,-1\n", {}, "y has no value for any node"),
        ("gene" + ",s" * 51 + "\nTP53" + ",-1" * 51, {}, "51 columns of values"),
    ],
)
def test_doubtful_or_bad_tables_name_the_cause(content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


@pytest.mark.parametrize(
    "content",
    [
        "TP53\nBAX\n",
        "My panel\ngene\n\ntp53 \r\nBAX",
        "TP53, BAX",
        "TP53 BAX\n",
        "TP53, FOO, BAR\nBAZ, QUX, BAX\n",
        "FOO, TP53\nBAR; BAZ BAX, QUX\nID1\n",
        "TP53\tregulator of MDM2\nBAX\tapoptosis regulator\n",
        "antibody\tgenes\np53\tTP53 TP63\nBax_N20\tBAX\n",
    ],
)
def test_lists_of_measured_nodes(content):
    result = cyplugin.reduce(NETWORK, measured=write("panel.txt", content))
    assert result.nodes["name"].tolist() == ["BAX", "TP53"]


def test_every_name_that_misses_is_shown():
    result = cyplugin.reduce(NETWORK, measured=write("l.txt", "gene\nTP53 FOO\nBAR, BAX\nBAZ"))
    assert "Not in the network: FOO, BAR, BAZ" in str(result.summary)


@pytest.mark.parametrize("mark", ",.' ")
def test_identifiers_with_a_thousands_separator_match(mark):
    edges = pd.DataFrame({"source": ["7157", "7", "581"], "target": ["581", "157", "7"]})
    nodes = cyplugin.flux(edges, {f"7{mark}157": 1.0, "581": -1.0}).nodes.set_index("name")
    assert nodes["value_value"].dropna().to_dict() == {"7157": 1, "581": -1}


def test_counts_are_compared_as_shares_of_their_library():
    genes = ["TP53", "MDM2", *(f"other{k}" for k in range(1998))]
    control = np.full(2000, 5000)
    deeper = 3 * control
    deeper[0] *= 2
    counts = pd.DataFrame({"control": control, "treated": deeper}, index=genes)
    network = pd.DataFrame({"source": ["TP53"], "target": ["MDM2"]})
    result = cyplugin.flux(network, counts, control="control")
    assert list(result.nodes["value_treated"]) == pytest.approx([1, 0], abs=0.01)
