"""A download is kept whole or not at all."""

import gzip
import subprocess
import sys
import threading
from dataclasses import replace
from hashlib import sha256

import pytest

import cyplugin
from cyplugin import DownloadError
from cyplugin.base import limits
from cyplugin.resources.catalogue import RESOURCES
from tests.resources.provider import FILES, INTERACTIONS, UUID, archive
from tests.samples import write

FILE = "CollecTRI_regulons.csv"
WHOLE = FILES[FILE]
LONG = WHOLE + b"TP53,FAS,1,A,4\n" * 5_000


def kept(cache):
    return [path.name for path in cache.rglob("[!.]*") if path.is_file()]


def stalling(request):
    request.answer(200, LONG[:20_000], content_length=len(LONG))
    request.server.closing.wait()


def endless(pause):
    def reply(request):
        request.answer(200, WHOLE, content_length=None)
        while not request.server.closing.wait(pause):
            request.wfile.write(LONG[-9_000:])

    return reply


BAD_REPLIES = {
    "empty": (b"", "it is empty"),
    "only a header": (WHOLE.splitlines()[0] + b"\n", "it has no rows"),
    "error page": (b"<!DOCTYPE html><html>Please sign in</html>", "a web page, not the data"),
    "error text": (b"Something is not entirely good:\n\nUnknown argument\n", "something else"),
    "another table": (INTERACTIONS, "something else"),
    "status": (lambda r: r.answer(503, WHOLE), "error 503"),
    "absent": (None, f"it has no {FILE}"),
    "cut": (lambda r: r.answer(200, LONG[:20_000], content_length=len(LONG)), "broke off"),
    "cut unannounced": (lambda r: r.answer(200, WHOLE[:-7], content_length=None), "cut short"),
    "cut in the last cell": (lambda r: r.answer(200, WHOLE[:-2], content_length=None), "cut short"),
    "cut gzip": (gzip.compress(LONG)[:-9], "cut short"),
    "hung up": (lambda r: None, "no answer"),
    "silent": (lambda r: r.server.closing.wait(), "no answer"),
    "stalled": (stalling, "broke off"),
    "slow": (endless(0.1), "it took more than"),
    "endless": (endless(0), "more than the limit"),
    "announced as huge": (lambda r: r.answer(200, LONG, content_length=10**12), "than the limit"),
    "huge unzipped": (gzip.compress(LONG * 40), "more than the limit"),
    "circle": (lambda r: r.answer(302, location=f"/{FILE}"), "in a circle"),
}
IMPATIENCE = {
    "silent": "MAX_SILENT_SECONDS",
    "stalled": "MAX_SILENT_SECONDS",
    "slow": "MAX_DOWNLOAD_SECONDS",
}


@pytest.mark.parametrize("case", BAD_REPLIES)
def test_a_bad_reply_leaves_nothing_and_says_what_to_do(provider, cache, monkeypatch, case):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2_000_000)
    if case in IMPATIENCE:
        monkeypatch.setattr(limits, IMPATIENCE[case], 0.5)
    provider.replies[FILE], reason = BAD_REPLIES[case]
    with pytest.raises(DownloadError, match=reason) as raised:
        cyplugin.get("collectri")
    for advice in ("https://zenodo.org/records/8192729/", str(cache / "by-hand" / FILE)):
        assert (advice in str(raised.value)) == ("limit" not in reason)
    assert kept(cache) == []


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("WP1", "WP1.gpml"),
        (UUID, f"{UUID}.cx2"),
        ("wikipathways-index", "findPathwaysByText.json"),
        ("wikipathways", "wikipathways-gpml-Homo_sapiens.zip"),
    ],
)
def test_a_document_that_is_cut_short_is_refused(provider, name, file):
    provider.replies[file] = FILES[file][:-12]
    with pytest.raises(DownloadError, match="cut short"):
        cyplugin.get(name)


def test_a_download_has_the_limit_of_its_reader(provider, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 3_000_000)
    monkeypatch.setattr(limits, "MAX_PATHWAY_BYTES", 2_000_000)
    monkeypatch.setattr(limits, "MAX_STREAMED_BYTES", 5_000_000)
    links = "9606.protein.links.v12.0.txt.gz"
    provider.replies[links] += gzip.compress(b"\n" * 4_000_000)
    assert len(cyplugin.read_network("string").edges) == 2
    provider.replies[links] += gzip.compress(b"\n" * 1_000_000)
    provider.replies["WP1.gpml"] += b" " * 2_000_000
    provider.replies[FILE] = gzip.compress(WHOLE + b"\n" * 3_000_000)
    for name, megabytes in {"string": 5, "WP1": 2, "collectri": 3}.items():
        with pytest.raises(DownloadError, match=f"limit of {megabytes} MB"):
            cyplugin.get(name, update=True)


@pytest.mark.parametrize(("old", "new"), [("\t", ","), ("mgd_id", "mouse"), ("symbol", "Symbol")])
def test_an_update_that_no_run_could_read_leaves_the_gene_table(few_genes, old, new):
    path = few_genes / "hgnc_complete_set.txt"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(DownloadError, match="something else"):
        cyplugin.get("genes", update=True)
    result = cyplugin.flux(write("a.sif", "TP53 pd BAX\nCDK1 pp TP53"), {"CDC2": -1.0, "BAX": 1.0})
    assert result.summary.values.nodes_with_a_value == 2


@pytest.mark.parametrize(
    "reply",
    [
        lambda r: r.answer(302, location="/elsewhere"),
        lambda r: r.answer(200, gzip.compress(WHOLE), content_encoding="gzip"),
        lambda r: r.answer(200, WHOLE, content_length=None),
        gzip.compress(WHOLE),
    ],
    ids=["redirected", "zipped on the way", "of no stated length", "zipped unasked"],
)
def test_however_it_comes_it_is_the_same_version(provider, reply):
    provider.replies |= {FILE: reply, "elsewhere": WHOLE}
    (status,) = cyplugin.get("collectri")
    assert status.version.sha256 == sha256(WHOLE).hexdigest()
    assert len(cyplugin.read_network("collectri").edges) == 3


def test_requests_name_cyflux(provider):
    def choosy(request):
        request.answer(200 if request.headers["User-Agent"].startswith("CyFlux/") else 403, WHOLE)

    provider.replies[FILE] = choosy
    assert len(cyplugin.read_network("collectri").edges) == 3


def test_a_last_row_may_lack_its_line_end_but_not_a_part_that_it_had(provider):
    provider.replies[FILE] = whole = WHOLE + b"TP53,FAS,1,A,4;5"
    cyplugin.get("collectri")
    provider.replies[FILE] = whole[:-2]
    with pytest.raises(DownloadError, match="cut short"):
        cyplugin.get("collectri", update=True)
    assert cyplugin.read_network("collectri").evidence[3].papers == ("4", "5")
    provider.replies[FILE] = whole.replace(b"TP53,BAX,1,A,1\n", b"")
    assert cyplugin.get("collectri", update=True)[0].changed


@pytest.mark.parametrize("damaged", [WHOLE.replace(b"BAX", b"\0AX"), WHOLE[:-9]])
@pytest.mark.parametrize("name", ["collectri", None])
def test_an_update_mends_a_damaged_copy(provider, cache, damaged, name):
    cyplugin.get("collectri")
    (path,) = cache.rglob(FILE)
    path.write_bytes(damaged)
    if len(damaged) == len(WHOLE):
        with pytest.raises(DownloadError, match=r"damaged.*get.*collectri.*update"):
            cyplugin.read_network("collectri")
    assert [status.changed for status in cyplugin.get(name, update=True)] == [True]
    assert path.read_bytes() == WHOLE
    assert [status.changed for status in cyplugin.get(name, update=True)] == [False]


def test_a_closed_port(closed_url, monkeypatch):
    monkeypatch.setenv("CYFLUX_MIRROR", closed_url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with pytest.raises(DownloadError, match="no answer"):
        cyplugin.get("collectri")


def test_progress_rises_to_one_and_can_stop_the_download(provider, cache):
    provider.replies[FILE], seen = LONG, []

    def stop_halfway(stage, done):
        if done > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cyplugin.get("collectri", progress=stop_halfway)
    assert kept(cache) == []
    cyplugin.get("collectri", progress=lambda *step: seen.append(step))
    stages, done = zip(*seen, strict=True)
    assert set(stages) == {"Downloading CollecTRI"}
    assert (done[0], done[-1], sorted(done)) == (0, 1, list(done))
    assert len(set(done)) > 5


def test_two_processes_download_once(provider):
    """The reply is held back until the other process is seen to wait for the first."""
    one_waits = threading.Event()
    provider.replies[FILE] = lambda r: (one_waits.wait(60), r.answer(200, WHOLE))
    script = (
        "import cyplugin\n"
        "(status,) = cyplugin.get('collectri', progress=lambda step, _: print(step, flush=True))\n"
        "print(status.version.sha256)"
    )
    runs = [subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) for _ in "ab"]
    first_words = sorted(run.stdout.readline().split()[0] for run in runs)
    one_waits.set()
    hashes = [run.communicate()[0].split()[-1].decode() for run in runs]
    assert first_words == [b"Downloading", b"Waiting"]
    assert hashes == [sha256(WHOLE).hexdigest()] * 2
    assert provider.asked == [FILE]


def test_a_file_saved_by_hand_is_checked_and_taken_in(cache):
    with pytest.raises(DownloadError):
        cyplugin.get("collectri")
    saved = write(cache / "by-hand" / FILE, "<html>Too many requests</html>")
    with pytest.raises(DownloadError, match="a web page"):
        cyplugin.get("collectri")
    assert saved.exists()
    write(saved, WHOLE)
    assert cyplugin.get("collectri")[0].version.source == "a file saved by hand"
    assert not saved.exists()


@pytest.mark.parametrize("spelled", [str, lambda path: path.as_uri()], ids=["path", "file URL"])
def test_a_folder_is_a_mirror_and_is_left_alone(tmp_path, monkeypatch, spelled):
    (folder := tmp_path / "lab data").mkdir()
    source = write(folder / f"{FILE}.gz", gzip.compress(WHOLE))
    monkeypatch.setenv("CYFLUX_MIRROR", spelled(folder))
    assert cyplugin.get("collectri")[0].version.sha256 == sha256(WHOLE).hexdigest()
    assert list(folder.iterdir()) == [source]


def test_with_no_mirror_the_address_is_asked_and_a_listing_followed(provider, monkeypatch):
    for name, resource in RESOURCES.items():
        address = f"{provider.url}/{'current/' if resource.link else resource.file}"
        monkeypatch.setitem(RESOURCES, name, replace(resource, address=address))
    monkeypatch.delenv("CYFLUX_MIRROR")
    human, mouse = (f"wikipathways-20260110-gpml-{s}.zip" for s in ("Homo_sapiens", "Mus_musculus"))
    provider.replies["current/"] = b"<html>We have moved</html>"
    with pytest.raises(DownloadError, match="no longer lists"):
        cyplugin.get("wikipathways")
    provider.replies["current/"] = f"<a href='{human}'>a</a><a href='{mouse}'>b</a>".encode()
    provider.replies[f"current/{human}"] = archive({"Hs_A_WP1_1.gpml": FILES["WP1.gpml"]})
    pathways, index = cyplugin.get("wikipathways")
    assert pathways.version.source == f"{provider.url}/current/{human}"
    assert index.version.source == f"{provider.url}/findPathwaysByText.json"


def test_a_cache_that_cannot_be_written_is_named(provider, monkeypatch):
    monkeypatch.setenv("CYFLUX_CACHE", str(write("taken", "a file")))
    with pytest.raises(DownloadError, match=r"cannot be kept in .*taken.*CYFLUX_CACHE"):
        cyplugin.get("collectri")
