// The one state that all parts of the page show, and how it changes.
//
//   view     the view's place in the result
//   filter   a `Filter`, with only what this view and condition can take
//   waiting  the rest of the filter, for another view or condition
//   moved    for each arrangement, where the user has put nodes: x and y by row
//   frames   for each drawing, the corners of what the user has zoomed to, which a figure enlarges
//   plain_lines  whether a drawing's lines go without the colours of flux

import { conditionOf, nodesCalled } from "./filtering.js";

/** Make a state that is valid for a report out of anything, such as an older state. */
export function validState(report, state) {
  const view = report.views.find(({ place }) => place === state.view) ?? report.views[0];
  const wanted = { ...state.waiting, ...state.filter };
  const [filter, waiting] = [{}, {}];
  for (const [name, value] of view ? Object.entries(wanted) : []) {
    if (value === null || value === undefined || !(name in report.options)) continue;
    (canFilterBy(view, conditionOf(view, wanted), name, value) ? filter : waiting)[name] = value;
  }
  const { moved = {}, frames = {}, plain_lines = false } = state;
  return { view: view?.place, filter, waiting, moved, frames, plain_lines };
}

export const viewOf = (report, state) => report.views.find(({ place }) => place === state.view);

/** Tell whether a view has what one part of a filter needs, and for that value if one is given. */
export function canFilterBy(view, condition, name, value) {
  switch (name) {
    case "condition":
      return view.conditions.some((its) => its.name !== null && its.name === (value ?? its.name));
    case "rank":
      return view.opening.rank.some((rank) => rank > 1);
    case "top":
    case "bottom":
      return Boolean(condition.flux);
    case "min_flux":
    case "max_flux":
      return Boolean(condition.flux) && !view.opening.counts.length;
    case "max_fdr":
      return Boolean(condition.fdr);
    case "min_papers":
      return Boolean(view.edges.papers);
    case "changed":
      return Boolean(condition.changed);
    case "direct":
      return Boolean(view.edges.direct);
    case "types":
      return view.types.length > 1 && (value ?? []).every((type) => view.types.includes(type));
    case "gene":
      return value === undefined
        ? view.edges.source.length > 0
        : nodesCalled(view, value).length > 0;
    default:
      return view.nodes.stays.includes(1);
  }
}

/** Change parts of the filter. Null takes a part away. */
export const withFilter = (state, parts) => ({ ...state, filter: { ...state.filter, ...parts } });

/** Put some nodes of one arrangement at `places`: x and y by row. */
export function withPlaces(state, key, places) {
  return { ...state, moved: { ...state.moved, [key]: { ...state.moved[key], ...places } } };
}

/** Show the view as it opened, in the same condition. */
export function reset(state) {
  const condition = state.filter.condition ?? state.waiting.condition ?? null;
  const isOthers = ([key]) => key.split(" ")[0] !== String(state.view);
  const moved = Object.fromEntries(Object.entries(state.moved).filter(isOthers));
  const frames = { ...state.frames, [state.view]: null };
  return { view: state.view, filter: { condition }, moved, frames };
}
