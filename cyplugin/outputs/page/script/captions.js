// Titles and captions that are true of what a view shows. A test holds them to `views/captions.py`.

import { conditionOf, edgesByFlux, oneOf, openingOf, partsOf } from "./filtering.js";
import { counted, grouped, listing } from "./wording.js";

export function titleOf(view, counts) {
  return view.titles[counts.length === 1 ? counts[0][0] : "both"] ?? view.title;
}

export function captionOf(view, condition, { edges, passing, among, counts, centre, narrowed }) {
  let caption;
  if (centre) {
    const ends = narrowed ? [] : counts;
    const count = ends.length ? among : passing.length;
    caption = geneCaption(view, condition, centre, count, ends, narrowed || counts.length > 0);
  } else if (narrowed) caption = [`${counted(passing.length, "edge")} after filtering`];
  else if (counts.length) caption = extremesCaption(view, condition, counts);
  else return openingOf(view, condition).caption;
  return view.parts ? [...caption, ...linesCaption(view, edges, passing)] : caption;
}

/** Admit it if nodes are coloured by their values, though none changed. Figures say so too. */
export function aboutChanges({ view, condition: { name, changed }, nodes }) {
  const values = view.nodes.series.find((its) => its.name === "value")?.cells[name] ?? [];
  const isColoured = values.some((value, row) => value !== null && nodes[row]);
  const isUnchanged = changed && isColoured && !changed.some((is, row) => is && nodes[row]);
  const where = view.conditions.length > 1 ? " in this condition" : "";
  return isUnchanged ? [`none of these counts as changed${where}`] : [];
}

const endsOf = (counts) =>
  counts.map(([side, count]) => `the ${grouped(count)} ${side}`).join(" and ");

function extremesCaption(view, condition, counts) {
  const whole = view.parts ?? view;
  const ranked = edgesByFlux(whole, conditionOf(whole, { condition: condition.name }), "highest");
  const edges = counted(view.total ?? ranked.length, "edge");
  const where = view.conditions.length > 1 ? ` in ${condition.title}` : "";
  return [`${endsOf(counts)} of ${view.total ? "" : "the view's "}${edges}${where}`];
}

function geneCaption(view, condition, centre, count, counts, narrowed) {
  const named = centre.filter((row) => !view.cards || view.cards.head[row] === row);
  const around = `around ${listing([...new Set(named.map((row) => view.nodes.label[row]))], 3)}`;
  const [lacking, edges] = [edgesLacking(view, centre), counted(count, "edge")];
  const whole = view.total ? counted(count + lacking, "edge") : `the view's ${edges}`;
  const caption = counts.length
    ? `${endsOf(counts)} of ${whole} ${around}`
    : `${edges} ${around}${narrowed ? " after filtering" : ""}`;
  const { depth } = openingOf(view, condition);
  if (counts.length && lacking && depth) {
    return [caption, `this view ranks only the result's ${grouped(depth)} highest and lowest`];
  }
  const more = view.total ? `${grouped(lacking)} more` : "more";
  return lacking ? [caption, `the whole result has ${more} than this view holds`] : [caption];
}

/** Count the edges that some nodes have in the whole result, and not in the view. */
export function edgesLacking({ nodes, edges }, rows) {
  if (!nodes.edge_count) return 0;
  const held = [...edges.source, ...edges.target].filter(oneOf(rows));
  return rows.reduce((sum, row) => sum + nodes.edge_count[row], 0) - held.length;
}

function linesCaption(view, lines, parts) {
  const hidden = parts.length - parts.filter(oneOf(partsOf(view, lines))).length;
  if (!hidden && lines.length === parts.length) return [];
  const but = hidden ? `, but for ${grouped(hidden)} within complexes` : "";
  return [`drawn as ${counted(lines.length, "line")}${but}`];
}
