// The canvas that shows a scene, and the overview in its corner.

import { Camera } from "./camera.js";
import { byId } from "./dom.js";
import { extentOf } from "./geometry.js";
import { blank, paintDraft, paintScene } from "./painting.js";

const OVERVIEW = 120;
const [MOST_AT_ONCE, PAUSE] = [600, 250];

export class Stage {
  camera = new Camera();
  canvas = byId("canvas");
  scene = null;
  selection = null;
  #isUntouched = true;
  #finishing = null;

  constructor() {
    new ResizeObserver(() => this.#resized()).observe(this.canvas);
  }

  /** Draw a scene. A new arrangement, or another gene's edges, is brought into view. */
  show(scene, selection, subject) {
    this.#isUntouched ||= subject !== this.subject;
    Object.assign(this, { scene, selection, subject });
    this.#measure();
    if (this.#isUntouched) this.camera.open(scene);
    this.#draw();
  }

  /** Keep the camera where it is, until there is another subject. */
  hold() {
    this.#isUntouched = false;
  }

  /** Bring the next scene into view. */
  release() {
    this.#isUntouched = true;
  }

  /** Let the user move the camera. */
  look(move) {
    this.hold();
    move(this.camera);
    this.#draw();
  }

  #resized() {
    const { clientWidth, clientHeight } = this.canvas;
    if (this.scene && (clientWidth !== this.camera.width || clientHeight !== this.camera.height)) {
      this.show(this.scene, this.selection, this.subject);
    }
  }

  /** Take the canvas's size, and keep what is at its top left corner there. */
  #measure() {
    const { camera, canvas } = this;
    if (!canvas.clientWidth) return;
    camera.pan((camera.width - canvas.clientWidth) / 2, (camera.height - canvas.clientHeight) / 2);
    [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
  }

  /** Draw the scene. A crowded one is a draft until the user pauses, so that sliders keep up. */
  #draw() {
    const { camera, scene, selection } = this;
    if (!camera.width) return;
    const paint = (painter) => {
      const context = blank(this.canvas, camera.window, camera.scale * devicePixelRatio);
      painter(context, scene, camera.scale, selection);
    };
    const isCrowded = scene.courses.size > MOST_AT_ONCE;
    paint(isCrowded ? paintDraft : paintScene);
    clearTimeout(this.#finishing);
    if (isCrowded) this.#finishing = setTimeout(paint, PAUSE, paintScene);
    drawOverview(byId("overview"), scene, camera.window);
  }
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
