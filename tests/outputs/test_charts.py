"""The saved charts show the numbers of the tables. All values are invented."""

import re
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import cyplugin
from cyplugin.figures.rendering import POINTS_PER_MM, SETTINGS
from cyplugin.outputs.charts import charts_of
from cyplugin.result import all_tables
from tests.inputs.gpml import gene_list
from tests.samples import PATHWAY, VALUES, write

GENES = [f"T{k}" for k in range(360)]


def explained(values, **options):
    """Thirty factors have 12 targets each, and ECHO shares ten of F0's."""
    links = [(f"F{k // 12}", gene, 1) for k, gene in enumerate(GENES)]
    links += [("ECHO", gene, 1) for gene in [*GENES[:10], GENES[40]]]
    edges = pd.DataFrame(links, columns=["source", "target", "sign"]).assign(type="transcriptional")
    return cyplugin.explain(edges, values.rename_axis("gene"), measures="rna", **options)


@pytest.fixture
def course():
    noise = np.random.default_rng(0).normal(0, 0.2, (360, 3))
    values = pd.DataFrame(noise, GENES, ["2h", "12h", "30min"])
    values.iloc[:12] += [2, 3, 1]
    values.iloc[60:72] -= [0, 0, 2]
    return explained(values, scale="log2", show="12h")


def with_p_values(effect):
    change = np.random.default_rng(0).normal(0, 0.2, 360) + effect * (np.arange(360) < 12)
    fdr = np.where(np.abs(change) > 1, 1e-6, 0.9)
    return explained(pd.DataFrame({"log2FoldChange": change, "padj": fdr}, GENES))


def drawn(result, name, condition=None, millimetres=180):
    values = result.summary.to_dict()["values"]
    with mpl.rc_context(SETTINGS):
        chart = charts_of(all_tables(result), result.views, values, condition)[name]
        figure = chart(millimetres * POINTS_PER_MM)
        figure.draw_without_rendering()
    return figure


def words(figure):
    return " ".join(" ".join(its.get_text() for its in figure.findobj(Text)).split())


def test_the_bars_and_the_heat_map_are_the_activities_with_an_echo_under_its_leader(course):
    figure, table = drawn(course, "regulators"), course.tables["regulators"].set_index("name")
    labels = [its for its in figure.texts if its.get_text() in table.index]
    names = [its.get_text() for its in labels]
    assert names[:2] == ["F0", "ECHO"]
    assert labels[1].get_position()[0] > labels[0].get_position()[0]
    assert "F5" in names  # which leads only at 30 minutes
    bars, _, heat = figure.axes
    widths = [bar.get_width() for bar in bars.containers[0]]
    assert widths == pytest.approx(list(table["activity_12h"][names]))
    times = [its.get_text() for its in heat.get_xticklabels()]
    assert times == ["30min", "2h", "12h"]
    expected = table.loc[names, [f"activity_{time}" for time in times]].to_numpy()
    assert np.asarray(heat.collections[0].get_array()) == pytest.approx(expected)
    assert "Regulators: 12h A ranking, not a test" in words(figure).replace("Transcription", "")


def test_a_tested_ranking_has_its_fdr_and_says_when_none_passes():
    result = with_p_values(2)
    fdr = result.tables["regulators"].set_index("name").filter(like="fdr_").iloc[:, 0]
    assert f"{fdr['F0']:.1e}" in words(drawn(result, "regulators"))
    assert "No regulator is significant" in words(drawn(with_p_values(0), "regulators"))


def test_the_volcano_has_every_measurement_and_colours_those_that_changed(course):
    (axes,) = drawn(with_p_values(2), "volcano").axes
    grey, red, blue = (dots.get_offsets() for dots in axes.collections)
    assert (len(grey), len(red), len(blue)) == (348, 12, 0)
    assert list(red[:, 1]) == pytest.approx([6] * 12)
    assert "12 up and 0 down, of 360" in axes.get_title()
    assert "none changed" in words(drawn(with_p_values(0), "volcano"))
    ranked = drawn(course, "volcano")
    assert [axes.get_xlabel() for axes in ranked.axes] == ["Rank"] * 3
    assert "ranked, not tested" in words(ranked)


def ranked_pathways(edges, table):
    return cyplugin.pathways(table, [gene_list("Some", GENES[:12])])


@pytest.mark.parametrize(
    "analysis", [cyplugin.explain, cyplugin.flux, cyplugin.reduce, ranked_pathways]
)
def test_the_volcano_has_the_whole_table_also_from_a_folder(analysis):
    change = np.linspace(-3, 3, 40)
    table = pd.DataFrame({"gene": GENES[:40], "log2FoldChange": change, "padj": 10 ** -abs(change)})
    edges = pd.DataFrame({"source": GENES[:11], "target": GENES[1:12], "sign": 1})
    result = analysis(edges, table)
    (axes,) = drawn(result, "volcano").axes
    dots = [its.get_offsets() for its in axes.collections]
    pale, solid = np.vstack(dots[:3]), np.vstack(dots[3:])
    assert sorted(solid[:, 0]) == pytest.approx(change[:12])
    assert sorted(pale[:, 0]) == pytest.approx(change[12:])
    assert list(pale[:, 1]) == pytest.approx(list(abs(pale[:, 0])))
    again = cyplugin.figure(result.save("out"), "again.svg", chart="volcano")
    assert "12 up and 12 down, of 40" in again.read_text(encoding="utf-8")


@pytest.mark.parametrize("millimetres", [85, 180])
@pytest.mark.parametrize("name", ["regulators", "volcano"])
def test_all_text_is_readable_and_on_the_sheet(course, name, millimetres):
    figure = drawn(course, name, millimetres=millimetres)
    assert min(its.get_size() for its in figure.findobj(Text)) >= 6
    with mpl.rc_context(SETTINGS):
        ink, sheet = figure.get_tightbbox(), figure.bbox_inches.padded(0.005)
    assert sheet.count_contains(ink.corners()) == 4


def test_a_saved_folder_redraws_its_charts_as_they_were_saved(course, cyflux):
    folder = course.save("out", figure="svg")
    for name in ("regulators", "volcano"):
        assert cyflux("figure", folder, "--chart", name, "--out", f"{name}.svg").returncode == 0
    assert Path("regulators.svg").read_bytes() == (folder / "regulators.svg").read_bytes()
    other = cyplugin.figure(folder, "early.svg", chart="regulators", condition="30min")
    assert "Regulators: 30min" in other.read_text(encoding="utf-8")
    with pytest.raises(cyplugin.InputError, match="It has: regulators, volcano"):
        cyplugin.figure(folder, chart="ranking")
    for of_views in ({"gene": "T1"}, {"stripes": "none"}):
        with pytest.raises(cyplugin.InputError, match="is for views"):
            cyplugin.figure(folder, chart="volcano", **of_views)


def test_a_ranking_of_pathways_is_redrawn_though_none_was_painted():
    sizes = pd.read_csv(VALUES, index_col=0, comment="#").iloc[:, 0].abs().sort_values()
    files = [gene_list("Growth", sizes.index[:8]), gene_list("Damage", sizes.index[-8:])]
    folder = cyplugin.pathways(VALUES, files, paint=0).save("out", figure="svg")
    again = cyplugin.figure(folder, "again.svg", chart="ranking").read_text(encoding="utf-8")
    assert re.findall("Damage|Growth", again) == ["Damage", "Growth"]
    assert again == (folder / "ranking.svg").read_text(encoding="utf-8")


def test_a_result_of_an_earlier_release_has_a_volcano_or_says_that_it_has_none():
    folders = sorted((Path(__file__).parents[1] / "released").glob("**/run.json"))
    outcomes = set()
    for record in folders:
        try:
            outcomes.add(cyplugin.figure(record, "old.svg", chart="volcano", overwrite=True).name)
        except cyplugin.InputError as error:
            outcomes.add("none" if "has no chart" in str(error) else str(error))
    assert "old.svg" in outcomes <= {"old.svg", "none"}


def test_a_cohort_has_no_volcano():
    levels = pd.DataFrame(np.random.default_rng(0).normal(size=(3, 60)), ["ATM", "TP53", "BAX"])
    table = write("cohort.csv", levels.add_prefix("S").rename_axis("gene").to_csv())
    folder = cyplugin.reduce(PATHWAY, table).save("out", figure="svg")
    assert [path.name for path in folder.glob("*.svg")] == ["network.svg"]
