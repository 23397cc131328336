// What the mouse, fingers and keys do on the picture, and its toolbar.

import { arrange } from "./arranging.js";
import { byId, fill, neighbour } from "./dom.js";
import { nodesCalled } from "./filtering.js";
import { distance, towards } from "./geometry.js";
import { elementAt, pointsOf } from "./scene.js";
import { savePicture } from "./stage.js";
import { withPlaces } from "./state.js";
import { nameBox } from "./widgets.js";

const [REACH, SLOP, KEY_STEP, NUDGE, ZOOM_STEP] = [7, 4, 60, 10, 1.3];
const SETTLING = 200;
const FIND = { label: "Find a node", placeholder: "Find a node" };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function listenToGestures(app) {
  const { stage } = app;
  const actions = {
    "+": () => explore(app, (camera) => camera.zoom(ZOOM_STEP)),
    "-": () => explore(app, (camera) => camera.zoom(1 / ZOOM_STEP)),
    0: () => stage.scene.rows.length && explore(app, (camera) => camera.fit(stage.scene.extent)),
    "]": () => step(app, 1),
    "[": () => step(app, -1),
  };
  byId("zoom-in").onclick = actions["="] = actions["+"];
  byId("zoom-out").onclick = actions["-"];
  byId("fit").onclick = actions[0];
  byId("plain").onclick = () => app.change({ ...app.state, plain_lines: !app.state.plain_lines });
  byId("tidy").onclick = () => tidy(app);
  byId("save").onclick = () =>
    savePicture(stage.scene, byId("title").textContent, byId("caption").textContent);
  stage.canvas.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || !(event.key in ARROWS || event.key in actions)) return;
    event.preventDefault();
    if (event.key in actions) actions[event.key]();
    else pressArrow(app, ARROWS[event.key], event.shiftKey);
  };
  stage.canvas.onwheel = (event) => {
    event.preventDefault();
    const turn = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    explore(app, (camera) => camera.zoom(Math.exp(-turn / 600), [event.offsetX, event.offsetY]));
  };
  listenToPointers(app);
  const search = nameBox(
    FIND,
    () => app.shown.view,
    (text) => !text || find(app, text),
  );
  fill(byId("search"), search.element);
}

let settling = null;

/** Move the camera. Once it rests on a part of a drawing, that is the frame of its figure. */
function explore(app, move) {
  const {
    stage,
    state: { view },
  } = app;
  stage.look(move);
  if (!stage.scene.view.extent) return;
  const { left, top, width, height } = stage.scene.extent;
  const [low, high] = stage.camera.frame;
  const isWhole =
    low[0] <= left + 1 &&
    low[1] <= top + 1 &&
    high[0] >= left + width - 1 &&
    high[1] >= top + height - 1;
  app.state = {
    ...app.state,
    frames: { ...app.state.frames, [view]: isWhole ? null : [low, high] },
  };
  clearTimeout(settling);
  settling = setTimeout(() => app.announce(), SETTLING);
}

/** Shift one node, or its whole card. */
function move(app, node, [across, down]) {
  const row = app.shown.view.cards?.head[node] ?? node;
  const { key, x, y } = app.stage.scene.boxes;
  const place = [x[row] + across, y[row] + down].map((value) => Math.round(10 * value) / 10);
  app.stage.hold();
  app.show(withPlaces(app.state, key, { [row]: place }));
}

/** Close the gaps that a filter has left. */
function tidy(app) {
  const { view, nodes, edges, rows, boxes } = app.stage.scene;
  const { x, y } = arrange(view, nodes, edges);
  const places = Object.fromEntries(rows.map((row) => [row, [x[row], y[row]]]));
  app.stage.release();
  app.change(withPlaces(app.state, boxes.key, places));
}

/** Go to a node, and show its edges if the filter hides it. Tell whether there is one. */
function find(app, text) {
  const { view, nodes } = app.shown;
  const begins = (row) => view.nodes.label[row].toLowerCase().startsWith(text.toLowerCase());
  const rows = [nodesCalled(view, text), [...nodes.keys()].filter(begins)].find(
    (its) => its.length,
  );
  if (!rows) return false;
  const row = rows.find((k) => nodes[k]) ?? rows[0];
  if (!nodes[row]) app.around(view.nodes.label[row]);
  app.select({ kind: "node", row });
  app.stage.look((camera) => camera.visit(pointsOf(app.stage.scene, app.selection)[0], view.font));
  return true;
}

function pressArrow(app, [across, down], isShifted) {
  const { selection } = app;
  if (!isShifted || selection?.kind !== "node") {
    return explore(app, (camera) => camera.pan(-KEY_STEP * across, -KEY_STEP * down));
  }
  move(app, selection.row, [NUDGE * across, NUDGE * down]);
  app.announce();
}

/** Select the next or the last node, in reading order. */
function step(app, way) {
  const { rows, boxes } = app.stage.scene;
  const order = rows.filter((row) => boxes.label[row]);
  order.sort((a, b) => boxes.y[a] - boxes.y[b] || boxes.x[a] - boxes.x[b]);
  const now = app.selection?.kind === "node" ? order.indexOf(app.selection.row) : -(way > 0);
  if (order.length) app.select({ kind: "node", row: neighbour(order, now, way) });
}

function listenToPointers(app) {
  const { stage } = app;
  const { canvas, camera } = stage;
  const pointers = new Map();
  const placeOf = (event) => [event.offsetX, event.offsetY];
  const under = (place) => elementAt(stage.scene, camera.pointAt(place), REACH / camera.scale);
  let [held, isDragging] = [null, false];

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    [held, isDragging] = [under(placeOf(event)), pointers.size > 1];
  };
  canvas.onpointermove = (event) => {
    const [before, now] = [pointers.get(event.pointerId), placeOf(event)];
    if (!before) return (canvas.style.cursor = under(now) ? "pointer" : "");
    if (!(isDragging ||= distance(before, now) > SLOP)) return;
    pointers.set(event.pointerId, now);
    const shift = [now[0] - before[0], now[1] - before[1]];
    const other = [...pointers.values()].find((place) => place !== now);
    if (other) {
      const factor = distance(now, other) / (distance(before, other) || 1);
      explore(app, () => camera.zoom(factor, towards(now, other, 0.5)));
    } else if (held?.kind === "node") {
      move(
        app,
        held.row,
        shift.map((length) => length / camera.scale),
      );
    } else {
      explore(app, () => camera.pan(...shift));
    }
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    if (!isDragging) app.select(held);
    else if (held?.kind === "node") app.announce();
  };
}
