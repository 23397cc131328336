// The legend beside the picture.

import { byId } from "./dom.js";
import { blank, paintParts, reachOf } from "./painting.js";

const EDGE = 2;

export function showLegend({ legend: { parts, height } }) {
  const [canvas, width] = [byId("legend"), reachOf(parts) + 2 * EDGE];
  paintParts(blank(canvas, { left: -EDGE, top: 0, width, height }, 2 * devicePixelRatio), parts, 1);
  canvas.style.width = `${width}px`;
  canvas.ariaLabel = `Legend: ${parts.flatMap(({ text }) => text ?? []).join(", ")}`;
}
