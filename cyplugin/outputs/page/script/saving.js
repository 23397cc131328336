// The picture as a file.

import { el } from "./dom.js";
import { blank, paintParts, paintScene, reachOf } from "./painting.js";

const [SHARPNESS, MOST_PIXELS, PADDING, HEADER] = [3, 16e6, 20, 56];

/** Download all that is shown as a PNG, with its heading, caption and legend. */
export function savePicture(scene, heading, caption) {
  const { extent } = scene;
  const { legend } = scene.view;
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
