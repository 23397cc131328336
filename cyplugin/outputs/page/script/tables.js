// The tab of tables: what the picture shows, and the result's further tables.

import { linkTo } from "./details.js";
import { button, byId, fill, table } from "./dom.js";
import { columnsIn, edgeName } from "./facts.js";
import { counted, grouped, written } from "./wording.js";

const ROWS_AT_ONCE = 200;

export class Tables {
  #place = 0;
  #order = null;
  #most = ROWS_AT_ONCE;

  constructor(app) {
    this.app = app;
    byId("table-search").oninput = () => this.show();
    byId("table-more").onclick = () => {
      this.#most += 5 * ROWS_AT_ONCE;
      this.show();
    };
    const shown = app.report.views.length ? ["Edges shown", "Nodes shown"] : [];
    this.#place = app.report.tables.length ? shown.length : 0;
    const names = [...shown, ...app.report.tables.map(({ name }) => name)];
    fill(
      byId("table-names"),
      names.map((name, place) => button(name, () => this.#choose(place))),
    );
  }

  show() {
    const { report, stage } = this.app;
    const shown = stage.scene ? [ofShown(stage.scene, "edge"), ofShown(stage.scene, "node")] : [];
    const { columns, rows, total, file, kind } = [...shown, ...report.tables][this.#place];
    const wanted = searchable(byId("table-search").value.trim());
    const holds = (cell) => cell !== null && searchable(written(cell)).includes(wanted);
    const found = rows.filter((row) => !wanted || row.some(holds));
    if (this.#order) found.sort(comparing(...this.#order));

    const linked = (row) =>
      kind ? [linkTo(this.app, kind, row.place, row[0]), ...row.slice(1)] : row;
    const headings = columns.map((name, k) =>
      button(name, () => this.#sort(k), { className: "sort" }),
    );
    const made = table(headings, found.slice(0, this.#most).map(linked), written);
    const [column, way] = this.#order ?? [];
    made.tHead.rows[0].cells[column]?.setAttribute(
      "aria-sort",
      way > 0 ? "ascending" : "descending",
    );
    fill(byId("table"), made);
    const cut =
      total > rows.length
        ? `, of the first ${grouped(rows.length)}; ${file} has ${grouped(total)}`
        : "";
    byId("table-count").textContent = counted(found.length, "row") + cut;
    byId("table-more").hidden = found.length <= this.#most;
    [...byId("table-names").children].forEach((its, k) => (its.ariaPressed = k === this.#place));
    return headings;
  }

  #choose(place) {
    [this.#place, this.#order, this.#most] = [place, null, ROWS_AT_ONCE];
    this.show();
  }

  #sort(column) {
    this.#order = [column, this.#order?.[0] === column ? -this.#order[1] : 1];
    this.show()[column].focus();
  }
}

const searchable = (text) => text.toLowerCase().replaceAll("−", "-");

/** Order rows by a column, with the empty cells last. */
const comparing = (k, way) => (a, b) =>
  (a[k] === null) - (b[k] === null) || way * ((a[k] > b[k]) - (a[k] < b[k]));

function ofShown({ view, condition, courses, edges, rows }, kind) {
  const places =
    kind === "edge" ? edges.filter((k) => courses.has(k)) : rows.filter((k) => view.nodes.label[k]);
  const changing = columnsIn(view, kind, condition.name);
  const known = [...changing, ...view[`${kind}s`].facts].filter(({ cells }) =>
    places.some((k) => cells[k] !== null),
  );
  const heading = (its) =>
    changing.includes(its) && view.conditions.length > 1
      ? `${its.label}, ${condition.title}`
      : its.label;
  const nameOf = (k) => (kind === "edge" ? edgeName(view, k) : view.nodes.label[k]);
  const rowOf = (place) =>
    Object.assign([nameOf(place), ...known.map(({ cells }) => cells[place])], { place });
  return {
    kind,
    columns: [kind === "edge" ? "Edge" : "Node", ...known.map(heading)],
    rows: places.map(rowOf),
  };
}
