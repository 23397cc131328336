// The state and the selection, and the one way from them to everything on the page.
//
// With `#controls` in its address the page draws no picture: its host has Cytoscape draw that.

import { aboutChanges } from "./captions.js";
import { buildControls } from "./controls.js";
import { showDetails } from "./details.js";
import { byId, fill } from "./dom.js";
import { applyFilter, rankOfFirst } from "./filtering.js";
import { Findings } from "./findings.js";
import { listenToGestures } from "./gestures.js";
import { Host } from "./host.js";
import { nodeOf } from "./measurements.js";
import { awayFromHome, pointsOf } from "./scene.js";
import { Stage } from "./stage.js";
import { reset, validState, viewOf, withFilter } from "./state.js";
import { buildTabs, openTab, Tables } from "./tabs.js";
import { FIRST_TARGETS } from "./targets.js";
import { menu } from "./widgets.js";
import { capitalised } from "./wording.js";

const VIEW = { label: "View", help: "Which of the result's pictures to show." };

class App {
  stage = location.hash === "#controls" ? null : new Stage();
  /** What passes the filter, as `applyFilter` returns it. */
  shown = null;
  /** The `kind` and `row` of what is selected: see `isInPicture`. */
  selection = null;
  hasResumed = false;

  constructor(report) {
    this.report = report;
    this.tables = new Tables(this);
    const choices = report.views.map(({ place, name }) => [place, name]);
    this.views = menu(VIEW, choices, (view) => this.change({ ...this.state, view }));
    fill(byId("views"), choices.length > 1 && this.views.element);
    this.findings = new Findings(this);
    buildTabs(report, (name) => this.open(name));
    this.listenToButtons();
    this.host = new Host({
      state: ({ state }) => this.resume(state ?? {}),
      select: ({ selection }) => this.follow(selection),
      routes: (found) => this.addRoutes(found),
    });
    this.show({});
  }

  /** Show a state. */
  show(state) {
    this.state = validState(this.report, state);
    const view = viewOf(this.report, this.state);
    if (view) this.showView(view);
    if (document.body.dataset.tab === "tables") this.tables.show();
    this.findings.show();
  }

  /** Show the host's state. The first one also brings back what the user had gone on to. */
  resume(state) {
    const isFirst = document.body.dataset.tab === "findings" && !this.hasResumed;
    this.hasResumed = true;
    this.show(state);
    if (!isFirst) return;
    const ranked = this.report.ranking?.names.indexOf(state.ranked) ?? -1;
    const isUsed = state.view > 0 || Object.keys(state.filter ?? {}).some((k) => k !== "condition");
    if (ranked >= 0 && this.report.ranking.targets)
      this.setSelection({ kind: "ranked", row: ranked }, true);
    this.open(isUsed && (this.stage || ranked < 0) ? "picture" : "findings");
    if (ranked >= 0) this.findings.ranking.reveal();
  }

  /** Take over the host's selection. It knows only of nodes and edges. */
  follow(selection) {
    const { kind, row } = this.selection ?? {};
    const isSame = selection
      ? selection.kind === kind && selection.row === row
      : !isInPicture(this.selection);
    if (!isSame) this.select(selection, { isEcho: true });
  }

  /** The name of the condition that the plots show. */
  get condition() {
    const { filter, waiting } = this.state;
    const names = this.report.conditions.map(([name]) => name);
    const wanted = [this.shown?.condition.name, filter.condition, waiting.condition];
    return wanted.find((name) => names.includes(name)) ?? names[0];
  }

  /** Show a state that the user has chosen, and tell the host. */
  change(state) {
    this.show(state);
    this.announce();
  }

  announce() {
    const scene = this.stage?.scene;
    const places = scene ? awayFromHome(scene, scene.boxes) : {};
    const { frames, view, plain_lines } = this.state;
    const figure = { frame: frames[view], plain_lines: plain_lines && Boolean(scene?.view.plain) };
    this.host.tell("state", { state: { ...this.state, places, ...figure } });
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

  /** Give the details of a row of the ranking or of the measurements, or of a node, in this tab. */
  inspect(selection) {
    this.setSelection(selection, false);
    this.open(document.body.dataset.tab === "findings" ? "findings" : "picture");
  }

  /** Select a measurement: as its node, if the picture shows that. */
  inspectMeasurement(row) {
    const { view, nodes } = this.shown;
    const node = nodeOf(this.report.measured, row, view, nodes);
    if (node < 0) this.inspect({ kind: "measured", row });
    else if (document.body.dataset.tab === "findings") this.inspect({ kind: "node", row: node });
    else this.select({ kind: "node", row: node });
  }

  /** Answer a click on the ranking. Beside Cytoscape, that draws a regulator's targets as well. */
  chooseRanked(row) {
    const isPathway = this.report.ranking.noun === "Pathway";
    if (!isPathway || !this.canDraw(row)) this.inspect({ kind: "ranked", row });
    if (this.canDraw(row) && (isPathway || !this.stage)) this.draw(row);
    if (this.selection) this.findings.ranking.reveal();
  }

  canDraw(row) {
    return Boolean(this.report.ranking.opens[row]) || this.report.can_draw;
  }

  /** Open the picture of a row of the ranking, or have the host make it. */
  draw(row) {
    const { names, opens } = this.report.ranking;
    if (!opens[row]) return this.host.tell("draw", { name: names[row] });
    const { view, gene } = opens[row];
    const around = { condition: this.condition, gene };
    const rank = gene && rankOfFirst(viewOf(this.report, { view }), around, FIRST_TARGETS);
    this.visit(view, { gene, rank });
  }

  /** Open a view in the present condition, with a new filter. */
  visit(view, filter) {
    if (this.stage) openTab("picture");
    this.change({
      ...this.state,
      view,
      waiting: {},
      filter: { condition: this.condition, ...filter },
    });
  }

  /** Return the row of the ranking that is selected, itself or as its node, or null. */
  rankedRow() {
    const { kind, row } = this.selection ?? {};
    if (kind !== "node") return kind === "ranked" ? row : null;
    const name = this.shown.view.nodes.name[row];
    const found = this.report.ranking?.opens.findIndex((its) => its?.gene === name);
    return found >= 0 ? found : null;
  }

  /** List the rows of the selected node, or of the selected edge's ends. */
  selectedNodes() {
    const { kind, row } = this.selection ?? {};
    const { source, target } = this.shown.view.edges;
    return kind === "edge" ? [source[row], target[row]] : kind === "node" ? [row] : [];
  }

  open(tab) {
    openTab(tab);
    this.show(this.state);
  }

  showView(view) {
    const { state, stage } = this;
    const isNew = view !== this.shown?.view;
    const shown = (this.shown = applyFilter(view, state.filter));
    const isGone = () => isNew || (stage && !isShown(shown, this.selection)); // Cytoscape tells
    if (isInPicture(this.selection) && isGone()) this.setSelection(null, true);
    if (isNew) this.showControls = buildControls(this, view);
    byId("title").textContent = [shown.title, shown.condition.title].filter(Boolean).join(", ");
    byId("title").title = byId("title").textContent;
    byId("caption").textContent = capitalised(
      [...shown.caption, ...aboutChanges(shown)].join("; "),
    );
    this.views.show(state.view);
    this.showControls(state.filter, shown);
    const colours = [view.colours, ...aboutChanges(shown).map((its) => `${capitalised(its)}.`)];
    for (const its of document.querySelectorAll(".colours")) its.textContent = colours.join(" ");
    showDetails(this, shown);
    stage?.present(shown, state, isInPicture(this.selection) ? this.selection : null);
  }

  setSelection(selection, isEcho) {
    this.selection = selection;
    const { place, nodes } = this.shown.view;
    const names = this.selectedNodes().map((node) => nodes.name[node]);
    const told = isInPicture(selection) ? { ...selection, view: place, names } : null;
    this.host.tell("select", { selection: told, isEcho });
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

/** Tell a "node" or an "edge" from a "ranked" or "measured" row, which only the page has. */
const isInPicture = (selection) => selection?.kind === "node" || selection?.kind === "edge";

/** Tell whether a selection passes the filter. A drawing's decoration has no details. */
const isShown = ({ view, nodes, edges }, { kind, row }) =>
  kind === "node" ? Boolean(nodes[row] && view.nodes.label[row]) : edges.includes(row);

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
