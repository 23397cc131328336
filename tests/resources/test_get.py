"""Listing, fetching, updating and removing."""

import json
from datetime import date

import pytest

import cyplugin
from cyplugin import DownloadError, InputError
from tests.resources.provider import FILES
from tests.samples import write

FILE = "CollecTRI_regulons.csv"
NEWER = FILES[FILE] + b"MYC,CDK4,1,A,4\n"


def edges():
    return len(cyplugin.read_network("collectri").edges)


def test_listing_downloads_nothing(provider, cyflux, cache):
    listed = cyflux("get").stdout
    assert all(name in listed for name in ("omnipath", "signor", "genes", "WP707", str(cache)))
    assert (provider.asked, list(cache.iterdir())) == ([], [])


def test_get_shows_the_licence_and_then_lists_the_date(provider, cyflux):
    fetched = cyflux("get", "string:400", "wp1").stdout
    assert "Licence: CC BY 4.0. Cite Szklarczyk" in fetched
    held = {s["name"]: s["version"] for s in json.loads(cyflux("get", "--json").stdout)}
    assert [name for name in held if held[name]] == ["string", "string-names", "WP1"]
    assert held["WP1"]["date"] == date.today().isoformat()


def test_after_get_an_explanation_needs_no_provider(provider):
    cyplugin.get("omnipath")
    assert provider.asked == [
        "omnipath_interactions.tsv",
        "omnipath_enzsub.tsv",
        "signor_all_data.tsv",
        FILE,
    ]
    provider.replies.clear()
    result = cyplugin.explain("omnipath", {"TP53": 2.0, "BAX": 3.0, "MDM2": 1.0, "ATM": -0.1})
    assert ("TP53", "BAX") in zip(result.edges["source"], result.edges["target"], strict=True)


def test_a_cached_resource_changes_only_when_asked(provider):
    assert edges() == 3
    provider.replies[FILE] = NEWER
    assert (cyplugin.get("collectri")[0].changed, edges(), provider.asked) == (False, 3, [FILE])
    assert [(s.name, s.changed) for s in cyplugin.get(update=True)] == [("collectri", True)]
    assert edges() == 4
    assert not cyplugin.get("collectri", update=True)[0].changed


def test_a_failed_update_keeps_the_old_version(provider):
    cyplugin.get("collectri")
    provider.replies[FILE] = b"<html>"
    with pytest.raises(DownloadError):
        cyplugin.get("collectri", update=True)
    assert edges() == 3


def test_one_failure_does_not_keep_the_others_from_being_fetched(provider):
    with pytest.raises(DownloadError, match=r"HGNC could not.*HCOP could not"):
        cyplugin.get("genes")
    assert [status.name for status in cyplugin.get() if status.version] == ["string-names"]


def test_remove_deletes_every_version_and_nothing_of_the_users(provider, cyflux, cache):
    cyplugin.get("omnipath")
    provider.replies[FILE] = NEWER
    cyplugin.get("collectri", update=True)
    theirs = write(cache / "collectri" / "notes.txt", "mine")
    assert "Removed   collectri" in cyflux("get", "collectri", "omnipath", "--remove").stdout
    assert list((cache / "collectri").iterdir()) == [theirs]
    assert [status.name for status in cyplugin.get() if status.version] == [
        "omnipath-sites",
        "signor",
    ]


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: write(path, "cut")])
@pytest.mark.parametrize("pattern", ["*/*.csv", "*/about.json", "current", "*/*.npz"])
def test_a_damaged_cache_mends_itself(provider, cache, pattern, damage):
    edges()
    (path,) = (cache / "collectri").glob(pattern)
    damage(path)
    assert edges() == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"names": "omnipth"}, "Did you mean omnipath?"),
        ({"names": "../omnipath", "remove": True}, "No resource is called"),
        ({"names": "kegg"}, "KEGG's licence"),
        ({"names": ["collectri", "nothing"]}, "The names are"),
        ({"remove": True}, "takes the names"),
    ],
)
def test_mistakes_are_refused_before_any_download(provider, arguments, message):
    with pytest.raises(InputError, match=message):
        cyplugin.get(**arguments)
    assert provider.asked == []


def test_the_providers_real_files_pass_their_checks(mirror):
    names = ["omnipath", "signor", "string", "genes", "wikipathways", "WP707"]
    assert all(status.version for status in cyplugin.get(names))
