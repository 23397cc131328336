"""A result says which versions it used, and its repeat uses the same."""

import json
from datetime import date
from hashlib import sha256

import pytest

import cyplugin
from cyplugin import InputError
from tests.resources.provider import FILES
from tests.samples import write

FILE = "CollecTRI_regulons.csv"
HASH = sha256(FILES[FILE]).hexdigest()
NEWER = FILES[FILE] + b"BAX,MDM2,1,A,4\n"
VALUES = {"TP53": 2.0, "BAX": 1.0, "MDM2": -1.0}


@pytest.fixture
def saved(provider):
    return cyplugin.flux("collectri", VALUES).save("first")


def test_the_record_the_methods_and_the_summary_credit_the_resource(provider):
    result = cyplugin.flux(cyplugin.read_network("collectri"), VALUES)
    folder, today = result.save("first"), date.today().isoformat()
    entry = json.loads((folder / "run.json").read_bytes())["resources"]["collectri"]
    assert (entry["date"], entry["sha256"]) == (today, HASH)
    methods = (folder / "methods.md").read_text(encoding="utf-8")
    assert all(fact in methods for fact in (today, HASH[:12], "doi:10.1093/nar/gkad841"))
    assert "CollecTRI (licence: each source's own, some non-commercial)" in str(result.summary)


def test_the_provider_learns_nothing_but_the_name_of_the_file(saved, provider):
    assert provider.asked == [FILE]


def test_a_repeat_after_an_update_uses_the_first_version(saved, provider):
    provider.replies[FILE] = NEWER
    cyplugin.get("collectri", update=True)
    write("collectri", "kinase\tsubstrate\nA\tB\n")
    assert cyplugin.rerun(saved).summary.repetition.identical


def test_a_repeat_fetches_its_version_and_leaves_the_current_one(saved, provider):
    cyplugin.get("collectri", remove=True)
    provider.replies[FILE] = NEWER
    cyplugin.get("collectri")
    provider.replies[FILE] = FILES[FILE]
    assert cyplugin.rerun(saved).summary.repetition.identical
    assert len(cyplugin.read_network("collectri").edges) == 4


def test_a_repeat_says_when_its_version_is_gone(saved, provider):
    cyplugin.get("collectri", remove=True)
    del provider.replies[FILE]
    with pytest.raises(InputError, match=f"used CollecTRI of .*{HASH[:12]}.*not here"):
        cyplugin.rerun(saved)
    provider.replies[FILE] = NEWER
    with pytest.raises(InputError, match=f"cannot be repeated.*{HASH[:12]}.*allow_changed"):
        cyplugin.rerun(saved)
    repeated = cyplugin.rerun(saved, allow_changed=True)
    assert len(repeated.edges) == 4
    assert HASH[:12] in repeated.summary.repetition.changed_inputs[0]


def test_a_file_that_was_joined_is_checked_like_any_input(provider):
    write("mine.csv", "BAX,BCL2\nBCL2,BAD\n")
    folder = cyplugin.flux("string:400+mine.csv+collectri", VALUES, direction="directed").save("r")
    assert cyplugin.rerun(folder).summary.repetition.identical
    write("mine.csv", "BAX,BCL2\n")
    with pytest.raises(InputError, match=r"mine\.csv changed"):
        cyplugin.rerun(folder)


@pytest.mark.parametrize(
    "run",
    [
        lambda: cyplugin.explain("omnipath", VALUES),
        lambda: cyplugin.flux(cyplugin.explain("omnipath", VALUES).network, VALUES),
        lambda: cyplugin.augment("WP1", others="signor"),
    ],
)
def test_other_runs_repeat_with_no_provider(provider, run):
    folder = run().save("first")
    provider.replies.clear()
    assert cyplugin.rerun(folder).summary.repetition.identical
