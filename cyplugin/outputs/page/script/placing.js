// Where the shown nodes are: as CyFlux laid them out, or arranged here, and then moved by the user.

import { arrange } from "./arranging.js";
import { applyFilter, countsOf, openingOf } from "./filtering.js";

const REMEMBERED = 100;
const arrangements = new Map();

/** Return `x` and `y` by row, and a `key` that stays the same while only the user moves nodes. */
export function placesOf(shown, state) {
  const { key, x, y } = arrangementOf(shown, state.filter);
  const places = { key, x: [...x], y: [...y] };
  for (const [row, place] of Object.entries(state.moved[key] ?? {})) {
    [places.x[row], places.y[row]] = place;
  }
  return places;
}

/** Tell whether a node is where its view has it, so that the routes to it still hold. */
export function isAtHome({ nodes }, { x, y }, row) {
  return nodes.placed[row] && x[row] === nodes.x[row] && y[row] === nodes.y[row];
}

/** List the shown nodes that are not at home, as `views/filters/state.py` takes them. */
export function awayFromHome({ view, nodes }, places) {
  const rows = [...nodes.keys()].filter((row) => nodes[row] && !isAtHome(view, places, row));
  return Object.fromEntries(rows.map((row) => [row, [places.x[row], places.y[row]]]));
}

function arrangementOf({ view, condition }, filter) {
  const own = { key: String(view.place), x: view.nodes.x, y: view.nodes.y };
  if (!view.nodes.stays.includes(0)) return own;
  const wider = widened(view, condition, filter);
  const key = `${view.place} ${JSON.stringify(Object.entries(wider).sort())}`;
  if (!arrangements.has(key)) {
    const { nodes, edges } = applyFilter(view, wider);
    const fits = nodes.every((isShown, row) => !isShown || view.nodes.placed[row]);
    if (arrangements.size > REMEMBERED) arrangements.clear();
    arrangements.set(key, fits && !filter.gene ? own : { key, ...arrange(view, nodes, edges) });
  }
  return arrangements.get(key);
}

/** Widen a filter to a whole picture, within which asking for fewer edges moves nothing. */
function widened(view, condition, filter) {
  if (filter.gene) return { gene: filter.gene };
  const wider = { ...filter, condition: condition.name };
  const [usual] = openingOf(view, condition).counts;
  if (!usual) return wider;
  for (const [side, count] of countsOf(view, condition, filter)) {
    wider[side === "highest" ? "top" : "bottom"] = Math.max(count, usual[1]);
  }
  return wider;
}
