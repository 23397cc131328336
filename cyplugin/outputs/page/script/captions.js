// Titles and captions that are true of what a view shows. A test holds them to `views/captions.py`.

import { edgesByFlux, openingOf } from "./filtering.js";
import { counted, grouped } from "./wording.js";

export function titleOf(view, counts) {
  return view.titles[counts.length === 1 ? counts[0][0] : "both"] ?? view.title;
}

export function captionOf(view, condition, { edges, counts, centre, narrowed }) {
  if (narrowed || centre) {
    return filteredCaption(view, edges, centre, narrowed || counts.length > 0);
  }
  if (counts.length) return extremesCaption(view, condition, counts);
  return openingOf(view, condition).caption;
}

function extremesCaption(view, condition, counts) {
  const taken = counts.map(([side, count]) => `the ${grouped(count)} ${side}`).join(" and ");
  const whole = counted(view.total ?? edgesByFlux(view, condition, "highest").length, "edge");
  const where = view.conditions.length > 1 ? ` in ${condition.title}` : "";
  return [`${taken} of ${view.total ? "" : "the view's "}${whole}${where}`];
}

function filteredCaption(view, edges, centre, narrowed) {
  const count = counted(edges.length, "edge");
  const filtered = narrowed ? " after filtering" : "";
  if (!centre) return [count + filtered];
  const caption = [`${count} around ${view.nodes.label[centre[0]]}${filtered}`];
  if (view.nodes.edge_count) {
    const held = [...view.edges.source, ...view.edges.target].filter((k) => centre.includes(k));
    const total = centre.reduce((sum, row) => sum + view.nodes.edge_count[row], 0);
    if (held.length < total) caption.push(`only edges.tsv has all ${grouped(total)} of its edges`);
  }
  return caption;
}
