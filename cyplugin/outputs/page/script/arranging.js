// A quick layout, for the pictures that a filter makes of nodes that CyFlux has not laid out.
//
// Each connected part is spread by stress, with stochastic gradient descent,
// unless it is one crowded hub. Its boxes are set apart, and the parts are packed.
// A few proteins' cards go in columns instead.

import { stackRows } from "./cards.js";
import { extentOf } from "./geometry.js";

const [SHORTEST, LONGEST, PER_NEIGHBOUR] = [92, 460, 13];
const FLATTENING = 0.66; // boxes are wider than high
const [MOST_TERMS, FEWEST_PIVOTS, ROUNDS] = [12000, 6, 24];
const [CLEARANCE, PART_GAP, ASPECT] = [12, 26, 1.3];
const [MOST_IN_A_RING, SEED_GAP] = [36, 48];
const [MOST_IN_COLUMNS, COLUMN_GAP, CARD_GAP] = [60, 110, 20];
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Return `x` and `y` by row, for a mask of nodes and the rows of the edges between them. */
export function arrange(view, nodes, edges) {
  const { source, target } = view.edges;
  const boxes = { ...view.nodes, x: [...view.nodes.x], y: [...view.nodes.y] };
  const boxOf = (row) => view.cards?.head[row] ?? row;
  const rows = [...nodes.keys()].filter((row) => nodes[row] && boxOf(row) === row);
  if (view.cards) boxes.height = stackRows(view, nodes, boxes);
  const [neighbours, targets] = [0, 1].map(() => Array.from(nodes, () => []));
  for (const [a, b] of edges.map((row) => [source[row], boxOf(target[row])])) {
    if (a === b) continue;
    targets[a].push(b);
    neighbours[a].push(b);
    neighbours[b].push(a);
  }
  const hubsFirst = (a, b) => neighbours[b].length - neighbours[a].length;
  const [parts, seen] = [[], new Set()];
  for (const row of rows.sort(hubsFirst)) {
    if (seen.has(row)) continue;
    const part = [...distancesFrom(row, neighbours).keys()].sort(hubsFirst);
    part.forEach((member) => seen.add(member));
    if (view.cards && part.length <= MOST_IN_COLUMNS) inColumns(part, targets, neighbours, boxes);
    else byStress(part, neighbours, boxes);
    parts.push(part);
  }
  pack(parts, boxes);
  for (const row of rows) boxes.y[row] -= (boxes.height[row] - view.nodes.height[row]) / 2;
  return { x: boxes.x.map(Math.round), y: boxes.y.map(Math.round) };
}

/** Spread a part, whose first node is its hub. */
function byStress(part, neighbours, boxes) {
  sow(part, boxes);
  const isCrowd =
    part.length > MOST_IN_A_RING && new Set(neighbours[part[0]]).size >= part.length - 1;
  if (!isCrowd) relax(part, neighbours, boxes);
  for (const member of part) boxes.y[member] *= FLATTENING;
  setApart(part, boxes);
}

/** Search breadth first from the sources, so that no edge to the right skips a column. */
function inColumns(part, targets, neighbours, { x, y, width, height }) {
  const isTarget = new Set(part.flatMap((row) => targets[row]));
  const level = new Map(part.filter((row) => !isTarget.has(row)).map((row) => [row, 0]));
  for (const start of [null, ...part]) {
    if (level.has(start)) continue;
    if (start !== null) level.set(start, 0); // in a cycle that no source reaches
    for (const [a, own] of level)
      for (const b of targets[a]) if (!level.has(b)) level.set(b, own + 1);
  }
  const levels = [...new Set(level.values())].sort((a, b) => a - b);
  const columns = levels.map((own) => part.filter((row) => level.get(row) === own));
  const lengthOf = (column) => column.reduce((sum, row) => sum + height[row] + CARD_GAP, 0);
  const gap = COLUMN_GAP + Math.max(...columns.map(lengthOf)) / 8;
  const pull = (row) => neighbours[row].reduce((sum, k) => sum + y[k], 0) / neighbours[row].length;
  for (const row of part) y[row] = 0;
  for (let round = 0; round < 3; round++) {
    let left = 0;
    for (const column of columns) {
      const across = Math.max(...column.map((row) => width[row]));
      let top = -lengthOf(column) / 2;
      for (const row of column.sort((a, b) => pull(a) - pull(b))) {
        [x[row], y[row]] = [left + across / 2, top + height[row] / 2];
        top += height[row] + CARD_GAP;
      }
      left += across + gap;
    }
  }
}

/** Make a hub's edges long enough for its neighbours to fit around it. */
function lengthOf(a, b, neighbours) {
  const crowd = Math.max(neighbours[a].length, neighbours[b].length);
  return Math.min(LONGEST, Math.max(SHORTEST, PER_NEIGHBOUR * crowd));
}

function distancesFrom(start, neighbours) {
  const reached = new Map([[start, 0]]);
  for (const [a, distance] of reached) {
    for (const b of neighbours[a]) {
      if (!reached.has(b)) reached.set(b, distance + lengthOf(a, b, neighbours));
    }
  }
  return reached;
}

/** List pairs with the distance they should have: all pairs or, in a large part, some. */
function termsOf(part, neighbours) {
  const pivots = Math.max(FEWEST_PIVOTS, Math.floor(MOST_TERMS / part.length));
  const [terms, done] = [[], new Set()];
  for (const a of part) {
    done.add(a);
    const near = () => neighbours[a].map((b) => [b, lengthOf(a, b, neighbours)]);
    for (const [b, distance] of done.size <= pivots ? distancesFrom(a, neighbours) : near()) {
      if (!done.has(b)) terms.push([a, b, distance]);
    }
  }
  return terms;
}

/** Put the hub in the middle, and the others around it like the seeds of a sunflower. */
function sow(part, { x, y }) {
  part.forEach((row, k) => {
    const radius = k && SEED_GAP * Math.sqrt(k + 10);
    x[row] = radius * Math.cos(k * GOLDEN_ANGLE);
    y[row] = radius * Math.sin(k * GOLDEN_ANGLE);
  });
}

function relax(part, neighbours, { x, y }) {
  const terms = termsOf(part, neighbours);
  const first = terms.reduce((most, term) => Math.max(most, term[2]), SHORTEST) ** 2;
  const last = SHORTEST ** 2 / 20;
  for (let round = 0; round < ROUNDS; round++) {
    const step = first * (last / first) ** (round / (ROUNDS - 1));
    for (let k = 0; k < terms.length; k++) {
      const term = terms[(k * 7919 + round) % terms.length]; // a prime stride shuffles them
      const a = term[0],
        b = term[1],
        wanted = term[2];
      const dx = x[a] - x[b],
        dy = y[a] - y[b],
        apart = Math.sqrt(dx * dx + dy * dy) || 1;
      const pull = (Math.min(1, step / wanted ** 2) * (apart - wanted)) / (2 * apart);
      x[a] -= pull * dx;
      y[a] -= pull * dy;
      x[b] += pull * dx;
      y[b] += pull * dy;
    }
  }
}

/** Give each box the first free spot on a spiral around its own. */
function setApart(part, { x, y, width, height }) {
  const cells = new Map();
  const size = [width, height].map((sizes) => Math.max(...part.map((k) => sizes[k])) + CLEARANCE);
  const cellOf = (across, down) => Math.floor(across / size[0]) * 4096 + Math.floor(down / size[1]);
  const overlap = (a, b) =>
    Math.abs(x[a] - x[b]) < (width[a] + width[b]) / 2 + CLEARANCE &&
    Math.abs(y[a] - y[b]) < (height[a] + height[b]) / 2 + CLEARANCE;
  for (const row of part) {
    const [across, down] = [x[row], y[row]];
    for (let k = 1; cells.get(cellOf(x[row], y[row]))?.some((other) => overlap(row, other)); k++) {
      x[row] = across + 7 * k ** 0.85 * Math.cos(k * GOLDEN_ANGLE);
      y[row] = down + 7 * k ** 0.85 * Math.sin(k * GOLDEN_ANGLE) * FLATTENING;
    }
    // A cell lists every box that one with its middle there could touch.
    for (let i = -1; i <= 1; i++) {
      for (let j = -1; j <= 1; j++) {
        const cell = cellOf(x[row] + i * size[0], y[row] + j * size[1]);
        if (!cells.get(cell)?.push(row)) cells.set(cell, [row]);
      }
    }
  }
}

/** Put the parts in rows, the tallest first. Low ones are stacked beside a tall one. */
function pack(parts, boxes) {
  const sized = parts.map((part) => ({ part, ...extentOf(part, boxes, PART_GAP / 2) }));
  const area = sized.reduce((sum, { width, height }) => sum + width * height, 0);
  const across = sized.reduce((most, { width }) => Math.max(most, width), Math.sqrt(ASPECT * area));
  const rooms = [{ left: 0, top: 0, width: 1.1 * across, height: Infinity }];
  for (const { part, left, top, width, height } of sized.sort((a, b) => b.height - a.height)) {
    const k = rooms.findIndex((room) => room.width >= width && room.height >= height);
    const room = rooms[k];
    for (const row of part) {
      boxes.x[row] += room.left - left;
      boxes.y[row] += room.top - top;
    }
    const beside = { left: room.left + width, top: room.top, width: room.width - width, height };
    rooms.splice(k, 1, beside, { ...room, top: room.top + height, height: room.height - height });
  }
}
