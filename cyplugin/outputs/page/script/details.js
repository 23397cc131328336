// The details of what is selected, and all that is known of a node or an edge.

import { button, byId, el, fill, links, scrolling, section, table } from "./dom.js";
import { partsOf, touching } from "./filtering.js";
import { labelOf, ofMeasured } from "./measurements.js";
import { ofPapers, ofRoute, stepsOf } from "./references.js";
import { ofRanked, ofTargets } from "./targets.js";
import { ARROW_OF, counted, listing, written } from "./wording.js";

const [MOST_EDGES, MOST_NAMED] = [200, 3];
const SIGNS = {
  activates: (a, b, isLevel) => `${a} ${isLevel ? "raises" : "activates"} ${b}.`,
  inhibits: (a, b, isLevel) => `${a} ${isLevel ? "lowers" : "inhibits"} ${b}.`,
  unsigned: (a, b) => `${a} acts on ${b}, with a sign that is unknown or mixed.`,
  none: (a, b) => `${a} and ${b} interact, in no known direction.`,
};

export function showDetails(app, shown) {
  const { selection } = app;
  const hadFocus = byId("details-body").contains(document.activeElement);
  byId("details").hidden = !selection;
  document.body.classList.toggle("has-selection", Boolean(selection));
  if (!selection) return;
  const { view } = shown;
  const { kind, row } = selection;
  const [title, body] = {
    node: [() => view.nodes.label[row], ofNode],
    edge: [() => edgeName(view, row), ofEdge],
    ranked: [() => app.report.ranking.labels[row], ofRanked],
    measured: [() => labelOf(app.report.measured, row), ofMeasured],
  }[kind];
  byId("details-title").textContent = title();
  fill(byId("details-body"), body(app, shown, row));
  const now = byId("details-body").querySelector("[aria-current]");
  if (now) now.closest(".scrolling").scrollTop = now.offsetTop - 4 * now.offsetHeight;
  if (hadFocus) byId("details-title").focus();
}

function ofNode(app, shown, row) {
  const { view, edges } = shown;
  const { name, label } = view.nodes;
  const own = edges.filter(touching(view, [row]));
  const named = own.slice(0, MOST_EDGES).map((k) => linkTo(app, "edge", k, edgeName(view, k)));
  return [
    name[row] !== label[row] && el("p", { className: "quiet" }, name[row]),
    plainFacts(view.nodes, row),
    byCondition(shown, "node", row),
    app.rankedRow() !== null && ofTargets(app, app.rankedRow()),
    ofSites(shown, row),
    ofMatches(app.report.matches, name[row]),
    section(`${counted(own.length, view.parts ? "line" : "edge")} shown`, links(named)),
    document.body.dataset.tab === "findings"
      ? button("Show in the picture", () => app.select({ kind: "node", row }))
      : shown.centre?.includes(row)
        ? button("Back to the whole view", () => app.around(null))
        : button("Show all its edges", () => app.around(label[row])),
  ];
}

/** Say that a line is pooled, and give each of its edges' own numbers. */
function ofPooled(app, shown, row, rows) {
  const { view, condition } = shown.parts;
  const known = columnsIn(view, "edge", condition.name);
  const lines = rows.map((k) => [edgeName(view, k), ...known.map(({ cells }) => cells[k])]);
  const headings = known.map(explained);
  const mean = shown.condition.flux?.[row] ?? null;
  const papers = new Set(rows.flatMap((k) => stepsOf(view, k).flatMap((step) => step.papers)));
  return [
    el(
      "p",
      {},
      `This line stands for ${counted(rows.length, "edge")}.`,
      mean !== null && ` Their mean ${view.flux.label.toLowerCase()} is ${written(mean)}.`,
    ),
    section(
      view.conditions.length > 1 ? `Each edge, ${condition.title}` : "Each edge",
      scrolling(table(["", ...headings], lines, written)),
    ),
    papers.size && section("References", ofPapers(app, "PubMed:", [...papers])),
  ];
}

function ofEdge(app, shown, row) {
  const { view } = shown;
  const pooled = view.parts ? partsOf(view, [row]) : [];
  if (pooled.length > 1) return ofPooled(app, shown, row, pooled);
  const { source, target, head, direct } = view.edges;
  const ends = [source[row], target[row]].filter((node) => view.nodes.label[node]);
  const labels = ends.map((node) => view.nodes.label[node]);
  const steps = stepsOf(view, row);
  const isRoute = Boolean(direct) || steps.length > 1 || ends.length < 2;
  const saysMore = steps.some(({ papers }) => isRoute || papers.length);
  const routes = app.selection.routes ?? (saysMore ? [{ steps }] : []);
  const heading = isRoute ? `Likeliest route${routes.length > 1 ? "s" : ""}` : "References";
  return [
    ends.length === 2 &&
      head?.[row] &&
      el("p", {}, SIGNS[head[row]](...labels, view.edges.of_levels?.[row])),
    plainFacts(view.edges, row),
    byCondition(shown, "edge", row),
    routes.length &&
      section(
        heading,
        routes.map((its) => ofRoute(app, its)),
      ),
    section("Its ends", links(ends.map((node, k) => linkTo(app, "node", node, labels[k])))),
  ];
}

/** Head a column with its label, and its meaning as a tooltip. */
const explained = ({ label, help }) => el("span", { title: help }, label);

export function plainFacts({ facts }, row) {
  const known = facts.filter(({ cells }) => cells[row] !== null && cells[row] !== "");
  const entry = ({ label, help, cells }) => [
    el("dt", { title: help }, label),
    el("dd", {}, written(cells[row])),
  ];
  return known.length && el("dl", {}, known.map(entry));
}

function byCondition({ view, condition }, kind, row) {
  const names = [...new Set([...view.conditions.map(({ name }) => name), ...view.measured])];
  const [about, lines] = [new Map(), []];
  for (const name of names) {
    const known = columnsIn(view, kind, name).filter(({ cells }) => cells[row] !== null);
    known.forEach((column) => about.set(column.label, column));
    if (known.length)
      lines.push([name, new Map(known.map(({ label, cells }) => [label, cells[row]]))]);
  }
  if (!lines.length) return kind === "node" && view.measured.length && el("p", {}, "Not measured.");
  const own = about.has("Activity") && about.get("log2 ratio");
  if (own) {
    about.delete(own.label); // it goes last, since a regulator's FDR is that of its activity
    about.set(own.label, { ...own, label: `Own ${own.label}` });
  }
  const headings = [...about.values()].map(explained);
  const rows = lines.map(([name, cells]) => [
    name,
    ...[...about.keys()].map((key) => cells.get(key)),
  ]);
  return conditionTable(headings, rows, view, condition);
}

function ofSites({ view, condition }, row) {
  const lines = Object.entries(view.nodes.sites).map(([name, cells]) => [name, cells[row]]);
  const sites = lines[0]?.[1] ?? [];
  if (!sites.length) return null;
  const cell = ([, value, changed] = []) => (changed ? el("b", {}, `${written(value)}*`) : value);
  const rows = sites.map(([name], k) => [name, ...lines.map(([, its]) => cell(its[k]))]);
  const heading = ([name]) =>
    el(name === condition.name ? "b" : "span", {}, titleOfCondition(view, name));
  const values = table(["", ...lines.map(heading)], rows, written);
  const hasStar = lines.some(([, its]) => its.some(([, , changed]) => changed));
  return section(
    "Sites and antibodies",
    scrolling(values),
    hasStar && el("p", { className: "quiet" }, "* changed"),
  );
}

function ofMatches({ columns, rows }, name) {
  const place = columns.indexOf("node");
  const others = (cells) => cells.filter((_, k) => k !== place);
  const own = rows.filter((cells) => cells[place] === name).map(others);
  return (
    own.length && section("Rows of the table", scrolling(table(others(columns), own, written)))
  );
}

/** Tabulate a row of the ranking or of the measurements. */
export function inAllConditions({ report, condition }, { series }, row) {
  if (report.conditions.length === 1) {
    const facts = series.map((its) => ({ ...its, cells: its.cells[condition] }));
    return plainFacts({ facts }, row);
  }
  const conditions = report.conditions.map(([name, title]) => ({ name, title }));
  const lineOf = ({ name }) => [name, ...series.map(({ cells }) => cells[name]?.[row])];
  return conditionTable(
    series.map(explained),
    conditions.map(lineOf),
    { conditions },
    { name: condition },
  );
}

function conditionTable(headings, rows, view, condition) {
  const titled = rows.map(([name, ...cells]) => [titleOfCondition(view, name), ...cells]);
  const made = table(["", ...headings], titled, written);
  const now = rows.findIndex(([name]) => name === condition.name);
  if (rows.length > 1) made.tBodies[0].rows[now]?.setAttribute("aria-current", true);
  return scrolling(made);
}

export const linkTo = (app, kind, row, text) =>
  button(text, () => app.select({ kind, row }), { className: "link" });

/** Name an edge by its ends, and a drawing's line by the edges that it stands for. */
export function edgeName(view, row) {
  const { source, target, head, members } = view.edges;
  const arrow = ` ${ARROW_OF[head?.[row] ?? "activates"]} `;
  const named = (labels) => listing([...new Set(labels)], MOST_NAMED);
  const own = view.parts ? partsOf(view, [row]) : [];
  if (own.length) {
    const { nodes, edges } = view.parts;
    const ends = [edges.source, edges.target].map((end) => own.map((k) => nodes.label[end[k]]));
    return ends.map(named).join(arrow) + (own.length > 1 ? ` (pooled from ${own.length})` : "");
  }
  const ends = [source[row], target[row]].map((node) => view.nodes.label[node]);
  const group = named(members?.[row] ?? []);
  if (ends.every(Boolean) || (ends.some(Boolean) && group))
    return ends.map((label) => label || group).join(arrow);
  const steps = stepsOf(view, row);
  if (!steps.length) return "A line of the drawing";
  return steps[0].source + arrow + steps[steps.length - 1].target;
}

const titleOfCondition = ({ conditions }, name) =>
  conditions.find((its) => its.name === name)?.title ?? name;

/** List the columns of nodes or edges that hold in one condition. */
export function columnsIn(view, kind, name) {
  const series = view[`${kind}s`].series.filter(({ cells }) => Array.isArray(cells[name]));
  const columns = series.map((column) => ({ ...column, cells: column.cells[name] }));
  const flux = kind === "edge" && view.conditions.find((its) => its.name === name)?.flux;
  return flux ? [{ ...view.flux, cells: flux }, ...columns] : columns;
}
