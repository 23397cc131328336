// Routes in words, and links to their papers.

import { button, el } from "./dom.js";
import { ARROW_OF, written } from "./wording.js";

const FEW_PAPERS = 12;

export const stepsOf = ({ edges }, row) => (edges.routes[row] ?? []).map((k) => edges.steps[k]);

/** Write steps as "A → B ⊣ C". */
function chain(steps) {
  const arrow = ({ directed, sign }) =>
    ARROW_OF[directed ? ["inhibits", "unsigned", "activates"][sign + 1] : "none"];
  return [steps[0].source, ...steps.map((step) => `${arrow(step)} ${step.target}`)].join(" ");
}

export function ofRoute(app, { steps, probability, sign }) {
  const effect = { 1: "activates", "-1": "inhibits" }[sign];
  const notes = [probability && `probability ${written(probability)}`, effect].filter(Boolean);
  const facts = notes.length && el("span", { className: "quiet" }, ` (${notes.join(", ")})`);
  const name = (step) => (steps.length > 1 ? `${chain([step])}:` : "PubMed:");
  const cited = steps.map((its) => its.papers.length && ofPapers(app, name(its), its.papers));
  return el("div", { className: "route" }, el("p", {}, chain(steps), facts), cited);
}

/** Link a step's papers. A long list is folded. */
export function ofPapers(app, name, papers) {
  const links = papers.map((id) => toPubMed(app, id));
  const [first, rest] = [links.slice(0, FEW_PAPERS), links.slice(FEW_PAPERS)];
  const more = rest.length && el("details", {}, el("summary", {}, `${rest.length} more`), rest);
  return el("div", { className: "cited" }, `${name} `, first, more);
}

/** Link a paper. In Cytoscape's pane a link would replace the page, so the host opens it. */
function toPubMed(app, id) {
  const title = "Open in PubMed";
  const href = `https://pubmed.ncbi.nlm.nih.gov/${encodeURIComponent(id)}/`;
  const link = app.stage
    ? el("a", { href, target: "_blank", rel: "noreferrer", title }, id)
    : button(id, () => app.host.tell("paper", { id }), { className: "link", title });
  return [link, " "];
}
