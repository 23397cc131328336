// Kinds of control. Each is an `element` and a `show(value)`, and keeps no value of its own.

import { el, onEntered } from "./dom.js";
import { clamped } from "./geometry.js";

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
    range.value = stops.findLastIndex((stop) => stop <= value);
    range.ariaValueText = value;
    number.show(isExact ? value : null);
  };
  return { element: field(about, el("div", { className: "row" }, range, number.element)), show };
}

/** A number that may be left empty, which is null. */
export function optionalNumber(about, bounds, choose) {
  const { element, show } = numberBox(about.label, { placeholder: "any", ...bounds }, choose);
  return { element: field(about, element), show };
}

export function tick(about, choose) {
  const box = el("input", { type: "checkbox", onchange: () => choose(box.checked) });
  const element = el("label", { className: "tick", title: about.help ?? "" }, box, about.label);
  return { element, show: (value) => (box.checked = Boolean(value)) };
}

/** Text with suggestions. `choose` tells whether it knows the text. */
export function nameBox(about, list, choose) {
  const box = el("input", { type: "search", list, placeholder: "all", "aria-label": about.label });
  const problem = el("span", { className: "problem", role: "alert" });
  const take = () => (problem.textContent = choose(box.value.trim()) ? "" : "No such node here.");
  onEntered(box, take);
  const show = (value) => {
    box.value = value ?? "";
    problem.textContent = "";
  };
  return { element: field(about, box, problem), show };
}

function numberBox(name, properties, choose) {
  const box = el("input", { type: "number", "aria-label": name, ...properties });
  box.onchange = () => box.reportValidity() && choose(box.value === "" ? null : box.valueAsNumber);
  return { element: box, show: (value) => (box.value = value ?? "") };
}

function field({ label, help }, ...controls) {
  const name = el("span", { className: "name", "aria-hidden": true }, label);
  return el("div", { className: "field", title: help ?? "" }, name, controls);
}
