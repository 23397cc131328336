// What a view knows of its nodes and edges, as columns with a `label` and `cells`.

/** Name an edge by its ends. */
export function edgeName(view, row) {
  const { source, target, head, route } = view.edges;
  const ends = [source[row], target[row]].map((node) => view.nodes.label[node]);
  if (!ends.every(Boolean)) return route?.[row] ?? "A line of the drawing";
  return ends.join({ none: " – ", inhibits: " ⊣ " }[head?.[row]] ?? " → ");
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
