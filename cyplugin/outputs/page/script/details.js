// All that is known of the selected node or edge.

import { button, byId, el, fill, table } from "./dom.js";
import { partsOf, touching } from "./filtering.js";
import { colourAt } from "./ranking.js";
import { hasChanged, labelOf, measuredIn } from "./volcano.js";
import { ARROW_OF, counted, grouped, listing, written } from "./wording.js";

const [MOST_EDGES, FEW_PAPERS, FIRST_TARGETS] = [200, 12, 40];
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
  const links = own.slice(0, MOST_EDGES).map((k) => linkTo(app, "edge", k, edgeName(view, k)));
  return [
    name[row] !== label[row] && el("p", { className: "quiet" }, name[row]),
    plainFacts(view.nodes, row),
    byCondition(shown, "node", row),
    app.rankedRow() !== null && ofTargets(app, app.rankedRow()),
    ofSites(shown, row),
    ofMatches(app.report.matches, name[row]),
    section(
      `${counted(own.length, view.parts ? "line" : "edge")} shown`,
      el("div", { className: "links" }, links),
    ),
    document.body.dataset.tab === "findings"
      ? button("Show in the picture", () => app.select({ kind: "node", row }))
      : shown.centre?.includes(row)
        ? button("Back to the whole view", () => app.around(null))
        : button("Show all its edges", () => app.around(label[row])),
  ];
}

function ofRanked(app, _, row) {
  const { ranking, can_draw } = app.report;
  const leaders = ranking.leaders?.[app.condition] ?? [];
  const links = (rows) =>
    el(
      "div",
      { className: "links" },
      rows.map((k) =>
        button(ranking.labels[k], () => app.inspect({ kind: "ranked", row: k }), {
          className: "link",
        }),
      ),
    );
  const echoes = [...leaders.keys()].filter((k) => k !== row && leaders[k] === row);
  return [
    plainFacts(ranking, row),
    inAllConditions(app, ranking, row),
    (leaders[row] ?? row) !== row && section("It may only echo", links([leaders[row]])),
    ranking.opens[row] || can_draw
      ? button("Show in the picture", () => app.draw(row))
      : ranking.noun === "Pathway" && el("p", {}, "This page has no drawing of it."),
    ofTargets(app, row),
    echoes.length && section("It may account for", links(echoes)),
  ];
}

/** List a regulator's measured targets, the changed ones first, with the evidence for each link. */
function ofTargets(app, regulator) {
  const { ranking, measured, ramp } = app.report;
  if (!ranking.targets) return null;
  const { bounds, row, sign, papers, databases } = ranking.targets;
  const [values, fdr] = ["value", "fdr"].map((its) => measuredIn(measured, its, app.condition));
  const changed = (k) => hasChanged(measured, app.condition, row[k]);
  const size = (k) => Math.abs(values[row[k]]) + 1e3 * changed(k);
  const length = bounds[regulator + 1] - bounds[regulator];
  const links = Array.from({ length }, (_, k) => bounds[regulator] + k)
    .filter((k) => (values?.[row[k]] ?? null) !== null)
    .sort((a, b) => size(b) - size(a));
  const lineOf = (k) => {
    const [value, isChanged] = [values[row[k]], changed(k)];
    const name = `${ARROW_OF[sign[k] < 0 ? "inhibits" : "activates"]} ${labelOf(measured, row[k])}`;
    const number = el("span", { className: "value" }, written(value) + (isChanged ? "*" : ""));
    if (isChanged) number.style.background = colourAt(ramp, Math.sign(value) / 2);
    return [
      button(name, () => app.inspectMeasurement(row[k]), { className: "link" }),
      number,
      ...(fdr ? [fdr[row[k]]] : []),
      papers[k],
      databases[k],
    ];
  };
  const headings = ["", "log2 ratio", ...(fdr ? ["FDR"] : []), "Papers", "Databases"];
  const list = el("div", { id: "targets" });
  const show = (most) => fill(list, table(headings, links.slice(0, most).map(lineOf), written));
  const showAll = ({ target }) => {
    target.remove();
    show(Infinity);
  };
  show(FIRST_TARGETS);
  const moved = links.filter(changed);
  const raised = moved.filter((k) => sign[k] * values[row[k]] > 0).length;
  return section(
    "Its targets",
    el(
      "p",
      {},
      `Of ${counted(links.length, "measurement")}, ${grouped(moved.length)} changed (*): ` +
        `${grouped(raised)} as if it were more active, and ${grouped(moved.length - raised)} less.`,
    ),
    list,
    links.length > FIRST_TARGETS && button(`Show all ${grouped(links.length)}`, showAll),
  );
}

function ofMeasured(app, _, row) {
  const { measured, views } = app.report;
  const name = measured.name[row];
  const holds = ({ nodes }) => nodes.name.some((its, k) => its === name && nodes.label[k]);
  const view = [app.shown.view, ...views].find(holds);
  const visit = () => {
    app.visit(view.place, name);
    app.inspectMeasurement(row);
  };
  return [
    name !== labelOf(measured, row) && el("p", { className: "quiet" }, name),
    inAllConditions(app, measured, row),
    view ? button("Show in the picture", visit) : el("p", {}, "No picture of this page has it."),
  ];
}

/** Tabulate a row of the ranking or of the measurements. */
function inAllConditions({ report, condition }, { series }, row) {
  if (report.conditions.length === 1) {
    return plainFacts(
      { facts: series.map((its) => ({ ...its, cells: its.cells[condition] })) },
      row,
    );
  }
  const conditions = report.conditions.map(([name, title]) => ({ name, title }));
  const headings = series.map(({ label, help }) => el("span", { title: help }, label));
  const rows = conditions.map(({ name }) => [
    name,
    ...series.map(({ cells }) => cells[name]?.[row]),
  ]);
  return conditionTable(headings, rows, { conditions }, { name: condition });
}

/** Say that a line is pooled, and give each of its edges' own numbers. */
function ofPooled(app, shown, row, rows) {
  const { view, condition } = shown.parts;
  const known = columnsIn(view, "edge", condition.name);
  const lines = rows.map((k) => [edgeName(view, k), ...known.map(({ cells }) => cells[k])]);
  const headings = known.map(({ label, help }) => el("span", { title: help }, label));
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
    section(
      "Its ends",
      el(
        "div",
        { className: "links" },
        ends.map((node, k) => linkTo(app, "node", node, labels[k])),
      ),
    ),
  ];
}

function plainFacts({ facts }, row) {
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
  const headings = [...about.values()].map(({ label, help }) => el("span", { title: help }, label));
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

const stepsOf = ({ edges }, row) => (edges.routes[row] ?? []).map((k) => edges.steps[k]);

/** Write steps as "A → B ⊣ C". */
function chain(steps) {
  const arrow = ({ directed, sign }) =>
    ARROW_OF[directed ? ["inhibits", "unsigned", "activates"][sign + 1] : "none"];
  return [steps[0].source, ...steps.map((step) => `${arrow(step)} ${step.target}`)].join(" ");
}

function ofRoute(app, { steps, probability, sign }) {
  const effect = { 1: "activates", "-1": "inhibits" }[sign];
  const notes = [probability && `probability ${written(probability)}`, effect].filter(Boolean);
  const facts = notes.length && el("span", { className: "quiet" }, ` (${notes.join(", ")})`);
  const name = (step) => (steps.length > 1 ? `${chain([step])}:` : "PubMed:");
  const cited = steps.map((its) => its.papers.length && ofPapers(app, name(its), its.papers));
  return el("div", { className: "route" }, el("p", {}, chain(steps), facts), cited);
}

/** Link a step's papers. A long list is folded. */
function ofPapers(app, name, papers) {
  const links = papers.map((id) => toPubMed(app, id));
  const [first, rest] = [links.slice(0, FEW_PAPERS), links.slice(FEW_PAPERS)];
  const more = rest.length && el("details", {}, el("summary", {}, `${rest.length} more`), rest);
  return el("div", { className: "cited" }, `${name} `, first, more);
}

/** Link a paper. In Cytoscape's pane a link would replace the page, so the host opens it. */
function toPubMed(app, id) {
  const title = "Open in PubMed";
  const href = `https://pubmed.ncbi.nlm.nih.gov/${encodeURIComponent(id)}/`;
  const link = app.stage
    ? el("a", { href, target: "_blank", rel: "noreferrer", title }, id)
    : button(id, () => app.host.tell("paper", { id }), { className: "link", title });
  return [link, " "];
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

const scrolling = (content) => el("div", { className: "scrolling" }, content);

const section = (heading, ...content) => [el("h3", {}, heading), content];

const MOST_NAMED = 3;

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

export const titleOfCondition = ({ conditions }, name) =>
  conditions.find((its) => its.name === name)?.title ?? name;

/** List the columns of nodes or edges that hold in one condition. */
export function columnsIn(view, kind, name) {
  const series = view[`${kind}s`].series.filter(({ cells }) => Array.isArray(cells[name]));
  const columns = series.map((column) => ({ ...column, cells: column.cells[name] }));
  const flux = kind === "edge" && view.conditions.find((its) => its.name === name)?.flux;
  return flux ? [{ ...view.flux, cells: flux }, ...columns] : columns;
}
