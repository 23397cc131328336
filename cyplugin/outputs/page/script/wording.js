// Numbers and cells in words.

export const grouped = (count) => count.toLocaleString("en-US");

export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** List the first few of some names. */
export function listing(names, most) {
  const more = names.length > most ? ` and ${grouped(names.length - most)} more` : "";
  return names.slice(0, most).join(", ") + more;
}

/** How an edge's head is written, as the legend draws it. */
export const ARROW_OF = { activates: "→", inhibits: "⊣", unsigned: "–◆", none: "–" };

/** Write a table's cell. An element stays as it is. */
export function written(cell) {
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  if (typeof cell !== "number") return cell;
  const size = Math.abs(cell);
  let text = size < 0.1 ? cell.toPrecision(2) : cell.toFixed(2);
  if (size < 1e-3) text = cell.toExponential(1);
  if (Number.isInteger(cell)) text = String(cell);
  if (size >= 1e300) text = cell > 0 ? "∞" : "-∞";
  return text.replaceAll("-", "−");
}
