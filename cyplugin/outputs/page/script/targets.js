// The details of a ranked regulator or pathway, and a regulator's targets with their evidence.

import { inAllConditions, plainFacts } from "./details.js";
import { button, el, fill, links, section, table } from "./dom.js";
import { hasChanged, labelOf, measuredIn } from "./measurements.js";
import { colourAt } from "./ranking.js";
import { ofPapers } from "./references.js";
import { ARROW_OF, counted, grouped, written } from "./wording.js";

export const FIRST_TARGETS = 40;

export function ofRanked(app, _, row) {
  const { ranking } = app.report;
  const leaders = ranking.leaders?.[app.condition] ?? [];
  const linkOf = (k) => button(ranking.labels[k], () => app.chooseRanked(k), { className: "link" });
  const echoes = [...leaders.keys()].filter((k) => k !== row && leaders[k] === row);
  return [
    plainFacts(ranking, row),
    (leaders[row] ?? row) !== row && section("It may only echo", links(linkOf(leaders[row]))),
    app.canDraw(row)
      ? app.stage && button("Show in the picture", () => app.draw(row))
      : ranking.noun === "Pathway" && el("p", {}, "This page has no drawing of it."),
    inAllConditions(app, ranking, row),
    ofTargets(app, row),
    echoes.length && section("It may account for", links(echoes.map(linkOf))),
  ];
}

/** List a regulator's measured targets, the changed ones first, with the evidence for each link. */
export function ofTargets(app, regulator) {
  const { ranking, measured, conditions } = app.report;
  if (!ranking.targets) return null;
  const targets = targetsOf(app, regulator);
  const { papers, databases } = ranking.targets;
  const columns = [
    ["", (target) => nameOfTarget(app, target)],
    ["log2 ratio", (target) => valueOfTarget(app, target)],
    measuredIn(measured, "fdr", app.condition) && ["FDR", (target) => target.fdr],
    papers.some((count) => count > 0) && ["Papers", (target) => papersOfTarget(app, target)],
    databases.some((count) => count > 1) && ["Data\u00ADbases", (target) => target.databases],
  ].filter(Boolean);
  const headings = columns.map(([heading]) => heading);
  const lineOf = (target) => columns.map(([, cellOf]) => cellOf(target));
  const list = el("div", { id: "targets" });
  const show = (most) => fill(list, table(headings, targets.slice(0, most).map(lineOf), written));
  const showAll = (event) => {
    event.target.remove();
    show(Infinity);
  };
  show(FIRST_TARGETS);

  const changed = targets.filter(({ isChanged }) => isChanged);
  const raised = changed.filter(({ sign, value }) => sign * value > 0).length;
  const ways = `: ${grouped(raised)} as if it were more active, and ${grouped(changed.length - raised)} less`;
  const all = counted(targets.length, "measurement");
  const [, title] = conditions.find(([name]) => name === app.condition);
  return section(
    conditions.length > 1 ? `Its targets, ${title}` : "Its targets",
    el(
      "p",
      {},
      `They have ${all}, of which ${grouped(changed.length)} changed (*)`,
      changed.length && ways,
      ".",
    ),
    list,
    targets.length > FIRST_TARGETS && button(`Show all ${grouped(targets.length)}`, showAll),
  );
}

/** Return the targets that have a value in the shown condition, each with its `row` and its link. */
function targetsOf({ report: { ranking, measured }, condition }, regulator) {
  const { bounds, row: rows, sign, papers, databases, references } = ranking.targets;
  const [values, fdr] = ["value", "fdr"].map((its) => measuredIn(measured, its, condition));
  const start = bounds[regulator];
  return rows
    .slice(start, bounds[regulator + 1])
    .map((row, k) => ({
      row,
      value: values?.[row] ?? null,
      fdr: fdr?.[row],
      isChanged: hasChanged(measured, condition, row),
      sign: sign[start + k],
      papers: papers[start + k],
      databases: databases[start + k],
      references: references[start + k],
    }))
    .filter(({ value }) => value !== null)
    .sort((a, b) => b.isChanged - a.isChanged || Math.abs(b.value) - Math.abs(a.value));
}

function nameOfTarget(app, { row, sign }) {
  const name = `${ARROW_OF[sign < 0 ? "inhibits" : "activates"]} ${labelOf(app.report.measured, row)}`;
  return button(name, () => app.inspectMeasurement(row), { className: "link" });
}

function valueOfTarget(app, { value, isChanged }) {
  const cell = el("span", { className: "value" }, written(value), isChanged && "*");
  if (isChanged) cell.style.background = colourAt(app.report.ramp, Math.sign(value) / 2);
  return cell;
}

/** Count a link's papers. A click on the count lists them in a line below, or takes that away. */
function papersOfTarget(app, { papers, references }) {
  if (!references) return el("span", { className: "value" }, written(papers));
  let cited = null;
  const toggle = ({ target }) => {
    const line = target.closest("tr");
    const cell = () =>
      el("td", { colSpan: line.cells.length }, ofPapers(app, "PubMed:", references.split(";")));
    cited ??= el("tr", {}, cell());
    if (cited.parentNode) cited.remove();
    else line.after(cited);
  };
  return button(written(papers), toggle, { className: "link value", title: "List the papers" });
}
