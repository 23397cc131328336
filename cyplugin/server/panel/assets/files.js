// Sends the files that are dropped anywhere on the page, or chosen at a button with data-pick.

(function () {
  const set = (id, props) => window.dash_clientside.set_props(id, props);
  const page = () => document.getElementById("page");

  async function send(files, role) {
    const limit = Number(page().dataset.maxBytes);
    const large = files.find((file) => file.size > limit);
    if (large) {
      const advice = "Compress it with gzip, or keep only the columns that you need.";
      const children = `${large.name} is past the limit of ${limit / 1e6} MB. ${advice}`;
      return set("problem", { children });
    }
    if (!files.length) return;
    const body = new FormData();
    for (const file of files) body.append("file", file, file.name);
    body.append("role", role);
    if (document.getElementById("form")) body.append("address", location.pathname);
    page().classList.add("busy");
    try {
      const reply = await (await fetch("/files", { method: "POST", body })).json();
      set("problem", { children: reply.message ?? null });
      if (reply.address === location.pathname) set("revision", { data: Date.now() });
      else if (reply.address) set("address", { pathname: reply.address });
    } catch {
      set("problem", { children: "The files could not be read. Choose them again." });
    } finally {
      page().classList.remove("busy");
    }
  }

  // A dropped folder gives the files that are directly in it.
  async function filesOf(entry) {
    if (entry.isFile) return [await new Promise((done) => entry.file(done))];
    const reader = entry.createReader();
    const files = [];
    const nextBatch = () => new Promise((done) => reader.readEntries(done));
    for (let batch = await nextBatch(); batch.length; batch = await nextBatch()) {
      for (const child of batch) if (child.isFile) files.push(...(await filesOf(child)));
    }
    return files.filter((file) => !file.name.startsWith("."));
  }

  document.addEventListener("click", ({ target }) => {
    const wanted = target.closest("[data-pick]")?.dataset;
    if (!wanted) return;
    const isFolder = "folder" in wanted;
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    input.webkitdirectory = isFolder;
    const isInside = (file) => (file.webkitRelativePath ?? "").split("/").length <= 2;
    input.onchange = () =>
      send([...input.files].filter(isInside), isFolder ? "result" : wanted.pick);
    input.click();
  });

  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    page().classList.add("dragging");
  });
  document.addEventListener("dragleave", () => page().classList.remove("dragging"));
  document.addEventListener("drop", async (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    page().classList.remove("dragging");
    const role = event.target.closest("[data-pick]")?.dataset.pick ?? "";
    const folder = event.dataTransfer.items?.[0]?.webkitGetAsEntry?.();
    send(folder?.isDirectory ? await filesOf(folder) : [...event.dataTransfer.files], role);
  });
})();
