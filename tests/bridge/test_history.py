"""A run with other options takes the place of the earlier one, once it is whole."""

import numpy as np
import pytest

import cyplugin
from tests.desktop import Desktop
from tests.samples import VALUES


def flux(desktop, **options):
    return cyplugin.flux(cyplugin.pull(desktop.url), VALUES, **options).push().networks


def seen(desktop, suid):
    """What a result shows, wherever in its view that lies."""
    notes = sorted(desktop.notes(suid), key=lambda note: (note["canvas"], int(note["z"])))
    shown = {row["name"] for row in desktop.visible(suid, "node")}
    places = [at for name, at in sorted(desktop.positions(suid).items()) if name in shown]
    places += [(float(note["x"]), float(note["y"])) for note in notes]
    cells = [
        sorted(str(sorted({**row, "SUID": 0}.items())) for row in desktop.visible(suid, kind))
        for kind in ("node", "edge")
    ]
    texts = [(note["name"], note.get("text")) for note in notes]
    colours = desktop.get(f"styles/{desktop.style(suid)}")["mappings"]
    facts = desktop.networks()[suid], cells, texts, sorted(map(str, colours))
    return facts, np.subtract(places, places[-1])


@pytest.mark.parametrize("options", [{"top": 12}, {"top": 9, "restart": 0.05}])
def test_an_updated_result_is_what_a_first_run_would_open(desktop, options):
    source = desktop.open_pathway()
    earlier = [view.suid for view in flux(desktop, top=9)]
    cyplugin.filter(desktop.url, bottom=3)
    updated = flux(desktop, **options)
    assert [(view.outcome, view.replaces) for view in updated] == [("Updated", k) for k in earlier]
    assert {view.outcome for view in flux(desktop, **options)} == {"Unchanged"}
    assert len(desktop.styles()) == 1 + len(earlier)
    found = [seen(desktop, view.suid) for view in updated]

    cyplugin.clean(desktop.url)
    assert list(desktop.networks()) == [source]
    for (facts, places), view in zip(found, flux(desktop, **options), strict=True):
        fresh, fresh_places = seen(desktop, view.suid)
        assert facts == fresh
        if view.title.startswith("Flux"):  # in the other view, nodes stay where they were
            assert places == pytest.approx(fresh_places, abs=0.6)


def test_an_updated_result_has_none_of_the_earlier_columns(desktop):
    desktop.open_pathway()
    (earlier,) = flux(desktop, keep_layout=False, permutations=10)
    (later,) = flux(desktop, keep_layout=False)
    assert (later.replaces, earlier.suid in desktop.networks()) == (earlier.suid, False)
    assert not any("cyflux::p_" in name for name in desktop.rows(later.suid, "edge")[0])


def test_an_earlier_result_stays_if_its_new_network_fails(standin):
    desktop = Desktop(standin.url)
    desktop.open_pathway()
    flux(desktop, permutations=10)
    before = desktop.networks(), desktop.styles()
    standin.fault = lambda _, path: 500 if path == "commands/vizmap/apply" else None
    with pytest.raises(cyplugin.CytoscapeError, match="earlier results are as they were"):
        flux(desktop)
    assert (desktop.networks(), desktop.styles()) == before


def test_results_of_other_data_are_not_read(standin):
    desktop = Desktop(standin.url)
    desktop.open_pathway()
    network, counts = cyplugin.pull(standin.url), []
    for k in range(5):
        result = cyplugin.reduce(network, {"ATM": -1.0, "TP53": 1.0, "BAX": k / 10})
        standin.log.clear()
        result.push()
        counts.append(len(standin.log))
    assert np.diff(counts[1:]).tolist() == [1, 1, 1]  # each costs a look at its markers
