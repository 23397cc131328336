"""The sign of an edge, from every word and column that can give one."""

import pandas as pd
import pytest

from cyplugin import read_network

ACTIVATING = """1, +1, 1.0, +, pos, positive, up, upregulated, increased, expression,
transcriptional activation, up-regulates quantity by expression, upregulates-expression,
up-regulates activity, upregulation, activates, activating, Activation, induces, stimulates,
mim-stimulation, mim-necessary-stimulation, promotes, enhances, increases, stabilizes, stabilises,
positively regulates, positive influence, agonist, Arrow, mim-catalysis, mim-conversion,
mim-transcription-translation, activation|phosphorylation"""
INHIBITING = """-1, -1.0, neg, negative, down, downregulated, decreased, transcriptional repression,
down-regulates quantity by repression, downregulates-expression, down-regulates activity,
downregulation, inhibits, inhibiting, Inhibition, mim-inhibition, represses, repressed, repression,
inactivates, deactivation, suppresses, TBar, T-bar, blocks, decreases, degrades, destabilizes,
destabilisation, negatively regulates, negative influence, antagonist, binding|inhibition"""
UNSIGNED = """0, pd, pp, regulates, phosphorylation, dephosphorylation, ubiquitination, binding,
controls-expression-of, unknown, activation|inhibition"""


def read(columns, **options):
    edges = pd.DataFrame(columns).assign(source="A")
    edges["target"] = [f"T{row}" for row in range(len(edges))]
    return read_network(edges, **options).interactions


@pytest.mark.parametrize("column", ["interaction", "sign"])
@pytest.mark.parametrize(("listed", "sign"), [(ACTIVATING, 1), (INHIBITING, -1), (UNSIGNED, 0)])
def test_words(listed, sign, column):
    words = [word.strip() for word in listed.split(",")]
    assert dict(zip(words, read({column: words}).sign, strict=True)) == dict.fromkeys(words, sign)


@pytest.mark.parametrize(
    ("columns", "signs"),
    [
        ({"sign": [2.5, -0.1, 0]}, [1, -1, 0]),
        ({"sign": ["+", "-"]}, [1, -1]),
        ({"sign": ["1", "-"]}, [1, 0]),
        ({"weight": [1, -1]}, [1, -1]),
        ({"weight": [0.3, -2.0]}, [0, 0]),
        ({"interaction": ["activates"] * 3, "sign": ["-1", "0", ""]}, [-1, 0, 1]),
        ({"is_stimulation": [1, 0, 0, 1], "is_inhibition": [0, 1, 0, 1]}, [1, -1, 0, 0]),
        (
            {
                "is_stimulation": [1, 1, 1, 1, 1],
                "is_inhibition": [1, 1, 1, 1, 0],
                "consensus_stimulation": [1, 0, 1, 0, 0],
                "consensus_inhibition": [0, 1, 1, 0, 1],
            },
            [1, -1, 0, 0, 1],
        ),
    ],
)
def test_columns(columns, signs):
    assert read(columns).sign.tolist() == signs


def test_the_user_overrules_a_types_sign():
    said = {"pd": "activates", "activates": "inhibits", "inhibits": "unsigned"}
    assert read({"interaction": list(said)}, interactions=said).sign.tolist() == [1, -1, 0]
