// The state and the selection, and the one way from them to everything on the page.

import { arrange } from "./arranging.js";
import { buildControls } from "./controls.js";
import { showDetails } from "./details.js";
import { byId, fill } from "./dom.js";
import { applyFilter, nodesCalled } from "./filtering.js";
import { Host } from "./host.js";
import { showLegend } from "./legend.js";
import { awayFromHome, placesOf } from "./placing.js";
import { pointsOf, sceneOf } from "./scene.js";
import { Stage } from "./stage.js";
import { fitted, reset, viewOf, withFilter, withPlaces } from "./state.js";
import { Tables } from "./tables.js";
import { buildTabs, openTab } from "./tabs.js";
import { menu } from "./widgets.js";
import { capitalised } from "./wording.js";

const VIEW = { label: "View", help: "Which of the result's pictures to show." };

export class App {
  stage = new Stage();
  selection = null;

  constructor(report) {
    this.report = report;
    this.tables = new Tables(this);
    const choices = report.views.map(({ place, name }) => [place, name]);
    this.views = menu(VIEW, choices, (view) => this.change({ ...this.state, view }));
    fill(byId("views"), choices.length > 1 && this.views.element);
    buildTabs(report, (name) => this.open(name));
    this.show({});
    this.host = new Host({
      state: ({ state }) => this.show(state ?? {}),
      routes: (found) => this.#addRoutes(found),
    });
  }

  /** Show a state. */
  show(state) {
    this.state = fitted(this.report, state);
    const view = viewOf(this.report, this.state);
    if (view) this.#showView(view);
    if (document.body.dataset.tab === "tables") this.tables.show();
  }

  /** Show a state that the user has chosen, and tell the host. */
  change(state) {
    this.show(state);
    this.announce();
  }

  announce() {
    const { scene } = this.stage;
    this.host.tell("state", { state: { ...this.state, places: awayFromHome(scene, scene.boxes) } });
  }

  filter(parts) {
    this.change(withFilter(this.state, parts));
  }

  /** Show all the edges of one node or, with null, go back. */
  around(gene) {
    this.filter({ gene, ...(gene && { rank: null, top: null, bottom: null }) });
  }

  reset() {
    this.stage.release();
    this.#setSelection(null);
    this.change(reset(this.state));
  }

  move(row, [across, down]) {
    const { key, x, y } = this.stage.scene.boxes;
    const place = [x[row] + across, y[row] + down].map((value) => Math.round(10 * value) / 10);
    this.stage.hold();
    this.show(withPlaces(this.state, key, { [row]: place }));
  }

  /** Close the gaps that a filter has left. */
  tidy() {
    const { view, nodes, edges, rows, boxes } = this.stage.scene;
    const { x, y } = arrange(view, nodes, edges);
    const places = Object.fromEntries(rows.map((row) => [row, [x[row], y[row]]]));
    this.stage.release();
    this.change(withPlaces(this.state, boxes.key, places));
  }

  /** Select a node or an edge that is shown or, with null, nothing. */
  select(selection) {
    this.#setSelection(selection);
    this.stage.hold();
    this.open("picture");
    if (!selection) return;
    const points = pointsOf(this.stage.scene, selection);
    this.stage.look((camera) => points.forEach((point) => camera.reveal(point)));
  }

  /** Go to a node, and show its edges if the filter hides it. Tell whether there is one. */
  find(text) {
    const { view, nodes } = this.stage.scene;
    const begins = (row) => view.nodes.label[row].toLowerCase().startsWith(text.toLowerCase());
    const rows = [nodesCalled(view, text), [...nodes.keys()].filter(begins)].find(
      (its) => its.length,
    );
    if (!rows) return false;
    const row = rows.find((k) => nodes[k]) ?? rows[0];
    if (!nodes[row]) this.around(view.nodes.label[row]);
    this.select({ kind: "node", row });
    this.stage.look((camera) =>
      camera.visit(pointsOf(this.stage.scene, this.selection)[0], view.font),
    );
    return true;
  }

  open(tab) {
    openTab(tab);
    this.show(this.state);
  }

  #showView(view) {
    const { state, stage } = this;
    const shown = applyFilter(view, state.filter);
    const scene = sceneOf(shown, placesOf(shown, state));
    const isNew = view !== stage.scene?.view;
    if (this.selection) {
      const { kind, row } = this.selection;
      if (isNew || !(kind === "node" ? scene.nodes[row] : scene.courses.has(row)))
        this.#setSelection(null);
    }
    if (isNew) {
      this.showControls = buildControls(this, view);
      showLegend(view);
      byId("tidy").hidden = Boolean(view.extent);
    }
    byId("title").textContent = [shown.title, shown.condition.title].filter(Boolean).join(", ");
    byId("caption").textContent = capitalised(shown.caption.join("; "));
    byId("empty").hidden = scene.rows.length > 0;
    byId("save").disabled = scene.rows.length === 0;
    showDetails(this, shown);
    stage.show(scene, this.selection, `${scene.boxes.key} ${state.filter.gene}`);
    this.views.show(state.view);
    this.showControls(state.filter, shown);
  }

  #setSelection(selection) {
    this.selection = selection;
    const { place, nodes, edges } = this.stage.scene.view;
    const { kind, row } = selection ?? {};
    const rows = kind === "edge" ? [edges.source[row], edges.target[row]] : [row];
    const names = rows.map((node) => nodes.name[node]);
    this.host.tell("select", { selection: selection && { view: place, kind, row, names } });
  }

  #addRoutes({ view, row, routes }) {
    const { selection } = this;
    if (view !== this.state.view || selection?.kind !== "edge" || selection.row !== row) return;
    this.selection = { ...selection, routes };
    this.show(this.state);
  }
}
