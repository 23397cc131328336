// Which of a view's edges and nodes to show. A test holds it to `views/filters.py`.

import { captionOf, titleOf } from "./captions.js";

const isSet = (value) => value !== undefined && value !== null;

/** Return what a view holds for the condition that a filter names, or for its own. */
export function conditionOf(view, filter) {
  return view.conditions.find(({ name }) => name === filter.condition) ?? view.conditions[view.own];
}

/** Return what a condition shows before any filter: an `Opening` of `views/view.py`. */
export const openingOf = (view, condition) => condition.opening ?? view.opening;

/** Return the rows of the shown `edges`, a mask of the shown `nodes`, and the words for them. */
export function applyFilter(view, filter) {
  const { source, target } = view.edges;
  const condition = conditionOf(view, filter);
  const centre = filter.gene ? nodesCalled(view, filter.gene) : null;
  const opening = openingOf(view, condition);
  const rank = opening.counts.length ? null : filter.rank;
  const direct = filter.direct ?? "by-rank";
  let counts = countsOf(view, condition, filter);
  const fromAll = !isSet(rank) && (counts.length > 0 || centre !== null);
  const tests = testsOf(view, condition, filter);
  const narrowed = tests.length > 0 || isSet(rank) || direct !== "by-rank";
  tests.push(byRank(view, opening, fromAll ? Infinity : rank, direct));
  if (centre) tests.push(touching(view, centre));
  const passes = (row) => tests.every((test) => test(row));

  let edges;
  if (counts.length) {
    const depth = centre ? Infinity : (opening.depth ?? Infinity);
    const taken = counts.map(([side, count]) =>
      edgesByFlux(view, condition, side).slice(0, depth).filter(passes).slice(0, count),
    );
    edges = [...new Set(taken.flat())];
    counts = counts.map(([side], k) => [side, taken[k].length]);
  } else {
    edges = [...source.keys()].filter(passes);
  }
  const nodes = staying(view, condition, filter, centre);
  for (const row of edges) nodes[source[row]] = nodes[target[row]] = 1;
  const caption = captionOf(view, condition, { edges, counts, centre, narrowed });
  return { view, condition, edges, nodes, centre, title: titleOf(view, counts), caption };
}

/** List the rows of the nodes that go by a name, a label, or a label's first word. */
export function nodesCalled(view, gene) {
  const wanted = gene.trim().toLowerCase();
  const { name, label } = view.nodes;
  const answers = (row) => (label[row] ? [name[row], label[row], label[row].split(" ")[0]] : []);
  return [...name.keys()].filter((row) => answers(row).some((x) => x.toLowerCase() === wanted));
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
  if (direct && which === "only") return (row) => direct[row];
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
function staying(view, condition, filter, centre) {
  const stays = (row) => {
    const isKept = view.nodes.stays[row] && !filter.hide_lonely;
    if (view.is_painted) return isKept || Boolean(centre?.includes(row));
    return centre ? centre.includes(row) : isKept && (!filter.changed || condition.changed[row]);
  };
  return Uint8Array.from(view.nodes.name.keys(), stays);
}
