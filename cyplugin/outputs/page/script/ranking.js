// The ranked pathways or regulators: bars in one condition, beside a heat map of all.

import { button, byId, el, fill, table } from "./dom.js";
import { clamped } from "./geometry.js";
import { counted, grouped, written } from "./wording.js";

const [FIRST_RANKED, FIRST_ECHOES, MORE_RANKED] = [12, 2, 100];
const CAPTIONS = {
  Activity:
    "Red is more active and blue less, as judged by each regulator's targets. " +
    "Click any to see them.",
  FDR: "The longer the bar, the surer it is that the pathway's genes changed more than others.",
  Score: "The longer the bar, the more the pathway's genes changed. This is a ranking, not a test.",
};
const ECHOES = " One that is indented shares its leader's targets or family, and may only echo it.";

export class Ranking {
  most = FIRST_RANKED;
  /** What the table was last made for. */
  made = null;

  constructor(app) {
    Object.assign(this, { app, data: app.report.ranking });
    byId("ranking").hidden = false;
    byId("ranking-title").textContent = `${this.data.noun}s`;
    byId("ranking-search").oninput = () => this.show();
    byId("ranking-more").onclick = () => {
      this.most += MORE_RANKED;
      this.show();
    };
    this.numbers = this.data.series.find(({ label }) => label === this.data.number)?.cells ?? {};
    const sizes = Object.values(this.numbers).flatMap((cells) => cells.map(this.barOf));
    this.limit = sizes.reduce((most, size) => Math.max(most, Math.abs(size)), 1e-9);
  }

  /** Turn a number into the length of its bar. */
  barOf = (number) =>
    this.data.number === "FDR" && number !== null ? -Math.log10(number || 1e-300) : number;

  show() {
    const { app, data } = this;
    const typed = byId("ranking-search").value.trim().toLowerCase();
    const isWide = document.body.dataset.tab === "findings";
    const made = [app.condition, typed, isWide, this.most].join();
    if (made !== this.made) this.make(typed, isWide ? app.report.conditions : []);
    this.made = made;
    const chosen = app.selection?.kind === "ranked" ? app.selection.row : null;
    const isOpen = (row) => data.noun === "Pathway" && data.opens[row]?.view === app.state.view;
    for (const line of byId("ranked").querySelectorAll("tbody tr")) {
      line.classList.toggle("current", chosen === null ? isOpen(line.row) : chosen === line.row);
    }
  }

  make(typed, conditions) {
    const { app, data } = this;
    const numbers = this.numbers[app.condition] ?? [];
    const bars = numbers.map(this.barOf);
    const isSigned = data.number === "Activity";
    const size = (row) => (isSigned ? Math.abs(bars[row]) : bars[row]);
    const found = [...bars.keys()]
      .filter((row) => bars[row] !== null && data.labels[row].toLowerCase().includes(typed))
      .sort((a, b) => size(b) - size(a));
    const leaders = (!typed && data.leaders?.[app.condition]) || [];
    const isEcho = (row) => (leaders[row] ?? row) !== row;
    const leads = (row) => leaders[row] === row;
    const heads = found.filter((row) => !isEcho(row)).sort((a, b) => leads(b) - leads(a));
    const echoes = (head) => found.filter((row) => isEcho(row) && leaders[row] === head);
    const rows = heads
      .slice(0, this.most)
      .sort((a, b) => bars[b] - bars[a])
      .flatMap((head) => [
        head,
        ...echoes(head).slice(0, this.most > FIRST_RANKED ? Infinity : FIRST_ECHOES),
      ]);

    const reach = Math.max(1e-9, ...rows.map(size));
    const heat = conditions.length > 1 ? conditions : [];
    const lineOf = (row) => [
      button(data.labels[row], () => this.choose(row), { className: "link" }),
      barFor(bars[row] / reach, isSigned, app.report.ramp),
      numbers[row],
      ...heat.map((condition) => this.heatFor(row, condition)),
    ];
    const titles = heat.map(([name, title]) =>
      el(name === app.condition ? "b" : "span", { className: "upright" }, title),
    );
    const made = table(["", "", data.number, ...titles], rows.map(lineOf), written);
    [...made.tBodies[0].rows].forEach((line, k) => {
      line.row = rows[k];
      line.classList.toggle("echo", isEcho(rows[k]));
      line.classList.toggle("leader", leads(rows[k]));
    });
    fill(byId("ranked"), made);
    byId("ranking-more").textContent = `Show more of the ${grouped(found.length)}`;
    byId("ranking-more").hidden = rows.length === found.length;
    byId("ranking-caption").textContent =
      CAPTIONS[data.number] +
      (rows.some(leads) ? " Those in bold stand out from the rest." : "") +
      (rows.some(isEcho) ? ECHOES : "") +
      (heat.length ? ` The squares are all ${counted(heat.length, "condition")}.` : "");
  }

  heatFor(row, [condition, title]) {
    const { app, data } = this;
    const number = this.numbers[condition]?.[row] ?? null;
    const onclick = () => {
      app.filter({ condition });
      this.choose(row);
    };
    const about = `${data.labels[row]}, ${title}: ${written(number) ?? "not scored"}`;
    const square = el("span", { className: "heat", title: about, onclick });
    if (number === null) return square;
    const place = this.barOf(number) / this.limit;
    square.style.background =
      data.number === "Activity" ? colourAt(app.report.ramp, place) : `rgba(60, 72, 92, ${place})`;
    return square;
  }

  /** Open a pathway's drawing, if there is one to be had. Otherwise give the row's details. */
  choose(row) {
    const { app, data } = this;
    const isDrawn = data.noun === "Pathway" && (data.opens[row] || app.report.can_draw);
    if (isDrawn) app.draw(row);
    else app.inspect({ kind: "ranked", row });
  }
}

/** Return the colour of a place on a scale from -1 to 1. */
export const colourAt = (ramp, place) =>
  ramp[Math.round(((clamped(place, -1, 1) + 1) / 2) * (ramp.length - 1))];

function barFor(share, isSigned, ramp) {
  const bar = el("span");
  const [start, room] = isSigned ? [50, 50] : [0, 100];
  bar.style.marginLeft = `${start + room * (isSigned ? Math.min(share, 0) : 0)}%`;
  bar.style.width = `${room * (isSigned ? Math.abs(share) : Math.max(share, 0))}%`;
  if (isSigned) bar.style.background = colourAt(ramp, Math.sign(share));
  return el("div", { className: "track" }, bar);
}
