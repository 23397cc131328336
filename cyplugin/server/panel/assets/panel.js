// Keeps the viewer's state on the server, sends it with requests, and notices a stopped server.

(function () {
  const set = (id, props) => window.dash_clientside.set_props(id, props);
  const viewer = () => document.getElementById("viewer");
  const unsaved = new Map(); // the newest state, by the address that it is kept at
  let shown = {};
  let isSaving = false;
  let hasStopped = false;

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

  window.addEventListener("message", async ({ source, data }) => {
    if (!source || source !== viewer()?.contentWindow) return;
    const address = new URL("screen", viewer().src).href;
    if (data.cyflux === "ready") {
      const { style } = viewer();
      style.visibility = "hidden"; // until it shows the state that it was left in
      shown = unsaved.get(address) ?? (await (await fetch(address)).json());
      source.postMessage({ cyflux: "state", state: shown }, "*");
      style.visibility = "";
    } else if (data.cyflux === "state") {
      shown = data.state;
      unsaved.set(address, data.state);
      save();
    } else if (data.cyflux === "select") {
      set("selection", { data: data.selection });
    }
  });

  document.addEventListener("click", ({ target }) => {
    const what = target.closest("[data-request]")?.dataset.request;
    if (what) set("request", { data: { what, state: shown, at: Date.now() } });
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
