// The measured genes and sites, as `outputs/page/measurements.py` describes them.

import { inAllConditions } from "./details.js";
import { button, el } from "./dom.js";

/** Return the cells of one quantity of the measurements in a condition, if there are any. */
export const measuredIn = ({ series }, quantity, condition) =>
  series.find(({ name }) => name === quantity)?.cells[condition];

export const labelOf = ({ name, label }, row) => label[row] || name[row];

export const hasChanged = ({ changed }, condition, row) => changed[condition]?.[row] === "1";

export const hasNode = ({ name }, row) => row < name.length;

/** Find the node of a view that a measurement belongs to, among those that are `shown`, or -1. */
export function nodeOf({ rows_of_nodes }, row, { nodes }, shown = null) {
  const names = rows_of_nodes.filter(([, rows]) => rows.includes(row)).map(([name]) => name);
  const isShown = (k) => nodes.label[k] && (!shown || shown[k]);
  return nodes.name.findIndex((name, k) => names.includes(name) && isShown(k));
}

/** Give a measurement's details, and a way to a picture that has it. */
export function ofMeasured(app, _, row) {
  const { measured, views } = app.report;
  const name = measured.name[row];
  const view = [app.shown.view, ...views].find((its) => nodeOf(measured, row, its) >= 0);
  const visit = () => {
    app.visit(view.place, { gene: view.nodes.name[nodeOf(measured, row, view)] });
    app.inspectMeasurement(row);
  };
  return [
    name !== labelOf(measured, row) && el("p", { className: "quiet" }, name),
    inAllConditions(app, measured, row),
    view ? button("Show in the picture", visit) : el("p", {}, "No picture of this page has it."),
  ];
}
