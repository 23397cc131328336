// A protein's card: a head, and rows that follow it. Tests hold this to `views/view.py`.

import { towards } from "./geometry.js";

const [LEAVING, LANDING, CURVE_STEPS] = [16, 34, 14];

/** Add to some nodes the heads of their cards, and those listed rows that changed. */
export function wholeCards({ cards }, { changed }, rows) {
  if (!cards) return rows;
  const { head, listed } = cards;
  const [own, heads] = [new Set(rows), new Set(rows.map((row) => head[row]))];
  const belongs = (row) => head[row] === row || (listed[row] && changed[row]);
  return [...head.keys()].filter((row) => own.has(row) || (heads.has(head[row]) && belongs(row)));
}

/** Keep the best ranked of some edges that join the same card to the same row. */
export function withoutRepeats({ cards, edges: { source, target, tie } }, { rank }, rows) {
  if (!cards) return rows;
  const best = new Map();
  const before = (a, b) => ((rank[a] ?? Infinity) - (rank[b] ?? Infinity) || tie[a] - tie[b]) < 0;
  const linkOf = (row) => source[row] * cards.head.length + target[row];
  for (const row of rows) {
    if (!best.has(linkOf(row)) || before(row, best.get(linkOf(row)))) best.set(linkOf(row), row);
  }
  return rows.filter((row) => best.get(linkOf(row)) === row);
}

/** Put the shown rows under their heads, and return the height of each card, by its head. */
export function stackRows({ cards, nodes: { height } }, nodes, { x, y }) {
  const heights = height.map(() => 0);
  for (const row of cards.order.filter((k) => nodes[k])) {
    const head = cards.head[row];
    [x[row], y[row]] = [x[head], y[head] + heights[head] + (height[row] - height[head]) / 2];
    heights[head] += height[row];
  }
  return heights;
}

/** Return a curve from the side of one node to the side of another. */
export function sideToSide({ x, y, width }, [a, b]) {
  const gap = Math.abs(x[b] - x[a]) - (width[a] + width[b]) / 2;
  const isBeside = gap >= LEAVING + LANDING;
  const out = isBeside ? Math.sign(x[b] - x[a]) : -1;
  const side = isBeside ? -out : out;
  const reach = Math.max(1.5 * LANDING, isBeside ? gap / 2 : Math.abs(y[b] - y[a]) / 5);
  const [from, to] = [x[a] + (out * width[a]) / 2, x[b] + (side * width[b]) / 2];
  const controls = [
    [from, y[a]],
    [from + out * reach, y[a]],
    [to + side * reach, y[b]],
    [to, y[b]],
  ];
  const at = (points, t) =>
    points.length > 1
      ? at(
          points.slice(1).map((p, k) => towards(points[k], p, t)),
          t,
        )
      : points[0];
  return Array.from({ length: CURVE_STEPS + 1 }, (_, k) => at(controls, k / CURVE_STEPS));
}
