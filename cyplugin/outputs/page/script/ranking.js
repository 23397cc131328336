// The ranked pathways or regulators, each of which opens its own picture.

import { button, byId, fill, table } from "./dom.js";
import { grouped, written } from "./wording.js";

const FIRST_RANKED = 10;

/** List the ranking in the shown condition. A row without a view opens only if the host can. */
export function showRanking(app) {
  const { ranking } = app.report;
  byId("ranking").hidden = !ranking;
  if (!ranking) return;
  const scores = ranking.scores[app.shown.condition.name] ?? Object.values(ranking.scores)[0];
  const typed = byId("ranking-search").value.trim().toLowerCase();
  const rows = [...ranking.names.keys()].filter(
    (row) => scores[row] !== null && ranking.labels[row].toLowerCase().includes(typed),
  );
  if (ranking.is_signed) rows.sort((a, b) => Math.abs(scores[b]) - Math.abs(scores[a]));
  const isFolded = !byId("ranking-more").hidden && rows.length > FIRST_RANKED;
  const lines = rows.slice(0, isFolded ? FIRST_RANKED : rows.length);
  const made = table(
    [ranking.noun, ranking.score],
    lines.map((row) => [rankedName(app, row), scores[row]]),
    written,
  );
  const now = lines.findIndex((row) => isOpen(app, row));
  made.tBodies[0].rows[now]?.setAttribute("aria-current", true);
  fill(byId("ranked"), made);
  byId("ranking-search").oninput = () => showRanking(app);
  byId("ranking-more").textContent = `Show all ${grouped(rows.length)}`;
  byId("ranking-more").disabled = !isFolded;
  byId("ranking-more").onclick = () => {
    byId("ranking-more").hidden = true;
    showRanking(app);
  };
}

function isOpen({ report: { ranking }, state }, row) {
  const opens = ranking.opens[row];
  return opens?.view === state.view && (opens.gene ?? state.filter.gene) === state.filter.gene;
}

function rankedName(app, row) {
  const { names, labels, opens } = app.report.ranking;
  const open = () => {
    if (!opens[row]) return app.host.tell("draw", { name: names[row] });
    const { view, gene } = opens[row];
    app.change({
      ...app.state,
      view,
      waiting: {},
      filter: { condition: app.shown.condition.name, gene },
    });
  };
  return opens[row] || app.report.can_draw
    ? button(labels[row], open, { className: "link" })
    : labels[row];
}
