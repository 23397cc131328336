// Which of a view's edges and nodes to show. A test holds it to `views/filters.py`.

import { captionOf, edgesLacking, titleOf } from "./captions.js";
import { wholeCards, withoutRepeats } from "./cards.js";

const isSet = (value) => value !== undefined && value !== null;

/** Return what a view holds for the condition that a filter names, or for its own. */
export function conditionOf(view, filter) {
  return view.conditions.find(({ name }) => name === filter.condition) ?? view.conditions[view.own];
}

/** Return what a condition shows before any filter: an `Opening` of `views/view.py`. */
export const openingOf = (view, condition) => condition.opening ?? view.opening;

/**
 * Return the rows of the shown `edges`, a mask of the shown `nodes`, and the words for them.
 * In a drawing, `parts` has the same for the edges that its lines stand for.
 */
export function applyFilter(view, filter) {
  const { source, target } = view.edges;
  const condition = conditionOf(view, filter);
  const centre = filter.gene ? wholeCards(view, condition, nodesCalled(view, filter.gene)) : null;
  const opening = openingOf(view, condition);
  const rank = opening.counts.length ? null : filter.rank;
  const direct = filter.direct ?? "by-rank";
  let counts = countsOf(view, condition, filter);
  const fromAll = !isSet(rank) && (counts.length > 0 || centre !== null);
  const isRanked = byRank(view, opening, fromAll ? Infinity : rank, direct);
  let edges = [...source.keys()].filter(isRanked);
  if (centre) edges = edges.filter(touching(view, centre));
  edges = withoutRepeats(view, opening, edges);

  const whole = view.parts ?? view;
  const within = conditionOf(whole, filter);
  let passing = view.parts ? partsOn(view, edges, filter.gene, isSet(rank)) : edges;
  const among = passing.length;
  const tests = testsOf(whole, within, filter);
  passing = tests.reduce((rows, test) => rows.filter(test), passing);
  if (counts.length) {
    const depth = centre && !edgesLacking(view, centre) ? Infinity : (opening.depth ?? Infinity);
    const passes = oneOf(passing);
    const taken = counts.map(([side, count]) =>
      edgesByFlux(whole, within, side).slice(0, depth).filter(passes).slice(0, count),
    );
    passing = [...new Set(taken.flat())];
    counts = counts.map(([side], k) => [side, taken[k].length]);
  }
  if (!view.parts) edges = passing;
  else if (tests.length || counts.length) edges = edges.filter(oneOf(linesOf(view, passing)));

  const nodes = shownWithoutEdges(view, condition, filter, centre);
  const ends = edges.flatMap((row) => [source[row], target[row]]);
  for (const row of wholeCards(view, condition, ends)) nodes[row] = 1;
  const narrowed = tests.length > 0 || isSet(rank) || direct !== "by-rank";
  const caption = captionOf(view, condition, { edges, passing, among, counts, centre, narrowed });
  const parts = view.parts && { view: whole, condition: within, edges: passing };
  return { view, condition, edges, parts, nodes, centre, title: titleOf(view, counts), caption };
}

/** Make a test for being one of some rows. */
export function oneOf(rows) {
  const all = new Set(rows);
  return (row) => all.has(row);
}

/** List the lines of a drawing that stand for some of its parts. */
function linesOf(view, parts) {
  const isWanted = oneOf(parts);
  return view.parts.line_and_part.filter(([, part]) => isWanted(part)).map(([line]) => line);
}

/** List the edges that some lines of a drawing stand for. */
export function partsOf(view, lines) {
  const isWanted = oneOf(lines);
  return view.parts.line_and_part.filter(([line]) => isWanted(line)).map(([, part]) => part);
}

function partsOn(view, lines, gene, isCut) {
  const { parts } = view;
  const [isOn, hasLine] = [lines, view.edges.source.keys()].map((its) => oneOf(partsOf(view, its)));
  const found = [...parts.edges.source.keys()].filter((k) => isOn(k) || !(hasLine(k) || isCut));
  return gene ? found.filter(touching(parts, nodesCalled(parts, gene))) : found;
}

/** List the rows of the nodes that go by a name, a label, a label's first word or a gene. */
export function nodesCalled(view, gene) {
  const wanted = gene.trim().toLowerCase();
  const { name, label, genes } = view.nodes;
  const answers = (row) =>
    label[row] ? [name[row], label[row], label[row].split(" ")[0], ...(genes?.[row] ?? [])] : [];
  return [...name.keys()].filter((row) => answers(row).some((x) => x.toLowerCase() === wanted));
}

/** Return the rank up to which a gene has `count` edges, or null if it has no more than that. */
export function rankOfFirst(view, filter, count) {
  const { edges, condition } = applyFilter(view, filter);
  const { rank } = openingOf(view, condition);
  const ranks = edges.map((row) => rank[row]).filter(isSet);
  return ranks.length > count ? ranks.sort((a, b) => a - b)[count - 1] : null;
}

/** List each end of the ranking that is wanted, with how many edges to take from it. */
export function countsOf(view, condition, filter) {
  const asked = [
    ["highest", filter.top],
    ["lowest", filter.bottom],
  ];
  const counts = asked.filter(([, count]) => isSet(count));
  if (counts.length) return counts;
  const usual = openingOf(view, condition).counts;
  if (isSet(filter.rank)) return usual.map(([side]) => [side, Math.floor(filter.rank)]);
  return filter.gene ? [] : usual;
}

/** List the edges that have a flux, from one end of their order. */
export function edgesByFlux(view, condition, side) {
  const { flux } = condition;
  const { tie } = view.edges;
  condition.falling ??= [...flux.keys()]
    .filter((row) => flux[row] !== null)
    .sort((a, b) => flux[b] - flux[a] || tie[a] - tie[b]);
  return side === "highest" ? condition.falling : [...condition.falling].reverse();
}

function byRank(view, { edges, rank }, last, which) {
  const { direct } = view.edges;
  const opens = (row) => !edges || edges[row];
  const chosen = (row) => (isSet(last) && isSet(rank[row]) ? rank[row] <= last : opens(row));
  const isCut = isSet(last) && last < Infinity;
  if (direct && which === "only") return (row) => direct[row] && (!isCut || chosen(row));
  if (direct && (which === "all" || last === Infinity)) return (row) => direct[row] || chosen(row);
  return chosen;
}

function testsOf(view, { flux, fdr, changed }, filter) {
  const { source, target, types, papers } = view.edges;
  const needed = filter.changed === "both" ? 2 : 1;
  return [
    filter.types?.length && ((row) => types[row].some((type) => filter.types.includes(type))),
    isSet(filter.max_fdr) && ((row) => fdr[row] !== null && fdr[row] <= filter.max_fdr),
    isSet(filter.min_papers) && ((row) => (papers[row] ?? 0) >= filter.min_papers),
    isSet(filter.min_flux) && ((row) => flux[row] !== null && flux[row] >= filter.min_flux),
    isSet(filter.max_flux) && ((row) => flux[row] !== null && flux[row] <= filter.max_flux),
    filter.changed && ((row) => changed[source[row]] + changed[target[row]] >= needed),
  ].filter(Boolean);
}

/** Test for the edges of some nodes and, in a drawing, of the groups that those are in. */
export function touching({ nodes, edges: { source, target, members } }, centre) {
  return (row) =>
    centre.some(
      (k) => k === source[row] || k === target[row] || members?.[row].includes(nodes.label[k]),
    );
}

/** Mark the nodes that are shown even with no edge. A drawing keeps its boxes. */
function shownWithoutEdges(view, condition, filter, centre) {
  const stays = (row) => {
    const isKept = view.nodes.stays[row] && !filter.hide_lonely;
    if (view.is_painted) return isKept || Boolean(centre?.includes(row));
    return centre ? centre.includes(row) : isKept && (!filter.changed || condition.changed[row]);
  };
  return Uint8Array.from(view.nodes.name.keys(), stays);
}
