// The canvas that shows a scene: its camera, the overview in its corner, its legend, and its PNG.

import { byId, el } from "./dom.js";
import { clamped, extentOf } from "./geometry.js";
import { blank, paintDraft, paintParts, paintScene, reachOf } from "./painting.js";
import { placesOf, sceneOf } from "./scene.js";

const [OVERVIEW, PREVIEW] = [120, 640];
const [MOST_AT_ONCE, PAUSE] = [600, 250];

export class Stage {
  camera = new Camera();
  canvas = byId("canvas");
  scene = null;
  selection = null;
  isUntouched = true;
  finishing = null;

  constructor() {
    addEventListener("resize", () => this.scene && this.redraw());
  }

  /** Draw what is shown. A new arrangement, or another gene's edges, is brought into view. */
  present(shown, state, selection) {
    const scene = sceneOf(shown, placesOf(shown, state));
    scene.extent = withAllBoxes(scene);
    const subject = `${scene.boxes.key} ${state.filter.gene}`;
    const plain = state.plain_lines && scene.view.plain;
    if (plain) scene.condition = { ...scene.condition, inks: plain.inks };
    scene.legend = (plain || scene.view).legend;
    if (scene.legend !== this.scene?.legend) showLegend(scene);
    byId("plain").hidden = !scene.view.plain;
    byId("plain").setAttribute("aria-pressed", Boolean(plain));
    byId("tidy").hidden = Boolean(scene.view.extent);
    byId("empty").hidden = scene.rows.length > 0;
    byId("save").disabled = scene.rows.length === 0;
    this.isUntouched ||= subject !== this.subject;
    Object.assign(this, { scene, selection, subject, frame: state.frames[state.view] });
    this.redraw();
  }

  /** Keep the camera where it is, until there is another subject. */
  hold() {
    this.isUntouched = false;
  }

  /** Bring the next scene into view. */
  release() {
    this.isUntouched = true;
  }

  /** Let the user move the camera. */
  look(move) {
    this.hold();
    move(this.camera);
    this.draw();
  }

  redraw() {
    this.measure();
    if (this.isUntouched && this.frame) this.camera.frame = this.frame;
    else if (this.isUntouched) this.camera.open(this.scene);
    this.draw();
  }

  /** Take the canvas's size, and keep what is at its top left corner there. */
  measure() {
    const { camera, canvas } = this;
    if (!canvas.clientWidth) return;
    camera.pan((camera.width - canvas.clientWidth) / 2, (camera.height - canvas.clientHeight) / 2);
    [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
  }

  /** Draw the scene. A crowded one is a draft until the user pauses, so that sliders keep up. */
  draw() {
    const { camera, scene, selection } = this;
    if (!this.canvas.clientWidth) return;
    const paint = (painter) => {
      const context = blank(this.canvas, camera.window, camera.scale * devicePixelRatio);
      painter(context, scene, camera.scale, selection);
    };
    const isCrowded = scene.courses.size > MOST_AT_ONCE;
    paint(isCrowded ? paintDraft : paintScene);
    clearTimeout(this.finishing);
    if (isCrowded) this.finishing = setTimeout(paint, PAUSE, paintScene);
    drawOverview(byId("overview"), scene, camera.window);
  }

  /** Draw the whole scene, small, on another canvas. */
  preview(canvas) {
    const { scene } = this;
    canvas.hidden = !scene.rows.length;
    if (canvas.hidden) return;
    const { width, height } = scene.extent;
    const scale = Math.min(PREVIEW / width, (0.8 * PREVIEW) / height, 1);
    const context = blank(canvas, scene.extent, 2 * scale);
    (scene.courses.size > MOST_AT_ONCE ? paintDraft : paintScene)(context, scene, 2 * scale, null);
    canvas.style.width = `${width * scale}px`;
  }
}

/** Widen a drawing's board to the boxes that were moved off it. */
function withAllBoxes({ extent, rows, boxes }) {
  const own = extentOf(rows, boxes, 2);
  if (!rows.length) return extent;
  const [left, top] = [Math.min(extent.left, own.left), Math.min(extent.top, own.top)];
  const width = Math.max(extent.left + extent.width, own.left + own.width) - left;
  const height = Math.max(extent.top + extent.height, own.top + own.height) - top;
  return { left, top, width, height };
}

/** Show where the window is, if some of the nodes lie outside it. */
function drawOverview(canvas, { extent, rows, boxes }, { left, top, width, height }) {
  const { x, y } = boxes;
  const all = extentOf(rows, boxes, -1);
  const isWithin = (from, length, start, room) => from >= start && from + length <= start + room;
  canvas.hidden =
    isWithin(all.left, all.width, left, width) && isWithin(all.top, all.height, top, height);
  if (canvas.hidden) return;
  const scale = OVERVIEW / Math.max(extent.width, extent.height);
  const context = blank(canvas, extent, scale * devicePixelRatio);
  canvas.style.width = `${extent.width * scale}px`;
  context.fillStyle = "#98A2B3";
  for (const k of rows.filter((row) => boxes.label[row])) {
    const [across, down] = [boxes.width[k], Math.max(boxes.height[k], 1 / scale)];
    context.fillRect(x[k] - across / 2, y[k] - down / 2, across, down);
  }
  context.fillStyle = "#1F5FBF22";
  context.fillRect(left, top, width, height);
  context.strokeStyle = "#1F5FBF";
  context.lineWidth = 1.5 / scale;
  context.strokeRect(left, top, width, height);
}

const [LEAST_SCALE, MOST_SCALE, MOST_ON_OPENING] = [0.02, 6, 1.25];
const [LEAST_LABEL, NARROWEST_FOR_LABELS] = [10, 600];

class Camera {
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;

  /** Show all of a rectangle. */
  fit({ left, top, width, height }) {
    [this.x, this.y] = [left + width / 2, top + height / 2];
    this.scale = Math.min(this.width / width, this.height / height, MOST_ON_OPENING);
  }

  /** Show as much around a scene's hub as leaves labels readable. A narrow pane shows all of it. */
  open({ view, extent, rows, edges, boxes, centre }) {
    if (!rows.length) return;
    this.fit(extent);
    if (this.width < NARROWEST_FOR_LABELS || this.scale * view.font >= LEAST_LABEL) return;
    this.scale = LEAST_LABEL / view.font;
    const main = centre ?? (edges.length ? [hubOf(view, edges)] : rows);
    const middle = (places) =>
      main.map((row) => places[row]).sort((a, b) => a - b)[main.length >> 1];
    const within = (place, from, length, room) =>
      room >= length
        ? from + length / 2
        : clamped(place, from + room / 2, from + length - room / 2);
    this.x = within(middle(boxes.x), extent.left, extent.width, this.width / this.scale);
    this.y = within(middle(boxes.y), extent.top, extent.height, this.height / this.scale);
  }

  /** Return the point of the plane that lies under a point of the canvas. */
  pointAt([across, down]) {
    const { x, y, scale, width, height } = this;
    return [x + (across - width / 2) / scale, y + (down - height / 2) / scale];
  }

  pan(across, down) {
    this.x -= across / this.scale;
    this.y -= down / this.scale;
  }

  /** Zoom, around a point of the canvas. */
  zoom(factor, around = [this.width / 2, this.height / 2]) {
    const before = this.pointAt(around);
    this.scale = clamped(this.scale * factor, LEAST_SCALE, MOST_SCALE);
    const after = this.pointAt(around);
    this.x += before[0] - after[0];
    this.y += before[1] - after[1];
  }

  /** Move as little as brings a point well into view. */
  reveal([x, y]) {
    const [across, down] = [(0.42 * this.width) / this.scale, (0.42 * this.height) / this.scale];
    this.x = clamped(this.x, x - across, x + across);
    this.y = clamped(this.y, y - down, y + down);
  }

  /** Bring a point into view, close enough to read the labels. */
  visit([x, y], font) {
    if (this.scale * font < LEAST_LABEL) Object.assign(this, { x, y, scale: LEAST_LABEL / font });
    this.reveal([x, y]);
  }

  /** The top left and bottom right corners of what is in view. */
  get frame() {
    return [this.pointAt([0, 0]), this.pointAt([this.width, this.height])];
  }

  set frame([[left, top], [right, bottom]]) {
    [this.x, this.y] = [(left + right) / 2, (top + bottom) / 2];
    this.scale = Math.min(this.width / (right - left), this.height / (bottom - top)) || 1;
  }

  /** The rectangle that is in view. */
  get window() {
    const [left, top] = this.pointAt([0, 0]);
    return { left, top, width: this.width / this.scale, height: this.height / this.scale };
  }
}

/** Return the node at which most of some edges end. */
function hubOf({ nodes, edges: { source, target } }, edges) {
  const degrees = nodes.name.map(() => 0);
  for (const row of edges) for (const end of [source[row], target[row]]) degrees[end]++;
  return degrees.reduce((hub, degree, row) => (degree > degrees[hub] ? row : hub), 0);
}

const EDGE = 2;

function showLegend({ legend: { parts, height } }) {
  const [canvas, width] = [byId("legend"), reachOf(parts) + 2 * EDGE];
  paintParts(blank(canvas, { left: -EDGE, top: 0, width, height }, 2 * devicePixelRatio), parts, 1);
  canvas.style.width = `${width}px`;
  canvas.ariaLabel = `Legend: ${parts.flatMap(({ text }) => text ?? []).join(", ")}`;
}

const [SHARPNESS, MOST_PIXELS, PADDING, HEADER] = [3, 16e6, 20, 56];

/** Download all that is shown as a PNG, with its heading, caption and legend. */
export function savePicture(scene, heading, caption) {
  const { extent, legend } = scene;
  const look = { x: 0, size: 14, colour: "#111111", align: "left" };
  const header = [
    { ...look, text: heading, y: -38, font: "bold 18px sans-serif" },
    { ...look, text: caption, y: -16, font: "14px sans-serif" },
  ];
  const legendWidth = reachOf(legend.parts);
  const width = Math.max(extent.width + PADDING + legendWidth, reachOf(header)) + 2 * PADDING;
  const height = Math.max(extent.height, legend.height) + HEADER + 2 * PADDING;
  const canvas = el("canvas");
  const scale = Math.min(SHARPNESS, Math.sqrt(MOST_PIXELS / (width * height)));
  const context = blank(canvas, { left: -PADDING, top: -PADDING - HEADER, width, height }, scale);
  paintParts(context, header, 1);
  context.translate(-extent.left, -extent.top);
  paintScene(context, scene, scale, null);
  context.translate(extent.left + extent.width + PADDING, extent.top);
  paintParts(context, legend.parts, 1);
  const download = `${heading.replace(/[^\p{L}\p{N}]+/gu, "-")}.png`;
  el("a", { href: canvas.toDataURL(), download }).click();
}
