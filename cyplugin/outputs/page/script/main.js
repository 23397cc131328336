// Unpack the result, and start.

import { App } from "./app.js";
import { byId, onEntered } from "./dom.js";
import { listenToGestures } from "./gestures.js";
import { savePicture } from "./saving.js";

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(unzipped).json();
}

function listenToButtons(app) {
  const close = () => {
    app.select(null);
    app.stage.canvas.focus();
  };
  byId("close").onclick = close;
  document.onkeydown = ({ key }) => {
    if (key === "Escape" && app.selection) close();
  };
  byId("reset").onclick = () => app.reset();
  byId("tidy").onclick = () => app.tidy();
  byId("save").onclick = () =>
    savePicture(app.stage.scene, byId("title").textContent, byId("caption").textContent);
  const search = byId("search");
  const find = () => {
    const text = search.value.trim();
    byId("search-problem").textContent =
      !text || app.find(text) ? "" : "No such node in this view.";
  };
  onEntered(search, find);
}

/** The running app, for tests and benchmarks. */
const started = unpack(byId("data").textContent).then((report) => {
  byId("waiting").remove();
  const app = new App(report);
  listenToGestures(app);
  listenToButtons(app);
  return app;
});
