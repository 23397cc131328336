"""Public networks, pathways and gene names. A click on one is the consent to download it."""

from dash import ALL, Dash, Input, State, dcc, html, set_props
from dash.development.base_component import Component

from cyplugin.analyses.pathways import COLLECTION
from cyplugin.base.options import DOWNLOADS
from cyplugin.resources import catalogue, pathways
from cyplugin.resources.catalogue import GROUPS, RESOURCES, find
from cyplugin.resources.get import is_cached, licences_of
from cyplugin.resources.pathways import SEARCH_LIST, search
from cyplugin.server.panel.addresses import ADDRESS, redraw, run_at
from cyplugin.server.panel.widgets import (
    button,
    clicked,
    file_button,
    hint,
    in_the_panels_words,
    marks,
    named,
)
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.downloads import Downloads
from cyplugin.server.runs.setup import Setup
from cyplugin.server.runs.store import Run

_MOST_HITS = 8


def networks(setup: Setup, downloads: Downloads) -> list[Component]:
    """Offer the public networks."""
    cards = [
        card(downloads, name, one.title, one.about.partition(";")[0], chosen=name in setup.named)
        for name, one in RESOURCES.items()
        if one.kind == "network"
    ]
    return [
        html.Div(cards, className="cards"),
        hint("Not sure? OmniPath suits most experiments. Several can be joined."),
    ]


def all_pathways(setup: Setup, downloads: Downloads) -> list[Component]:
    """Offer the collection that is ranked, unless the user has brought another."""
    whole, user_files = RESOURCES[pathways.NAME], setup.files_of(COLLECTION)
    chosen = is_cached(whole.name) and not user_files
    return [
        card(downloads, whole.name, whole.title, "All curated human pathways", chosen=chosen),
        html.Div(
            file_button("Pathways of my own (a zip of GPML files)", COLLECTION.name),
            className="buttons",
        ),
    ]


def gene_resources(downloads: Downloads) -> list[html.Div]:
    """Offer the gene table and the protein sequences, each until the user has it."""
    return [
        html.Div(
            card(downloads, one.name, one.label, about, chosen=False),
            id=f"get-{one.name}",
            className="field chosen" if downloads.get(one.name) else "field",  # its bar or failure
            hidden=is_cached(one.name),
        )
        for one, about in DOWNLOADS.items()
    ]


def card(downloads: Downloads, name: str, title: str, about: str, *, chosen: bool) -> html.Div:
    """Make the button of the resource `name`, with its licence and any download's progress.

    `title` and `about` are its two lines of text. `chosen` marks it as in use.
    """
    job = downloads.get(name)
    where = "On this computer" if is_cached(name) else "Click to download"
    words = [
        html.B(title),
        html.Span(about),
        html.Small(f"{where}. Licence: {licences_of(name)}"),
    ]
    parts: list[Component] = [
        button(words, {"resource": name}, "card", aria_pressed=str(chosen).lower())
    ]
    if job and job.state == "processing":
        bar = html.Progress(
            id={"fetched": name}, max="1", **marks(aria_label=f"Downloading {title}")
        )
        stop = button(
            "Cancel", {"stop": name}, "link", aria_label=f"Cancel the download of {title}"
        )
        parts.append(html.Div([bar, stop], className="fetching"))
    elif job and job.state == "failed":
        parts.append(html.P(in_the_panels_words(job.message), className="question", role="alert"))
    return html.Div(parts)


def clock(downloads: Downloads) -> list[Component]:
    """Make the timer that updates the progress bars of running downloads."""
    running = list(downloads.running())
    return [
        dcc.Store("fetching", data=running),
        dcc.Interval(id="fetch-clock", interval=400, disabled=not running),
    ]


def register(app: Dash, bench: Bench) -> None:
    """Connect the cards and the search box. The search runs here, in a list fetched whole."""

    @app.callback(Input({"resource": ALL}, "n_clicks"), ADDRESS)
    def choose(_: object, address: str) -> None:
        run, name = run_at(bench.runs, address), clicked()["resource"]
        if name in run.setup.named:
            with run.editing() as setup:
                setup.take_network(named=[other for other in setup.named if other != name])
        else:
            bench.downloads.start(name, lambda: _use(run, name))
        redraw()

    @app.callback(Input({"stop": ALL}, "n_clicks"))
    def cancel(_: object) -> None:
        bench.downloads.cancel(clicked()["stop"])
        redraw()

    @app.callback(
        Input("search", "n_clicks"), Input("words", "n_submit"), State("words", "value"), ADDRESS
    )
    def look_up(_: object, __: object, words: str | None, address: str) -> None:
        clicked()
        with run_at(bench.runs, address).editing() as setup:
            setup.search = (words or "").strip()
        if setup.search and not find(setup.search):
            bench.downloads.start(SEARCH_LIST, lambda: None)
        redraw()

    @app.callback(Input("fetch-clock", "n_intervals"), State("fetching", "data"))
    def watch(_: object, shown: list[str]) -> None:
        running = bench.downloads.running()
        for name, job in running.items():
            set_props({"fetched": name}, {"value": f"{job.done:.3f}" if job.done else None})
        if list(running) != shown:
            redraw()


def _use(run: Run, name: str) -> None:
    """Join a public network to the others. A single pathway keeps its drawing only by itself."""
    if name in GROUPS or catalogue.named(name).kind != "network":
        return
    with run.editing() as setup:
        others = [one for one in setup.named if one in RESOURCES and name in RESOURCES]
        setup.take_network(named=dict.fromkeys([*others, name]))


def pathway_search(setup: Setup, downloads: Downloads) -> list[Component]:
    """Make the search box, and a card for each hit."""
    box = dcc.Input(
        setup.search,
        id="words",
        persistence=True,
        persistence_type="memory",
        placeholder="such as DNA damage, or TP53",
    )
    row = [named("Or one pathway, by its name, a gene or its ID", box), button("Search", "search")]
    return [html.Div(row, className="search"), *_hits(setup, downloads)]


def _hits(setup: Setup, downloads: Downloads) -> list[Component]:
    if (one := find(setup.search)) and one.kind == "network" and one.name not in RESOURCES:
        hits = [(one.name, one.title)]
    elif is_cached(SEARCH_LIST):
        hits = search(setup.search) if setup.search else []
    elif downloads.get(SEARCH_LIST):
        listed = RESOURCES[SEARCH_LIST]
        return [card(downloads, SEARCH_LIST, listed.title, listed.about, chosen=False)]
    else:
        return [hint("The first search downloads WikiPathways' list (CC0). Your words stay here.")]
    cards = [
        card(downloads, k, title, k, chosen=k in setup.named) for k, title in hits[:_MOST_HITS]
    ]
    note = ""
    if setup.search and not hits:
        note = "No pathway has all these words."
    elif len(hits) > _MOST_HITS:
        note = f"The best {_MOST_HITS} of {len(hits):,}. Add a word to narrow them."
    return [html.Div(cards, className="cards"), hint(note)]
