import { h } from "./dom.js";

const AGREEMENTS = { agree: ["=", "agree"], overlap: ["≈", "overlap"], differ: ["≠", "differ"] };

/** Renders the values of two instances side by side. */
export function renderRecords(rows) {
  const renderField = (field) => [
    h("th", { scope: "row" }, field?.name),
    h("td", {}, field && h("bdi", {}, field.value)),
  ];
  const renderRow = ({ source, target, agreement }) => {
    const [symbol, title] = AGREEMENTS[agreement] ?? [];
    return h(
      `tr.${agreement ?? "unpaired"}`,
      {},
      renderField(source),
      h("td.sign", { title }, symbol),
      renderField(target),
    );
  };
  return h("section.card.records", {}, h("table", { "aria-label": "Side by side" }, rows.map(renderRow)));
}
