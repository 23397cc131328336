// The tabs: tables of what is shown and of the result, charts and the methods.

import { columnsIn, edgeName, linkTo } from "./details.js";
import { button, byId, el, fill, neighbour, table } from "./dom.js";
import { marksOf } from "./scene.js";
import { capitalised, counted, grouped, written } from "./wording.js";

const tabs = () => [...document.querySelectorAll("[role=tab]:not([hidden])")];

/** Fill in the charts and the methods, and leave out the tabs that have nothing to show. */
export function buildTabs(report, onOpen) {
  const paragraph = el("p", {}, report.methods);
  const select = button("Select, to copy", () => getSelection().selectAllChildren(paragraph));
  fill(byId("methods-text"), paragraph, select);
  const chart = ([name, svg]) => [
    el("h2", {}, capitalised(name)),
    el("img", { alt: `The chart ${name}`, src: `data:image/svg+xml;base64,${svg}` }),
  ];
  fill(byId("charts"), Object.entries(report.charts).map(chart));
  byId("charts-tab").hidden = !byId("charts").children.length;
  byId("picture-tab").hidden = !report.views.length;
  document.body.classList.toggle("no-picture", !report.views.length);
  byId("findings-tab").hidden = !report.findings.sentences.length && !report.log.length;
  byId("methods-tab").hidden = !report.methods;
  for (const tab of tabs()) {
    tab.onclick = () => onOpen(tab.getAttribute("aria-controls"));
    tab.onkeydown = ({ key }) => {
      const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const next = way && neighbour(tabs(), tabs().indexOf(tab), way);
      next?.focus();
      next?.click();
    };
  }
  const first = tabs().find(({ id }) => id !== "tables-tab") ?? tabs()[0];
  openTab(first.getAttribute("aria-controls"));
}

export function openTab(name) {
  document.body.dataset.tab = name;
  for (const tab of document.querySelectorAll("[role=tab]")) {
    const isOpen = tab.getAttribute("aria-controls") === name;
    Object.assign(tab, { ariaSelected: isOpen, tabIndex: isOpen ? 0 : -1 });
    byId(tab.getAttribute("aria-controls")).hidden = !isOpen;
  }
}

const ROWS_AT_ONCE = 200;

export class Tables {
  place = 0;
  order = null;
  most = ROWS_AT_ONCE;

  constructor(app) {
    this.app = app;
    byId("table-search").oninput = () => this.show();
    byId("table-more").onclick = () => {
      this.most += 5 * ROWS_AT_ONCE;
      this.show();
    };
    const shown = app.report.views.length ? ["Edges shown", "Nodes shown"] : [];
    this.place = app.report.tables.length ? shown.length : 0;
    const names = [...shown, ...app.report.tables.map(({ name }) => name)];
    fill(
      byId("table-names"),
      names.map((name, place) => button(name, () => this.choose(place))),
    );
  }

  show() {
    const { report, shown } = this.app;
    const own = shown ? [ofShown(shown, "edge"), ofShown(shown, "node")] : [];
    const { columns, rows, total, kind } = [...own, ...report.tables][this.place];
    const wanted = searchable(byId("table-search").value.trim());
    const holds = (cell) => cell !== null && searchable(written(cell)).includes(wanted);
    const found = rows.filter((row) => !wanted || row.some(holds));
    if (this.order) found.sort(comparing(...this.order));

    const linked = (row) =>
      row.place !== undefined ? [linkTo(this.app, kind, row.place, row[0]), ...row.slice(1)] : row;
    const headings = columns.map((name, k) =>
      button(name, () => this.sort(k), { className: "sort" }),
    );
    const made = table(headings, found.slice(0, this.most).map(linked), written);
    const [column, way] = this.order ?? [];
    made.tHead.rows[0].cells[column]?.setAttribute(
      "aria-sort",
      way > 0 ? "ascending" : "descending",
    );
    fill(byId("table"), made);
    const cut =
      total > rows.length ? `, among the first ${grouped(rows.length)} of ${grouped(total)}` : "";
    byId("table-count").textContent = counted(found.length, "row") + cut;
    byId("table-more").hidden = found.length <= this.most;
    [...byId("table-names").children].forEach((its, k) => (its.ariaPressed = k === this.place));
    return headings;
  }

  choose(place) {
    [this.place, this.order, this.most] = [place, null, ROWS_AT_ONCE];
    this.show();
  }

  sort(column) {
    this.order = [column, this.order?.[0] === column ? -this.order[1] : 1];
    this.show()[column].focus();
  }
}

const searchable = (text) => text.toLowerCase().replaceAll("−", "-");

/** Order rows by a column, with the empty cells last. */
const comparing = (k, way) => (a, b) =>
  (a[k] === null) - (b[k] === null) || way * ((a[k] > b[k]) - (a[k] < b[k]));

/** Tabulate what is shown. A drawing's edges are listed with their own numbers, and not by line. */
function ofShown(shown, kind) {
  const isOfParts = kind === "edge" && shown.parts;
  const { view, condition, edges } = isOfParts ? shown.parts : shown;
  const lineOf = new Map(isOfParts ? view.line_and_part.map(([line, part]) => [part, line]) : []);
  const drawn = new Set(marksOf(shown).map((mark) => mark[kind]));
  const places =
    kind === "edge"
      ? edges.filter((k) => isOfParts || drawn.has(k))
      : [...drawn].filter((k) => view.nodes.label[k]);
  const changing = columnsIn(view, kind, condition.name);
  const known = [...changing, ...view[`${kind}s`].facts].filter(({ cells }) =>
    places.some((k) => cells[k] !== null),
  );
  const heading = (its) =>
    changing.includes(its) && view.conditions.length > 1
      ? `${its.label}, ${condition.title}`
      : its.label;
  const nameOf = (k) => (kind === "edge" ? edgeName(view, k) : view.nodes.label[k]);
  const rowOf = (k) =>
    Object.assign([nameOf(k), ...known.map(({ cells }) => cells[k])], {
      place: isOfParts ? lineOf.get(k) : k,
    });
  return {
    kind,
    columns: [kind === "edge" ? "Edge" : "Node", ...known.map(heading)],
    rows: places.map(rowOf),
  };
}
