// Keeps the viewer's state on the server, sends it with requests, and notices a stopped server.

(function () {
  const set = (id, props) => window.dash_clientside.set_props(id, props);
  const viewer = () => document.getElementById("viewer");
  const keptAt = (frame) => new URL("screen", frame.src).href;
  const unsaved = new Map(); // the newest state, by the address that it is kept at
  const shown = new WeakMap(); // the state of each viewer that has started
  let isSaving = false;
  let hasStopped = false;
  document.documentElement.classList.toggle("pane", navigator.userAgent.includes("CyBrowser"));

  // One request at a time, so that an older state never lands on a newer one.
  async function save() {
    if (isSaving) return;
    isSaving = true;
    try {
      for (const [address, state] of unsaved) {
        const headers = { "Content-Type": "application/json" };
        await fetch(address, { method: "PUT", headers, body: JSON.stringify(state) });
        if (unsaved.get(address) === state) unsaved.delete(address);
      }
    } catch {
      return; // until the server is back
    } finally {
      isSaving = false;
    }
    if (unsaved.size) save();
  }

  async function stateOf(frame) {
    const address = keptAt(frame);
    return shown.get(frame) ?? unsaved.get(address) ?? (await fetch(address)).json();
  }

  window.addEventListener("message", async ({ source, data }) => {
    const frame = viewer();
    if (!source || source !== frame?.contentWindow) return;
    if (data.cyflux === "ready") {
      frame.style.visibility = "hidden"; // until it shows the state that it was left in
      shown.set(frame, await stateOf(frame).catch(() => ({})));
      source.postMessage({ cyflux: "state", state: shown.get(frame) }, "*");
      frame.style.visibility = "";
    } else if (data.cyflux === "state") {
      shown.set(frame, data.state);
      unsaved.set(keptAt(frame), data.state);
      save();
    } else if (data.cyflux === "select") {
      set("selection", { data: data.selection });
    }
  });

  document.addEventListener("click", async ({ target }) => {
    const what = target.closest("[data-request]")?.dataset.request;
    if (what) set("request", { data: { what, state: await stateOf(viewer()), at: Date.now() } });
  });

  setInterval(async () => {
    const isAlive = await fetch("/alive", { credentials: "omit" }).then(
      () => true,
      () => false,
    );
    if (isAlive !== hasStopped) return;
    hasStopped = !isAlive;
    set("stopped", { hidden: isAlive });
    if (isAlive) save();
    if (isAlive && !viewer()) set("revision", { data: Date.now() });
  }, 2000);
})();
