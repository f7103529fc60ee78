import { formatConfidence, h } from "./dom.js";

/** Renders the source's neighbours as rows and the target's as columns. */
export function renderHeatMap({ rows, columns, cells }) {
  if (!rows.length || !columns.length) {
    return h("p.muted", {}, `The ${rows.length ? "target" : "source"} has no neighbours to compare.`);
  }
  const cellsByPosition = new Map(cells.map((cell) => [`${cell.row} ${cell.column}`, cell]));
  const renderHeading = ({ label, role }, scope) =>
    h(
      "th",
      { scope, title: `${role}: ${label}` },
      h("span", {}, scope === "row" && h("small", {}, `${role} `), label),
    );
  const renderCell = (row, column) => {
    const cell = cellsByPosition.get(`${row} ${column}`);
    if (!cell) return h("td");
    const title = `${rows[row].label} = ${columns[column].label}: ${formatConfidence(cell.confidence)}`;
    const style = { "--heat": `${Math.round(100 * Math.min(1, cell.confidence))}%` };
    return h(cell.matched ? "td.matched" : "td", { title, style }, cell.matched && "✓");
  };
  return h(
    "div.heat",
    {},
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          h("td"),
          columns.map((item) => renderHeading(item, "col")),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map((item, row) =>
          h(
            "tr",
            {},
            renderHeading(item, "row"),
            columns.map((_, column) => renderCell(row, column)),
          ),
        ),
      ),
    ),
  );
}
