// The measured genes and sites, as `outputs/page/measurements.py` describes them.

import { inAllConditions } from "./details.js";
import { button, el } from "./dom.js";

/** Return the cells of one quantity of the measurements in a condition, if there are any. */
export const measuredIn = ({ series }, quantity, condition) =>
  series.find(({ name }) => name === quantity)?.cells[condition];

export const labelOf = ({ name, label }, row) => label[row] || name[row];

export const hasChanged = ({ changed }, condition, row) => changed[condition]?.[row] === "1";

/** Give a measurement's details, and a way to a picture that has it. */
export function ofMeasured(app, _, row) {
  const { measured, views } = app.report;
  const name = measured.name[row];
  const hasIt = ({ nodes }) => nodes.name.some((its, k) => its === name && nodes.label[k]);
  const view = [app.shown.view, ...views].find(hasIt);
  const visit = () => {
    app.visit(view.place, { gene: name });
    app.inspectMeasurement(row);
  };
  return [
    name !== labelOf(measured, row) && el("p", { className: "quiet" }, name),
    inAllConditions(app, measured, row),
    view ? button("Show in the picture", visit) : el("p", {}, "No picture of this page has it."),
  ];
}
