// What a view knows of its nodes and edges, as columns with a `label` and `cells`.

const MOST_MEMBERS = 4;

/** Name an edge by its ends. A drawing's group goes by its members. */
export function edgeName(view, row) {
  const { source, target, head, route, members } = view.edges;
  const sign = { none: " – ", inhibits: " ⊣ " }[head?.[row]] ?? " → ";
  const ends = [source[row], target[row]].map((node) => view.nodes.label[node]);
  const inside = members?.[row] ?? [];
  const group =
    inside.slice(0, MOST_MEMBERS).join(", ") + (inside.length > MOST_MEMBERS ? "…" : "");
  if (ends.every(Boolean) || (ends.some(Boolean) && group))
    return ends.map((label) => label || group).join(sign);
  return route?.[row]?.replace(" → ", sign) || "A line of the drawing";
}

export const titleOfCondition = ({ conditions }, name) =>
  conditions.find((its) => its.name === name)?.title ?? name;

/** List the columns of nodes or edges that hold in one condition. */
export function columnsIn(view, kind, name) {
  const series = view[`${kind}s`].series.filter(({ cells }) => Object.hasOwn(cells, name));
  const columns = series.map((column) => ({ ...column, cells: column.cells[name] }));
  const flux = kind === "edge" && view.conditions.find((its) => its.name === name)?.flux;
  return flux ? [{ ...view.flux, cells: flux }, ...columns] : columns;
}
