// Kinds of control. Each is an `element` and a `show(value)`, and keeps no value of its own.

import { button, el, fill } from "./dom.js";
import { clamped } from "./geometry.js";

const MOST_SUGGESTIONS = 500;
const ENTER = 13; // JavaFX gives key events no `key`

/** `about` has a `label` and a `help`. `choices` are pairs of a value and its words. */
export function menu(about, choices, choose) {
  const options = choices.map(([, words]) => el("option", {}, words));
  const onchange = () => choose(choices[select.selectedIndex][0]);
  const select = el("select", { onchange, "aria-label": about.label }, options);
  const show = (value) => (select.selectedIndex = choices.findIndex(([its]) => its === value));
  return { element: field(about, select), show };
}

export function segments(about, choices, choose) {
  const radios = choices.map(([value]) =>
    el("input", { type: "radio", name: about.label, onchange: () => choose(value) }),
  );
  const labels = choices.map(([, words], k) => el("label", {}, radios[k], el("span", {}, words)));
  const group = el(
    "div",
    { className: "segments", role: "radiogroup", "aria-label": about.label },
    labels,
  );
  const show = (value) => radios.forEach((radio, k) => (radio.checked = choices[k][0] === value));
  return { element: field(about, group), show };
}

/**
 * A slider from 1 to `most`, with its number. A long one gives the small numbers more room.
 * Where no number describes what is shown, it stands at the nearest one.
 */
export function slider(about, most, choose) {
  const steps = Math.min(most, 100);
  const power = Math.log(most) / Math.log(Math.max(steps, 2));
  const stops = Array.from({ length: steps }, (_, k) =>
    Math.max(k + 1, Math.round((k + 1) ** power)),
  );
  const range = el("input", { type: "range", min: 0, max: steps - 1, "aria-label": about.label });
  range.oninput = () => choose(stops[range.value]);
  const typed = (value) => value !== null && choose(clamped(Math.round(value), 1, most));
  const number = numberBox(
    `${about.label}, as a number`,
    { min: 1, max: most, placeholder: "auto" },
    typed,
  );
  const show = ({ value, isExact }) => {
    range.value = stops.filter((stop) => stop <= value).length - 1;
    range.ariaValueText = value;
    number.show(isExact ? value : null);
  };
  return { element: field(about, el("div", { className: "row" }, range, number.element)), show };
}

/** A number that may be left empty, which is null. */
export function optionalNumber(about, bounds, choose) {
  const { element, show } = numberBox(about.label, { placeholder: "any", ...bounds }, choose);
  return { element: Object.assign(field(about, element), { className: "field half" }), show };
}

export function tick(about, choose) {
  const box = el("input", { type: "checkbox", onchange: () => choose(box.checked) });
  const element = el("label", { className: "tick", title: about.help ?? "" }, box, about.label);
  return { element, show: (value) => (box.checked = Boolean(value)) };
}

/**
 * A box for a node's name, with a list of suggestions to click. Cytoscape's pane has no `datalist`.
 * `currentView` returns the view whose nodes are offered, and `choose` tells whether it knows a name.
 */
export function nameBox(about, currentView, choose) {
  const { label, placeholder } = about;
  const box = el("input", {
    type: "search",
    placeholder,
    autocomplete: "off",
    "aria-label": label,
  });
  const problem = el("span", { className: "problem", role: "alert" });
  const list = el("div", { className: "suggestions", hidden: true });
  const take = (text) => {
    [box.value, list.hidden] = [text, true];
    problem.textContent = choose(text) ? "" : "No such node in this view.";
  };
  const suggest = () => {
    const typed = box.value.trim().toLowerCase();
    const { label: labels, genes } = currentView().nodes;
    const names = [...new Set([...labels, ...(genes?.flat() ?? [])])].filter((name) =>
      name.toLowerCase().includes(typed),
    );
    const offered = names.filter(Boolean).sort().slice(0, MOST_SUGGESTIONS);
    fill(
      list,
      offered.map((name) => button(name, () => take(name), { tabIndex: -1 })),
    );
    list.hidden = !offered.length;
  };
  box.onclick = suggest;
  box.oninput = () => (box.value ? suggest() : take(""));
  box.onkeydown = ({ keyCode }) => {
    if (keyCode === ENTER) take(box.value.trim());
  };
  box.onblur = () => (list.hidden = true);
  list.onmousedown = (event) => event.preventDefault(); // or the box would lose the focus first
  const show = (value) => {
    box.value = value ?? "";
    problem.textContent = "";
  };
  return { element: field(about, el("div", { className: "naming" }, box, list), problem), show };
}

function numberBox(name, properties, choose) {
  const box = el("input", { type: "number", "aria-label": name, ...properties });
  box.onchange = () => box.checkValidity() && choose(box.value === "" ? null : Number(box.value));
  return { element: box, show: (value) => (box.value = value ?? "") };
}

function field({ label, help }, ...controls) {
  const name = el("span", { className: "name", "aria-hidden": true }, label);
  return el("div", { className: "field", title: help ?? "" }, name, controls);
}
