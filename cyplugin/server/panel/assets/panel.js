// Applies what the server decides to the page's network picture. It decides nothing itself.
// Only shown edges are in the graph: thousands of hidden ones would slow every redraw.

(function () {
  const ui = (window.dash_clientside = window.dash_clientside || {});
  let drawn = null;
  let width = 0;

  function fit() {
    window.cy.resize();
    window.cy.fit(window.cy.nodes(":visible"), 16);
    if (window.cy.zoom() > 1.3) {
      window.cy.zoom(1.3);
      window.cy.center(window.cy.nodes(":visible"));
    }
  }

  function choose(edge) {
    window.cy.$(".chosen").removeClass("chosen");
    if (edge) edge.addClass("chosen");
    ui.set_props("edge", { data: edge ? Number(edge.id().slice(1)) : null });
  }

  function start(next) {
    const cy = window.cy;
    if (drawn === null) {
      // dash-cytoscape would copy every element back into Dash after each change.
      cy.removeAllListeners();
      cy.on("tap", (event) => choose(event.target !== cy && event.target.isEdge() ? event.target : null));
      // An explanation that opens below the picture changes its height, and should not move it.
      new ResizeObserver(([{ contentRect }]) => {
        if (contentRect.width !== width) fit();
        else cy.resize();
        width = contentRect.width;
      }).observe(cy.container());
    }
    drawn = next;
    document.getElementById("setup").open = false;
    cy.elements().remove();
    cy.add(JSON.parse(JSON.stringify(drawn.nodes)));
    choose(null);
    fit();
  }

  function update(element, name, value) {
    if (element.data(name) !== value) element.data(name, value);
  }

  function narrow(scene) {
    const cy = window.cy;
    cy.edges().filter((edge) => !(edge.id().slice(1) in scene.edges)).remove();
    const added = [];
    for (const [row, colour] of Object.entries(scene.edges)) {
      const edge = cy.$id("e" + row);
      if (edge.empty()) added.push({ data: { ...drawn.edges[row].data, colour } });
      else update(edge, "colour", colour);
    }
    cy.add(added);
    scene.nodes.forEach(({ colour, border, shown }, row) => {
      const node = cy.$id("n" + row).toggleClass("hidden", !shown);
      update(node, "colour", colour);
      update(node, "border", border);
    });

    document.getElementById("count").textContent = scene.count;
    const bars = scene.bars.map(([height, colour]) => {
      const bar = document.createElement("div");
      Object.assign(bar.style, { height: height + "%", background: colour });
      return bar;
    });
    document.getElementById("histogram").replaceChildren(...bars);
  }

  // A drop zone never reads a file that is too large, but would not say so.
  function explainRefusal({ target, dataTransfer }) {
    const limit = Number(target.closest("[data-max-bytes]")?.dataset.maxBytes);
    const file = (dataTransfer || target).files?.[0];
    if (!(file?.size > limit)) return;
    const advice = "Compress it with gzip, or use the command line.";
    const children = `${file.name} is past the panel's limit of ${limit / 1e6} MB. ${advice}`;
    ui.set_props("problem", { children });
  }
  for (const kind of ["drop", "change"]) document.addEventListener(kind, explainRefusal, true);

  ui.cyflux = {
    fit,

    show(next, scene) {
      if (!next) return;
      if (!drawn || drawn.view !== next.view) start(next);
      if (scene && scene.view === drawn.view) window.cy.batch(() => narrow(scene));
    },

    linkTime(condition, time, conditions) {
      const moved = ui.callback_context.triggered.map((change) => change.prop_id);
      if (!conditions.length) return [ui.no_update, ui.no_update];
      if (moved.includes("condition.value")) return [ui.no_update, conditions.indexOf(condition)];
      return [conditions[time], ui.no_update];
    },

    keep() {
      const positions = drawn.nodes.map((node) => window.cy.$id(node.data.id).position());
      const button = ui.callback_context.triggered[0].prop_id.split(".")[0];
      return { button, positions: positions.map(({ x, y }) => [x, y]), at: Date.now() };
    },
  };
})();
