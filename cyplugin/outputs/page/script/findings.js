// The first screen: the findings in words, and the plots that lead from them into the result.
// Beside the picture, the same plots stand below the controls.

import { byId, el, fill } from "./dom.js";
import { Ranking } from "./ranking.js";
import { Volcano } from "./volcano.js";
import { menu } from "./widgets.js";

const PLOTTED = { label: "Plots of", help: "The condition that the plots and the picture show." };

const BACKGROUND = ["Compared", "Changed"];

export class Findings {
  constructor(app) {
    const { findings, log, conditions, measured, ranking, views } = app.report;
    const entry = ([heading, sentence]) => [el("dt", {}, heading), el("dd", {}, sentence)];
    showSentences(findings, !app.stage);
    fill(
      byId("assumptions"),
      findings.assumptions.length && el("h2", {}, "What this rests on"),
      findings.assumptions.map((text) => el("p", {}, text)),
    );
    fill(byId("log-lines"), log.map(entry));
    byId("log").hidden = !log.length;
    byId("log").open = !findings.sentences.length;
    byId("to-picture").hidden = !views.length;
    byId("preview").hidden = !views.length || Boolean(ranking && app.stage);
    byId("to-picture").onclick = byId("thumbnail").onclick = () => app.open("picture");
    this.app = app;
    this.volcano = measured && new Volcano(app);
    this.ranking = ranking && new Ranking(app);
    this.conditions = menu(PLOTTED, conditions, (condition) => app.filter({ condition }));
    fill(byId("plotted"), conditions.length > 1 && this.conditions.element);
  }

  show() {
    const isOpen = document.body.dataset.tab === "findings";
    const place = byId(isOpen ? "plots" : "side-plots");
    if (byId("ranking").parentNode !== place) place.append(byId("ranking"), byId("volcano"));
    if (isOpen && !byId("preview").hidden) this.app.stage?.preview(byId("thumbnail"));
    this.conditions.show(this.app.condition);
    this.ranking?.show();
    this.volcano?.show();
  }
}

/** Put each paragraph under its topic. `isNarrow` folds those that only lead up to the answer. */
function showSentences({ sentences, topics }, isNarrow) {
  const paragraphs = (wanted) =>
    [...new Set(wanted)].map((topic) => [
      el("dt", {}, topic),
      el(
        "dd",
        {},
        sentences.filter((_, k) => topics[k] === topic).map((text) => el("p", {}, text)),
      ),
    ]);
  const isFolded = (topic) => isNarrow && topics.includes("Found") && BACKGROUND.includes(topic);
  fill(byId("sentences"), paragraphs(topics.filter((topic) => !isFolded(topic))));
  fill(byId("background-sentences"), paragraphs(topics.filter(isFolded)));
  byId("background").hidden = !topics.some(isFolded);
}
