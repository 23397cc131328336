// The controls of a view. Each is a widget with the `read` that finds its value in the state.

import { byId, el, fill } from "./dom.js";
import { countsOf, nodesCalled, openingOf } from "./filtering.js";
import { canFilterBy } from "./state.js";
import { menu, nameBox, optionalNumber, segments, slider, tick } from "./widgets.js";

const LEVELS = [0.25, 0.1, 0.05, 0.01, 0.001];
const SIDES = { highest: "Highest", lowest: "Lowest", both: "Both" };
const ENDS = { label: "Edges by flux", help: "Which end of the shown condition's edges to draw." };
const HOW_MANY = { label: "How many", help: "How many edges to draw, from each end." };
const CHOICES = {
  direct: [
    [null, "As ranked"],
    ["all", "Add all"],
    ["only", "Only these"],
  ],
  changed: [
    [null, "Any"],
    ["either", "One or both"],
    ["both", "Both"],
  ],
  max_fdr: [[null, "Any"], ...LEVELS.map((level) => [level, String(level)])],
};

/** Put a view's controls on the page. Returns the function that makes them show a state. */
export function buildControls(app, view) {
  const first = [
    ...ofConditions(app, view),
    ...(view.opening.counts.length ? ofEnds(app, view) : []),
  ];
  const [rank, gene, ...more] = ofFilter(app, view);
  const elements = (controls) => controls.map(({ element }) => element);
  fill(byId("filters"), elements([...first, rank, gene]));
  fill(byId("more-filters"), elements(more));

  return (filter, shown) => {
    for (const { name, element, show, read } of [...first, rank, gene, ...more]) {
      const isElsewhere = view.opening.counts.length > 0 && (name === "top" || name === "bottom");
      element.hidden = Boolean(name) && (isElsewhere || !canFilterBy(view, shown.condition, name));
      show(read ? read(filter, shown) : (filter[name] ?? null));
    }
    const active = more.filter(({ name, element }) => !element.hidden && name in filter);
    byId("active").textContent = active.length ? `${active.length} on` : "";
  };
}

function ofConditions(app, view) {
  if (view.conditions.length < 2) return [];
  const choices = view.conditions.map(({ name, title }) => [name, title]);
  const widget = menu(app.report.options.condition, choices, (condition) =>
    app.filter({ condition }),
  );
  return [{ ...widget, read: (_, shown) => shown.condition.name }];
}

function ofEnds(app, view) {
  const now = () => {
    const { condition } = app.shown;
    const counts = countsOf(view, condition, app.state.filter);
    const side = counts.length > 1 ? "both" : counts[0]?.[0];
    return { side, count: counts[0]?.[1] ?? openingOf(view, condition).counts[0][1] };
  };
  const choose = ({ side = "highest", count }) =>
    app.filter({
      top: side === "lowest" ? null : count,
      bottom: side === "highest" ? null : count,
    });
  const most = Math.max(...view.conditions.map((its) => openingOf(view, its).depth));
  const sides = segments(ENDS, Object.entries(SIDES), (side) => choose({ ...now(), side }));
  const number = slider(HOW_MANY, most, (count) => choose({ ...now(), count }));
  return [
    { ...sides, read: () => now().side },
    {
      ...number,
      read: (_, shown) => ({ value: now().side ? now().count : shown.edges.length, isExact: true }),
    },
  ];
}

function ofFilter(app, view) {
  const { options } = app.report;
  const control = (name, widget, ...rest) => ({
    name,
    ...widget(options[name], ...rest, (value) => app.filter({ [name]: value })),
  });
  const ranksIn = (condition) => openingOf(view, condition).rank;
  const last = Math.max(1, ...view.conditions.map((condition) => Math.max(...ranksIn(condition))));
  const read = (filter, { edges, condition }) => {
    if ("rank" in filter) return { value: filter.rank, isExact: true };
    const ranks = ranksIn(condition)
      .filter((rank) => rank !== null)
      .sort((a, b) => a - b);
    const shown = new Set(edges);
    const value = ranks[Math.min(edges.length, ranks.length) - 1] ?? 1;
    const agrees = (rank, row) => rank === null || shown.has(row) === rank <= value;
    return { value, isExact: ranksIn(condition).every(agrees) };
  };
  const gene = nameBox(
    { ...options.gene, placeholder: "all" },
    () => view,
    (text) => {
      const isKnown = !text || nodesCalled(view, text).length > 0;
      if (isKnown) app.around(text || null);
      return isKnown;
    },
  );
  return [
    { ...control("rank", slider, Math.ceil(last)), read },
    { name: "gene", ...gene },
    ...Object.entries(CHOICES).map(([name, choices]) => control(name, menu, choices)),
    ...["top", "bottom"].map((name) => control(name, optionalNumber, { min: 0 })),
    ...["min_flux", "max_flux"].map((name) => control(name, optionalNumber, { step: "any" })),
    control("min_papers", optionalNumber, { min: 0 }),
    ofTypes(app, view),
    {
      name: "hide_lonely",
      ...tick(options.hide_lonely, (on) => app.filter({ hide_lonely: on || null })),
    },
  ];
}

function ofTypes(app, view) {
  const toggle = (type, isOn) => {
    const others = (app.state.filter.types ?? []).filter((its) => its !== type);
    const types = isOn ? [...others, type] : others;
    app.filter({ types: types.length ? types : null });
  };
  const ticks = view.types.map((type) => tick({ label: type }, (isOn) => toggle(type, isOn)));
  const legend = el("legend", { className: "name" }, "Only these types");
  return {
    name: "types",
    element: el(
      "fieldset",
      {},
      legend,
      ticks.map(({ element }) => element),
    ),
    show: (types) => ticks.forEach(({ show }, k) => show(types?.includes(view.types[k]))),
  };
}
