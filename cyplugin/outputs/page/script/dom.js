// Making elements. Strings only ever become text nodes, so no name can turn into markup.

export const byId = (id) => document.getElementById(id);

/** Make an element. Properties with a dash, and `role`, are set as attributes. */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (/-|^role$/.test(name)) element.setAttribute(name, value);
    else element[name] = value;
  }
  fill(element, ...children);
  return element;
}

/** Replace an element's children. Lists are flattened, and what is false or empty is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

export function button(text, onclick, properties = {}) {
  return el("button", { type: "button", onclick, ...properties }, text);
}

/** Step forwards (1) or backwards (-1) through a list, round and round. */
export const neighbour = (list, place, way) => list[(place + way + list.length) % list.length];

/** Make a table. A cell is text, an element, a number or null. */
export function table(headings, rows, cellOf) {
  const isNumeric = headings.map((_, k) => rows.some((row) => typeof row[k] === "number"));
  const kind = (k) => (isNumeric[k] ? "number" : "");
  const head = headings.map((text, k) => el("th", { scope: "col", className: kind(k) }, text));
  const line = (row) => row.map((cell, k) => el("td", { className: kind(k) }, cellOf(cell)));
  const body = rows.map((row) => el("tr", {}, line(row)));
  return el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, body));
}

export const links = (buttons) => el("div", { className: "links" }, buttons);

export const scrolling = (content) => el("div", { className: "scrolling" }, content);

export const section = (heading, ...content) => [el("h3", {}, heading), content];
