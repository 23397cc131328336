// Which part of the plane the canvas shows.

import { clamped } from "./geometry.js";

const [LEAST_SCALE, MOST_SCALE, MOST_ON_OPENING] = [0.02, 6, 1.25];
const [LEAST_LABEL, NARROWEST_FOR_LABELS] = [10, 600];

export class Camera {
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

  /** Show as much of a scene as leaves its labels readable. A narrow pane shows all of it. */
  open({ view, extent, rows, boxes, centre }) {
    if (!rows.length) return;
    this.fit(extent);
    if (this.width < NARROWEST_FOR_LABELS || this.scale * view.font >= LEAST_LABEL) return;
    this.scale = LEAST_LABEL / view.font;
    const main = centre ?? rows;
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

  /** The rectangle that is in view. */
  get window() {
    const [left, top] = this.pointAt([0, 0]);
    return { left, top, width: this.width / this.scale, height: this.height / this.scale };
  }
}
