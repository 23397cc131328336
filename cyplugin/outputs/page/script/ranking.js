// The ranked pathways or regulators: bars in one condition, beside a heat map of all.

import { button, byId, el, fill, table } from "./dom.js";
import { clamped } from "./geometry.js";
import { counted, grouped, written } from "./wording.js";

const [FIRST_RANKED, FIRST_ECHOES, MORE_RANKED] = [12, 2, 100];
const CAPTIONS = {
  Activity: "Red is more active and blue less, as judged by its targets. Click any to see them.",
  FDR: "The longer the bar, the surer it is that the pathway's genes changed more than others.",
  Score: "The longer the bar, the more the pathway's genes changed. This is a ranking, not a test.",
};
const SHARES = "Red is the share of its changed genes that went up, and blue down.";
const LEADERS = "Those in bold stand out from the rest.";
const NO_LEADER = "None stands out from the rest.";
const UNTESTED = "This is a ranking, not a test.";
const ECHOES = "An indented one shares its leader's targets or family, and may only echo it.";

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
    this.isSigned = this.data.number === "Activity";
    this.numbers = this.cellsOf(this.data.number);
    const sizes = Object.values(this.numbers).flatMap((cells) => cells.map(this.barOf));
    this.limit = sizes.reduce((most, size) => Math.max(most, Math.abs(size)), 1e-9);
  }

  /** Return the column with a label, by condition. */
  cellsOf = (label) => this.data.series.find((its) => its.label === label)?.cells ?? {};

  /** Turn a number into the length of its bar. */
  barOf = (number) =>
    this.data.number === "FDR" && number !== null ? -Math.log10(number || 1e-300) : number;

  show() {
    const { app, data } = this;
    const typed = byId("ranking-search").value.trim().toLowerCase();
    const hasRoom = document.body.dataset.tab === "findings" && app.report.conditions.length > 1;
    const made = [app.condition, typed, hasRoom, this.most].join();
    if (made !== this.made) this.make(typed, hasRoom ? app.report.conditions : []);
    this.made = made;
    const chosen = app.selection?.kind === "ranked" ? app.selection.row : null;
    const isOpen = (row) => data.noun === "Pathway" && data.opens[row]?.view === app.state.view;
    for (const line of byId("ranked").querySelectorAll("tbody tr")) {
      line.classList.toggle("current", chosen === null ? isOpen(line.row) : chosen === line.row);
    }
  }

  /** Keep the chosen row in sight, when its details have taken some of the room. */
  reveal() {
    const line = byId("ranked").querySelector(".current");
    if (!line) return;
    const scroller = line.closest("#findings, #side");
    const [own, room] = [line, scroller].map((its) => its.getBoundingClientRect());
    if (own.top >= room.top && own.bottom <= room.bottom) return;
    scroller.scrollTop += own.top - room.top - room.height / 3;
  }

  /** List the rows whose label has the `typed` text, with a square for each of `conditions`. */
  make(typed, conditions) {
    const { app, data } = this;
    const numbers = this.numbers[app.condition] ?? [];
    const bars = numbers.map(this.barOf);
    const size = (row) => (this.isSigned ? Math.abs(bars[row]) : bars[row]);
    const found = [...bars.keys()]
      .filter((row) => bars[row] !== null && data.labels[row].toLowerCase().includes(typed))
      .sort((a, b) => size(b) - size(a));
    const leaders = (!typed && data.leaders?.[app.condition]) || [];
    const groups = [...new Set(found.map((row) => data.groups?.[row]))];
    const rows = groups.flatMap((group) => {
      const own = found.filter((row) => data.groups?.[row] === group);
      return this.firstOf(own, bars, leaders, Math.ceil(this.most / groups.length));
    });

    const reach = Math.max(1e-9, ...rows.map(size));
    const lineOf = (row) => [
      button(data.labels[row], () => app.chooseRanked(row), { className: "link" }),
      this.barFor(row, bars[row] / reach),
      numbers[row],
      ...conditions.map((condition) => this.squareFor(row, condition)),
    ];
    const titles = conditions.map(([name, title]) =>
      el(name === app.condition ? "b" : "span", { className: "upright" }, title),
    );
    const made = table(["", "", data.number, ...titles], rows.map(lineOf), written);
    [...made.tBodies[0].rows].forEach((line, k) => {
      const [row, group] = [rows[k], data.groups?.[rows[k]]];
      line.row = row;
      line.classList.toggle("echo", (leaders[row] ?? row) !== row);
      line.classList.toggle("leader", leaders[row] === row);
      if (groups.length > 1 && group !== data.groups[rows[k - 1]]) {
        line.before(el("tr", { className: "group" }, el("th", { colSpan: 3 }, group)));
      }
    });
    fill(byId("ranked"), made);
    byId("ranking-more").textContent = `Show more of the ${grouped(found.length)}`;
    byId("ranking-more").hidden = rows.length === found.length;
    const sentences = [
      CAPTIONS[data.number],
      !this.isSigned && SHARES,
      made.querySelector(".leader") && LEADERS,
      data.leaders?.[app.condition]?.every((leader) => leader === null) && NO_LEADER,
      this.isSigned && !this.cellsOf("FDR")[app.condition] && UNTESTED,
      made.querySelector(".echo") && ECHOES,
      conditions.length && this.aboutSquares(conditions.length),
    ];
    byId("ranking-caption").textContent = sentences.filter(Boolean).join(" ");
  }

  /** Take the first `count` of some rows, the leaders before others, each followed by its echoes. */
  firstOf(rows, bars, leaders, count) {
    const leaderOf = (row) => leaders[row] ?? row;
    const leads = (row) => leaders[row] === row;
    const echoesOf = (head) => rows.filter((row) => row !== head && leaderOf(row) === head);
    const mostEchoes = this.most > FIRST_RANKED ? Infinity : FIRST_ECHOES;
    return rows
      .filter((row) => leaderOf(row) === row)
      .sort((a, b) => leads(b) - leads(a))
      .slice(0, count)
      .sort((a, b) => bars[b] - bars[a])
      .flatMap((head) => [head, ...echoesOf(head).slice(0, mostEchoes)]);
  }

  /** Draw a bar that takes a `share` of the room, which is negative to the left of the middle. */
  barFor(row, share) {
    const { report, condition } = this.app;
    const [blue, red] = [-1, 1].map((end) => colourAt(report.ramp, end));
    const bar = el("span");
    if (this.isSigned) {
      bar.style.marginLeft = `${50 + 50 * Math.min(share, 0)}%`;
      bar.style.width = `${50 * Math.abs(share)}%`;
      bar.style.background = share < 0 ? blue : red;
    } else {
      const [up, down] = ["Up", "Down"].map((way) => this.cellsOf(way)[condition]?.[row] ?? 0);
      const split = `${red} ${(100 * up) / (up + down)}%, ${blue} 0`;
      bar.style.width = `${100 * Math.max(share, 0)}%`;
      if (up + down) bar.style.background = `linear-gradient(90deg, ${split})`;
      bar.title = `${grouped(up)} up and ${grouped(down)} down`;
    }
    return el("div", { className: "track" }, bar);
  }

  squareFor(row, [condition, title]) {
    const { app, data } = this;
    const number = this.numbers[condition]?.[row] ?? null;
    const onclick = () => {
      app.filter({ condition });
      app.chooseRanked(row);
    };
    const about = `${data.labels[row]}, ${title}: ${written(number) ?? "not scored"}`;
    const square = el("span", { className: "heat", title: about, onclick });
    if (number === null) return square;
    const place = this.barOf(number) / this.limit;
    square.style.background = this.isSigned
      ? colourAt(app.report.ramp, place)
      : `rgba(60, 72, 92, ${place})`;
    return square;
  }

  aboutSquares(count) {
    const deepest = written(this.data.number === "FDR" ? 10 ** -this.limit : this.limit);
    const all = counted(count, "condition");
    return `The squares are all ${all}, and the deepest colour is ${this.isSigned ? "±" : ""}${deepest}.`;
  }
}

/** Return the colour of a place on a scale from -1 to 1. */
export const colourAt = (ramp, place) =>
  ramp[Math.round(((clamped(place, -1, 1) + 1) / 2) * (ramp.length - 1))];
