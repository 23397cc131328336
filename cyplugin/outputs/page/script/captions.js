// The title and caption that are true of a filtered view: `views/captions.py`.

import { fromEnd } from "./filtering.js";
import { capitalised, counted, grouped } from "./wording.js";

export function titleOf(view, counts) {
  if (!view.ends) return view.title;
  const shown = counts.length === 1 ? `${capitalised(counts[0][0])} flux` : "Flux";
  return `${shown}: ${view.ends.network}`;
}

export function captionOf(view, condition, { edges, counts, centre, narrowed }) {
  if (narrowed || centre) return ofFiltered(view, edges, centre, narrowed || counts.length > 0);
  return counts.length ? ofExtremes(view, condition, counts) : (condition.own ?? view).caption;
}

function ofExtremes(view, condition, counts) {
  const taken = counts.map(([side, count]) => `the ${grouped(count)} ${side}`).join(" and ");
  const whole = counted(view.ends?.total ?? fromEnd(view, condition, "highest").length, "edge");
  const where = view.conditions.length > 1 ? ` in ${condition.title}` : "";
  return [`${taken} of ${view.ends ? "" : "the view's "}${whole}${where}`];
}

function ofFiltered(view, edges, centre, narrowed) {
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
