// The state and the selection, and the one way from them to everything on the page.
//
// With `#controls` in its address the page draws no picture: its host has Cytoscape draw that.

import { buildControls } from "./controls.js";
import { showDetails } from "./details.js";
import { byId, fill } from "./dom.js";
import { applyFilter } from "./filtering.js";
import { listenToGestures } from "./gestures.js";
import { showRanking } from "./ranking.js";
import { awayFromHome, pointsOf } from "./scene.js";
import { Stage } from "./stage.js";
import { fitted, reset, viewOf, withFilter } from "./state.js";
import { buildTabs, openTab, Tables } from "./tabs.js";
import { menu } from "./widgets.js";
import { capitalised } from "./wording.js";

const VIEW = { label: "View", help: "Which of the result's pictures to show." };

export class App {
  stage = location.hash === "#controls" ? null : new Stage();
  /** What passes the filter, as `applyFilter` returns it. */
  shown = null;
  /** The `kind` (node or edge) and `row` of what is selected. */
  selection = null;

  constructor(report) {
    this.report = report;
    this.tables = new Tables(this);
    const choices = report.views.map(({ place, name }) => [place, name]);
    this.views = menu(VIEW, choices, (view) => this.change({ ...this.state, view }));
    fill(byId("views"), choices.length > 1 && this.views.element);
    buildTabs(report, (name) => this.open(name));
    this.listenToButtons();
    this.host = new Host({
      state: ({ state }) => this.show(state ?? {}),
      select: ({ selection }) => this.select(selection, { isEcho: true }),
      routes: (found) => this.addRoutes(found),
    });
    this.show({});
  }

  /** Show a state. */
  show(state) {
    this.state = fitted(this.report, state);
    const view = viewOf(this.report, this.state);
    if (view) this.showView(view);
    if (document.body.dataset.tab === "tables") this.tables.show();
  }

  /** Show a state that the user has chosen, and tell the host. */
  change(state) {
    this.show(state);
    this.announce();
  }

  announce() {
    const scene = this.stage?.scene;
    const places = scene ? awayFromHome(scene, scene.boxes) : {};
    this.host.tell("state", { state: { ...this.state, places } });
  }

  filter(parts) {
    this.change(withFilter(this.state, parts));
  }

  /** Show all the edges of one node or, with null, go back. */
  around(gene) {
    this.filter({ gene, ...(gene && { rank: null, top: null, bottom: null }) });
  }

  /** Select a node or an edge that is shown or, with null, nothing. An echo came from the host. */
  select(selection, { isEcho = false } = {}) {
    this.setSelection(selection, isEcho);
    this.stage?.hold();
    this.open(selection ? "picture" : document.body.dataset.tab);
    if (!this.selection) return;
    this.stage?.look((camera) =>
      pointsOf(this.stage.scene, selection).forEach((point) => camera.reveal(point)),
    );
  }

  open(tab) {
    openTab(tab);
    this.show(this.state);
  }

  showView(view) {
    const { state, stage } = this;
    const isNew = view !== this.shown?.view;
    const shown = (this.shown = applyFilter(view, state.filter));
    if (this.selection && (isNew || !isShown(shown, this.selection))) this.setSelection(null, true);
    if (isNew) this.showControls = buildControls(this, view);
    byId("title").textContent = [shown.title, shown.condition.title].filter(Boolean).join(", ");
    byId("caption").textContent = capitalised(shown.caption.join("; "));
    this.views.show(state.view);
    this.showControls(state.filter, shown);
    showRanking(this);
    showDetails(this, shown);
    stage?.present(shown, state, this.selection);
  }

  setSelection(selection, isEcho) {
    this.selection = selection;
    const { place, nodes, edges } = this.shown.view;
    const { kind, row } = selection ?? {};
    const rows = kind === "edge" ? [edges.source[row], edges.target[row]] : [row];
    const names = rows.map((node) => nodes.name[node]);
    this.host.tell("select", { selection: selection && { view: place, kind, row, names }, isEcho });
  }

  addRoutes({ view, row, routes }) {
    const { selection } = this;
    if (view !== this.state.view || selection?.kind !== "edge" || selection.row !== row) return;
    this.selection = { ...selection, routes };
    this.show(this.state);
  }

  listenToButtons() {
    const close = () => {
      this.select(null);
      this.stage?.canvas.focus();
    };
    byId("close").onclick = close;
    document.onkeydown = ({ key }) => {
      if (key === "Escape" && this.selection) close();
    };
    byId("reset").onclick = () => {
      this.stage?.release();
      this.setSelection(null, false);
      this.change(reset(this.state));
    };
  }
}

/** Tell whether a selection passes the filter. A drawing's decoration has no details. */
const isShown = ({ view, nodes, edges }, { kind, row }) =>
  kind === "node" ? Boolean(nodes[row] && view.nodes.label[row]) : edges.includes(row);

/** The page that embeds this one, if that answers. The manual lists the messages. */
class Host {
  origin = null;

  /** Offer to talk. `handlers` has a function for each kind of message. */
  constructor(handlers) {
    if (parent === window) return;
    addEventListener("message", ({ source, origin, data }) => {
      if (source !== parent || !Object.keys(handlers).includes(data?.cyflux)) return;
      this.origin = origin === "null" ? "*" : origin;
      handlers[data.cyflux](data);
    });
    parent.postMessage({ cyflux: "ready" }, "*");
  }

  tell(kind, content) {
    if (this.origin) parent.postMessage({ cyflux: kind, ...content }, this.origin);
  }
}

/** The running app, for tests and benchmarks. It starts once all the script has been read. */
const started = Promise.resolve().then(() => {
  const report = JSON.parse(byId("data").textContent);
  document.body.classList.toggle("controls-only", location.hash === "#controls");
  byId("waiting").remove();
  const app = new App(report);
  if (app.stage?.scene) listenToGestures(app);
  if (!app.stage) byId("picture-tab").textContent = "Controls";
  return app;
});
