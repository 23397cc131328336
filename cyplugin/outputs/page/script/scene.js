// The shown marks at their places, from the back to the front, and what lies under a point.
//
// A node is where CyFlux laid it out, or where it was arranged here, unless the user has moved it.

import { arrange } from "./arranging.js";
import { sideToSide, stackRows } from "./cards.js";
import { applyFilter, countsOf, openingOf, touching } from "./filtering.js";
import { distance, distanceToCourse, dragged, extentOf, holds, leaving } from "./geometry.js";

const [MARGIN, LANE, WIDEST_LANE] = [22, 11, 12];
const LOOP = [
  [-8, 0],
  [-13, -9],
  [-9, -18],
  [0, -21],
  [9, -18],
  [13, -9],
  [8, 0],
];

/** List the marks of the nodes and edges that are shown, and of a drawing's decoration. */
export function marksOf({ view, nodes, edges }) {
  const isShown = new Uint8Array(view.edges.source.length);
  for (const row of edges) isShown[row] = 1;
  return view.marks.filter(({ node, edge }) =>
    edge === undefined ? node === undefined || nodes[node] : isShown[edge],
  );
}

export function sceneOf(shown, places) {
  const { view, nodes, edges } = shown;
  const boxes = { ...view.nodes, ...places };
  const { source, target } = view.edges;
  const home = homeOf(shown);
  const atHome = Array.from(nodes.keys(), (row) => isAtHome(home, places, row));
  const marks = marksOf(shown);
  const courses = new Map();
  let lanes;
  for (const mark of marks.filter(({ edge }) => edge !== undefined)) {
    const { edge } = mark;
    const ends = [source[edge], target[edge]];
    const points = home.courses ? home.courses[edge] : mark.points;
    const hasHardlyMoved = view.cards && points && ends.every((k) => atHome[view.cards.head[k]]);
    if (points && atHome[ends[0]] && atHome[ends[1]]) courses.set(edge, points);
    else if (view.extent || hasHardlyMoved) courses.set(edge, stretched(home, boxes, ends, points));
    else if (view.cards) courses.set(edge, sideToSide(boxes, ends));
    else courses.set(edge, straight(boxes, ends, (lanes ??= lanesOf(view, edges)).get(edge)));
  }
  const rows = marks.map(({ node }) => node).filter((row) => row !== undefined);
  const extent = view.extent ?? extentOf(rows, boxes, MARGIN);
  return { ...shown, boxes, marks, courses, rows, extent };
}

/** Return the named node at a point, else the nearest edge within `reach`, else null. */
export function elementAt({ view, boxes, rows, courses }, point, reach) {
  const node = rows.filter((row) => view.nodes.label[row] && holds(boxes, row, point)).pop();
  if (node !== undefined) return { kind: "node", row: node };
  let found = null;
  for (const [row, points] of courses) {
    const away = distanceToCourse(point, points);
    if (away < reach) [found, reach] = [{ kind: "edge", row }, away];
  }
  return found;
}

/** Return a node's edges or one edge, with their ends and whatever is drawn inside those. */
export function surroundings({ view, boxes, rows, edges }, { kind, row }) {
  const { source, target } = view.edges;
  const near = kind === "edge" ? [row] : edges.filter(touching(view, [row]));
  const ends = [...near.flatMap((k) => [source[k], target[k]]), ...(kind === "node" ? [row] : [])];
  const isInside = (k) => ends.some((end) => holds(boxes, end, [boxes.x[k], boxes.y[k]]));
  return { edges: new Set(near), nodes: new Set(view.extent ? rows.filter(isInside) : ends) };
}

/** Return the middle of a node, or of an edge's target and source. */
export function pointsOf({ view, boxes }, { kind, row }) {
  const rows = kind === "node" ? [row] : [view.edges.target[row], view.edges.source[row]];
  return rows.map((node) => [boxes.x[node], boxes.y[node]]);
}

/** A curator's line follows its ends, and so does one to a row that has moved up its card. */
function stretched(home, { x, y }, ends, points) {
  return dragged(points, ...ends.map((k) => [x[k] - home.x[k], y[k] - home.y[k]]));
}

/** Any other route holds only while both its ends are at home. */
function straight({ x, y, width, height }, [a, b], lane) {
  if (a === b) return LOOP.map(([across, down]) => [x[a] + across, y[a] - height[a] / 2 + down]);
  const centres = [
    [x[a], y[a]],
    [x[b], y[b]],
  ];
  const aside = lane / (distance(...centres) || 1);
  const [from, to] = centres.map((p) => [
    p[0] - (y[b] - y[a]) * aside,
    p[1] + (x[b] - x[a]) * aside,
  ]);
  return [
    leaving(from, to, centres[0], width[a], height[a]),
    leaving(to, from, centres[1], width[b], height[b]),
  ];
}

/** Set edges between the same two nodes side by side, as seen from each one's source. */
function lanesOf(view, edges) {
  const { source, target } = view.edges;
  const [siblings, lanes] = [new Map(), new Map()];
  for (const row of edges) {
    const [a, b] = [source[row], target[row]];
    const pair = Math.min(a, b) * view.nodes.name.length + Math.max(a, b);
    if (!siblings.get(pair)?.push(row)) siblings.set(pair, [row]);
  }
  for (const rows of siblings.values()) {
    const gap = Math.min(LANE, (2 * WIDEST_LANE) / rows.length);
    rows.forEach((row, k) => {
      lanes.set(row, gap * (k - (rows.length - 1) / 2) * (source[row] < target[row] ? 1 : -1));
    });
  }
  return lanes;
}

const REMEMBERED = 100;
const arrangements = new Map();

/** Return `x` and `y` by row, and a `key` that stays the same while only the user moves nodes. */
export function placesOf(shown, state) {
  const { key, x, y } = arrangementOf(shown, state.filter);
  const places = { key, x: [...x], y: [...y] };
  for (const [row, place] of Object.entries(state.moved[key] ?? {})) {
    [places.x[row], places.y[row]] = place;
  }
  if (shown.view.cards) stackRows(shown.view, shown.nodes, places);
  return places;
}

/** Return CyFlux's layout of a condition: `x`, `y` and `placed` by row, and any `courses`. */
function homeOf({ view, condition: { name, home } }) {
  const { x, y, placed } = view.nodes;
  if (!home) return { key: String(view.place), x, y, placed };
  const own = (usual, axis) => usual.map((place, row) => home.places[row]?.[axis] ?? place);
  const key = `${view.place} in ${name}`;
  return {
    key,
    x: own(x, 0),
    y: own(y, 1),
    placed: x.map((_, row) => row in home.places),
    courses: home.courses,
  };
}

/** Tell whether a node is where CyFlux has it, so that the routes to it still hold. */
function isAtHome(home, { x, y }, row) {
  return home.placed[row] && Math.abs(x[row] - home.x[row]) + Math.abs(y[row] - home.y[row]) < 0.01;
}

/** List the shown nodes that are not at home, as `shown_in` of `views/filters.py` takes them. */
export function awayFromHome(shown, places) {
  const [{ nodes }, home] = [shown, homeOf(shown)];
  const rows = [...nodes.keys()].filter((row) => nodes[row] && !isAtHome(home, places, row));
  return Object.fromEntries(rows.map((row) => [row, [places.x[row], places.y[row]]]));
}

function arrangementOf({ view, condition }, filter) {
  const own = homeOf({ view, condition });
  if (!view.nodes.stays.includes(0)) return own;
  const wider = widened(view, condition, filter);
  const key = `${view.place} ${JSON.stringify(Object.entries(wider).sort())}`;
  if (!arrangements.has(key)) {
    const { nodes, edges } = applyFilter(view, wider);
    const fits = nodes.every((isShown, row) => !isShown || own.placed[row]);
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
