// Applies what the server decides to the page's network picture. It decides nothing itself.
// Only shown edges are in the graph: thousands of hidden ones would slow every redraw.

(function () {
  const ui = (window.dash_clientside = window.dash_clientside || {});
  let drawn = null;
  let coloursApplied = null;
  let shownEdges = "";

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
      new ResizeObserver(fit).observe(cy.container());
    }
    drawn = next;
    coloursApplied = null;
    shownEdges = "0".repeat(drawn.edges.length);
    cy.elements().remove();
    cy.add(JSON.parse(JSON.stringify(drawn.nodes)));
    choose(null);
    fit();
  }

  function recolour(colours) {
    const cy = window.cy;
    colours.nodes.forEach((looks, row) => cy.$id("n" + row).data(looks));
    cy.edges().forEach((edge) => edge.data("colour", colours.edges[edge.id().slice(1)]));
    coloursApplied = colours;
  }

  function narrow(scene) {
    const cy = window.cy;
    const added = [];
    const removed = cy.edges().filter((edge) => scene.edges[edge.id().slice(1)] === "0");
    for (let row = 0; row < scene.edges.length; row++) {
      if (scene.edges[row] === "1" && shownEdges[row] === "0") {
        const colour = coloursApplied ? { colour: coloursApplied.edges[row] } : {};
        added.push({ data: { ...drawn.edges[row].data, ...colour } });
      }
    }
    removed.remove();
    cy.add(added);
    shownEdges = scene.edges;
    cy.nodes().forEach((node) => {
      const display = scene.nodes[node.id().slice(1)] === "1" ? "element" : "none";
      if (node.style("display") !== display) node.style("display", display);
    });
    document.getElementById("count").textContent = scene.count;
  }

  ui.cyflux = {
    fit,

    show(next, scene, colours) {
      if (!next) return;
      if (!drawn || drawn.view !== next.view) start(next);
      window.cy.batch(() => {
        if (colours && colours.view === drawn.view && colours !== coloursApplied) recolour(colours);
        if (scene && scene.view === drawn.view) narrow(scene);
      });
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
