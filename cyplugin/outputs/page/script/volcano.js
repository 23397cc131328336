// The measurements as a volcano plot or, without p-values, in the order of their change.

import { byId, fill } from "./dom.js";
import { oneOf, partsOf } from "./filtering.js";
import { clamped, distance } from "./geometry.js";
import { hasChanged, hasNode, labelOf, measuredIn } from "./measurements.js";
import { blank } from "./painting.js";
import { colourAt } from "./ranking.js";
import { menu } from "./widgets.js";
import { counted, grouped, written } from "./wording.js";

const [LEFT, BELOW, INSET, POINT_REACH] = [38, 32, 8, 12];
const [UNCHANGED, AXES, MARKED] = ["#AEB5C1", "#5A6475", "#1A2230"];
const ASSAY = { label: "Assay", help: "Which of the study's tables to plot." };

export class Volcano {
  canvas = byId("points");
  plots = new Map();
  /** What the canvas was last drawn for. */
  drawn = null;
  /** The place of the plotted assay, and the marks that it was last chosen for. */
  assay = 0;
  followed = "";

  constructor(app) {
    Object.assign(this, { app, data: app.report.measured });
    this.rowsOf = new Map(this.data.rows_of_nodes);
    byId("volcano").hidden = false;
    const choices = this.data.assays.map(({ name }, place) => [place, name]);
    this.assays = menu(ASSAY, choices, (assay) => {
      this.assay = assay;
      this.show();
    });
    fill(byId("assay"), choices.length > 1 && this.assays.element);
    addEventListener("resize", () => this.show());
    this.canvas.onclick = (event) => {
      const row = this.rowAt(event);
      if (row !== null) app.inspectMeasurement(row);
    };
    this.canvas.onmousemove = (event) => {
      const row = this.rowAt(event);
      this.canvas.title = row === null ? "" : labelOf(this.data, row);
      this.canvas.style.cursor = row === null ? "" : "pointer";
    };
  }

  /**
   * Return each measurement's `x` and `y` in a condition, and the assay's `rows` with both.
   * Those with a node are `solid`, and the others `pale`.
   */
  plotOf(condition) {
    const key = `${this.assay} ${condition}`;
    if (this.plots.has(key)) return this.plots.get(key);
    const [values = [], fdr, raw] = ["value", "fdr", "p"].map((quantity) =>
      measuredIn(this.data, quantity, condition),
    );
    const own = [...values.keys()].filter((row) => this.assayOf(row) === this.assay);
    const p = [fdr, raw].find((its) => its && own.some((row) => its[row] !== null));
    const rows = own.filter((row) => values[row] !== null && p?.[row] !== null);
    const changed = rows.filter((row) => hasChanged(this.data, condition, row));
    const solid = rows.filter((row) => hasNode(this.data, row));
    const pale = rows.filter((row) => !hasNode(this.data, row));
    const held = own.filter((row) => values[row] !== null).length;
    const plot = { rows, values, held, pale, solid, changed: new Set(changed) };
    if (p) {
      const least = rows.reduce((low, row) => Math.min(low, p[row] || 1), 1);
      const y = p.map((its) => -Math.log10(its || least));
      Object.assign(plot, { x: values, y, across: "log2 ratio" });
      plot.up = p === fdr ? "−log10 FDR" : "−log10 p";
    } else {
      const x = [];
      rows.sort((a, b) => values[a] - values[b]).forEach((row, k) => (x[row] = k + 1));
      Object.assign(plot, { x, y: values, across: "in order of change", up: "log2 ratio" });
    }
    this.plots.set(key, plot);
    return plot;
  }

  assayOf(row) {
    return Number(this.data.assay[row]);
  }

  /** List the measurements that the selection is, joins or regulates. */
  marked() {
    const { selection, shown, report } = this.app;
    if (!selection) return [];
    if (selection.kind === "measured") return [selection.row];
    const ranked = this.app.rankedRow();
    if (ranked !== null) {
      const { bounds, row } = report.ranking.targets ?? {};
      return row?.slice(bounds[ranked], bounds[ranked + 1]) ?? [];
    }
    const { view } = shown;
    const parts = selection.kind === "edge" && view.parts ? partsOf(view, [selection.row]) : [];
    const { nodes, edges } = view.parts ?? view;
    const names = parts.length
      ? parts.flatMap((k) => [nodes.name[edges.source[k]], nodes.name[edges.target[k]]])
      : this.app.selectedNodes().map((node) => view.nodes.name[node]);
    return names.flatMap((name) => this.rowsOf.get(name) ?? []);
  }

  show() {
    const { app, canvas } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const marked = this.marked();
    this.follow(marked);
    const drawn = [app.condition, this.assay, width, height, marked].join();
    if (!width || drawn === this.drawn) return;
    this.drawn = drawn;
    const plot = this.plotOf(app.condition);
    const context = blank(canvas, { left: 0, top: 0, width, height }, devicePixelRatio);
    this.placeOf = paintAxes(context, plot, width, height);
    const own = plot.rows.filter(oneOf(marked));
    this.paintPoints(context, plot, own, width);
    const named = own.length ? own : plot.solid.filter((row) => plot.changed.has(row));
    this.paintLabels(context, plot, named, width);
    this.assays.show(this.assay);
    byId("volcano-caption").textContent = this.captionOf(plot);
  }

  /** Turn to the assay of a new selection, unless this one has some of it. */
  follow(marked) {
    const isElsewhere = marked.length && marked.every((row) => this.assayOf(row) !== this.assay);
    if (isElsewhere && marked.join() !== this.followed) this.assay = this.assayOf(marked[0]);
    this.followed = marked.join();
  }

  captionOf({ held, pale, solid }) {
    const { assays, is_whole, where } = this.data;
    const [up, down, total] = assays[this.assay].counts[this.app.condition];
    const among = counted(total, "measurement") + (is_whole ? "" : ` in ${where}`);
    const sentences = [
      up + down
        ? `${grouped(up)} went up (red) and ${grouped(down)} down (blue), among ${among}.`
        : `Nothing changed, among ${among}.`,
      held < total && `Plotted are the ${grouped(held)} that are in a picture or change most.`,
      pale.length && `Pale ones are not in ${where}, and are not named.`,
      solid.length && "Click a point to read it.",
    ];
    return sentences.filter(Boolean).join(" ");
  }

  /** Draw the points. Many that are `marked` stand out of the rest, and one or two get a ring. */
  paintPoints(context, { rows, values, changed, solid, pale }, marked, width) {
    const [red, blue] = [1, -1].map((way) => colourAt(this.app.report.ramp, way));
    const inkOf = (row) => (!changed.has(row) ? UNCHANGED : values[row] > 0 ? red : blue);
    const sizeAmong = ({ length }) => clamped(width / 4 / Math.sqrt(length), 2, 6);
    const dot = (row, across) => {
      const [x, y] = this.placeOf(row);
      if (across < 3) return context.fillRect(x - across / 2, y - across / 2, across, across);
      context.beginPath();
      context.arc(x, y, across / 2, 0, 2 * Math.PI);
      context.fill();
    };
    const layer = (own, across, tint) => {
      const inks = new Map([UNCHANGED, red, blue].map((ink) => [ink, []]));
      for (const row of own) inks.get(inkOf(row)).push(row);
      for (const [ink, alike] of inks) {
        context.fillStyle = paler(ink, tint);
        for (const row of alike) dot(row, across);
      }
    };
    const [areMany, size] = [marked.length > 2, sizeAmong(solid)];
    layer(pale, sizeAmong(rows), areMany ? 0.2 : 0.45);
    layer(solid, size, areMany ? 0.3 : 0.9);
    context.fillStyle = MARKED;
    if (!areMany) for (const row of marked) dot(row, size + 7);
    layer(marked, size + (areMany ? 2.5 : 3), 1);
  }

  /** Name the points that lie furthest out on each side, as far as there is room. */
  paintLabels(context, { x, y, values }, rows, width) {
    const far = (row) => Math.abs(values[row]) * (x === values ? Math.sqrt(y[row]) : 1);
    const order = [...rows].sort((a, b) => far(b) - far(a));
    const first = (way) => order.filter((row) => way * values[row] >= 0).slice(0, width / 70);
    const taken = [];
    Object.assign(context, { fillStyle: MARKED, textAlign: "left", strokeStyle: "#FFFFFF" });
    context.lineWidth = 3;
    for (const row of [...first(1), ...first(-1)]) {
      const [text, [across, down]] = [labelOf(this.data, row), this.placeOf(row)];
      const length = context.measureText(text).width;
      const left = across + 7 + length < width ? across + 7 : Math.max(0, across - 7 - length);
      const covers = ([a, b, at]) =>
        left < b + 8 && a < left + length + 8 && Math.abs(at - down) < 12;
      if (taken.some(covers)) continue;
      taken.push([left, left + length, down]);
      context.strokeText(text, left, down);
      context.fillText(text, left, down);
    }
  }

  /** Find the named measurement that is nearest to the pointer. */
  rowAt({ offsetX, offsetY }) {
    let [found, reach] = [null, POINT_REACH];
    for (const row of this.plotOf(this.app.condition).solid) {
      const away = distance(this.placeOf(row), [offsetX, offsetY]);
      if (away < reach) [found, reach] = [row, away];
    }
    return found;
  }
}

/** Mix a colour such as "#C3C9D3" with white, keeping a `share` of it. */
function paler(colour, share) {
  const channel = (at) => Math.round(255 - share * (255 - parseInt(colour.slice(at, at + 2), 16)));
  return `rgb(${[1, 3, 5].map(channel).join()})`;
}

/** Draw a plot's axes, and return the function that places a row between them. */
function paintAxes(context, { rows, x, y, across, up }, width, height) {
  const axis = (cells, from, to) => {
    const least = rows.reduce((low, row) => Math.min(low, cells[row]), 0);
    const span = rows.reduce((high, row) => Math.max(high, cells[row]), 0) - least || 1;
    const rough = span / Math.max(2, Math.abs(to - from) / 55);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((times) => times * power >= rough);
    const ticks = [];
    for (let k = Math.ceil(least / step); k * step <= least + span; k++) ticks.push(k * step + 0);
    return { ticks, at: (value) => from + ((to - from) * (value - least)) / span };
  };
  const floor = height - BELOW;
  const [flat, upright] = [axis(x, LEFT + INSET, width - 2 * INSET), axis(y, floor - 4, INSET)];
  Object.assign(context, { font: "11px sans-serif", fillStyle: AXES, textBaseline: "middle" });
  context.fillRect(LEFT, 0, 0.6, floor);
  context.fillRect(LEFT, floor, width - LEFT, 0.6);
  context.textAlign = "right";
  for (const tick of upright.ticks) context.fillText(written(tick), LEFT - 3, upright.at(tick));
  context.textAlign = "center";
  for (const tick of flat.ticks) context.fillText(written(tick), flat.at(tick), floor + 9);
  context.fillText(across, (LEFT + width) / 2, height - 8);
  context.rotate(-Math.PI / 2);
  context.fillText(up, -floor / 2, 6);
  context.rotate(Math.PI / 2);
  return (row) => [flat.at(x[row]), upright.at(y[row])];
}
