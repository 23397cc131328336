// Drawing on a canvas what `outputs/page/marks.py` describes.

import { distance, shortened } from "./geometry.js";
import { surroundings } from "./scene.js";

const [HALO, VEIL] = ["#FFD75E", "#FFFFFFC0"];
const [LEAST_TEXT, LEAST_HEAD, LEAST_DASH] = [3, 0.25, 2]; // smaller ones would be a blur

/** Size and clear a canvas to show a rectangle at a scale, and return its context. */
export function blank(canvas, { left, top, width, height }, scale) {
  [canvas.width, canvas.height] = [Math.round(width * scale), Math.round(height * scale)];
  const context = canvas.getContext("2d");
  context.lastFont = null;
  context.fillStyle = "#FFFFFF";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
  return context;
}

/** Measure how far to the right paths and left-aligned text reach, in this computer's fonts. */
export function reachOf(parts) {
  const context = document.createElement("canvas").getContext("2d");
  const ends = parts.flatMap(({ text, font, x, points }) => {
    if (text === undefined) return points.map(([across]) => across);
    context.font = font;
    return x + context.measureText(text).width;
  });
  return Math.ceil(Math.max(0, ...ends));
}

/** Draw a scene, on a context that is scaled by `scale`. Around a `selection`, the rest fades. */
export function paintScene(context, scene, scale, selection) {
  context.lineJoin = "round";
  for (const mark of scene.marks) paintMark(context, scene, mark, scale);
  if (!selection) return;
  context.save();
  context.resetTransform();
  context.fillStyle = VEIL;
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  context.restore();
  const near = surroundings(scene, selection);
  for (const mark of scene.marks) {
    if (mark[selection.kind] === selection.row) paintHalo(context, scene, selection);
    if (near.nodes.has(mark.node) || near.edges.has(mark.edge))
      paintMark(context, scene, mark, scale);
  }
}

/** Draw a scene quickly: its edges as hairlines, without dashes or heads, below all else. */
export function paintDraft(context, scene, scale) {
  const { view, condition, courses } = scene;
  context.lineWidth = 0.99 / context.getTransform().a;
  for (const [row, points] of courses) {
    context.strokeStyle = view.inks[condition.inks[row]];
    context.beginPath();
    traced(context, points);
    context.stroke();
  }
  for (const mark of scene.marks)
    if (mark.edge === undefined) paintMark(context, scene, mark, scale);
}

function paintMark(context, { view, condition, boxes, courses }, { node, edge, parts }, scale) {
  if (node === undefined) {
    if (edge !== undefined) {
      const [pen, ink] = [view.pens[view.pen_of[edge]], view.inks[condition.inks[edge]]];
      paintLine(context, courses.get(edge), pen, ink, scale);
    }
    return paintParts(context, parts, scale);
  }
  context.translate(boxes.x[node], boxes.y[node]);
  paintParts(context, view.forms[condition.forms[node]], scale, view.fills[condition.fills[node]]);
  paintParts(context, parts, scale);
  context.translate(-boxes.x[node], -boxes.y[node]);
}

/** Draw paths and lines of text. A fill that is a number is a place in `fills`. */
export function paintParts(context, parts, scale, fills) {
  for (const part of parts ?? []) {
    if (part.text !== undefined) {
      if (part.size * scale >= LEAST_TEXT) paintText(context, part);
      continue;
    }
    part.path ??= traced(new Path2D(), part.points);
    if (part.fill !== null) {
      context.fillStyle = fills?.[part.fill] ?? part.fill;
      context.fill(part.path);
    }
    if (part.width) {
      setPen(context, part.colour, part.width, part.dashes);
      context.stroke(part.path);
    }
  }
}

function paintHalo(context, { boxes, courses }, { kind, row }) {
  if (kind === "edge") return stroke(context, courses.get(row), HALO, 12, []);
  const [width, height] = [boxes.width[row], boxes.height[row]];
  setPen(context, HALO, 12, []);
  context.strokeRect(boxes.x[row] - width / 2, boxes.y[row] - height / 2, width, height);
}

function paintText(context, { text, x, y, font, colour, align, rotation }) {
  if (context.lastFont !== font) context.font = context.lastFont = font; // parsing one is slow
  context.fillStyle = colour;
  context.textAlign = align;
  if (!rotation) return context.fillText(text, x, y);
  const upright = context.getTransform();
  context.translate(x, y);
  context.rotate(rotation);
  context.fillText(text, 0, 0);
  context.setTransform(upright);
}

function paintLine(context, points, pen, colour, scale) {
  let shaft = points;
  if (pen.head_size * scale >= LEAST_HEAD) {
    if (pen.end) shaft = paintHead(context, shaft, pen.end, pen, colour);
    if (pen.start)
      shaft = paintHead(context, [...shaft].reverse(), pen.start, pen, colour).reverse();
  }
  const dashes = pen.dashes[0] * scale >= LEAST_DASH ? pen.dashes : [];
  stroke(context, shaft, colour, pen.width, dashes);
  if (pen.is_double) stroke(context, shaft, "#FFFFFF", pen.width / 3, []);
}

/** Draw a head at the end of a course, and return what is left of that for the shaft. */
function paintHead(context, points, head, { width, head_size: size }, colour) {
  const base = shortened(points, Math.max(6, head.shaft_gap) * size).pop();
  const tip = points[points.length - 1];
  const length = distance(base, tip) || 1;
  const [dx, dy] = [((tip[0] - base[0]) / length) * size, ((tip[1] - base[1]) / length) * size];
  const placed = (shape) =>
    shape.map(([a, b]) => [tip[0] + dx * a - dy * b, tip[1] + dy * a + dx * b]);
  context.beginPath();
  traced(context, placed(head.corners));
  context.fillStyle = head.is_open ? "#FFFFFF" : colour;
  context.fill();
  for (const wire of head.wires)
    stroke(context, placed(wire), colour, Math.min(width, 1.6 * size), []);
  return shortened(points, (head.clearance + head.shaft_gap) * size);
}

function stroke(context, points, colour, width, dashes) {
  context.beginPath();
  traced(context, points);
  setPen(context, colour, width, dashes);
  context.stroke();
}

function setPen(context, colour, width, dashes) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.setLineDash(dashes);
}

function traced(path, points) {
  points.forEach(([x, y], k) => (k ? path.lineTo(x, y) : path.moveTo(x, y)));
  return path;
}
