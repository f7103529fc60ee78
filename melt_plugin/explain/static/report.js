import { renderPrecisionRecall } from "./precision-recall.js";
import { formatCount, formatConfidence, h, setChildren } from "./dom.js";
import { formatRelation, renderEvidence, renderLabel } from "./evidence.js";

const GROUPS = {
  wrong: ["Wrong", "In the alignment, but not in the reference. The most uncertain come first."],
  missed: ["Missed", "In the reference, but not in the alignment."],
  matched: ["Alignment", "The most uncertain come first."],
  removed: ["Removed by repair", "Each would have made a class unsatisfiable."],
};
const PAGE_SIZE = 100;
const data = JSON.parse(document.getElementById("data").textContent);
const searchInput = h("input", {
  type: "search",
  placeholder: "Search labels and ids",
  "aria-label": "Search",
  oninput: renderList,
});
const [tabs, list] = [h("nav"), h("section")];
let selectedGroup = Object.keys(data.groups)[0];

const toTerm = ([iri, label, qualifier]) => ({ iri, label, qualifier });

function renderEntry(row) {
  const [source, target] = row.slice(0, 2).map(toTerm);
  const [relation, confidence, index] = row.slice(2);
  const renderBody = () =>
    index == null
      ? h(
          "p.iri",
          {},
          `${source.iri} ${relation} ${target.iri}`,
          h("br"),
          "For its evidence, raise --explained or use robint explain.",
        )
      : [renderScoringNote(data.evidence[index].pair), renderEvidence(data.evidence[index])];
  const renderScoringNote = (pair) =>
    relation === "%"
      ? h("p.notice", {}, "MELT scores a % cell like any other: it is right only if both files have it.")
      : selectedGroup === "missed" &&
        pair.matched &&
        h(
          "p.notice",
          {},
          "The two files give this pair with other sides or other ids, so it does not count.",
        );
  return h(
    "details",
    {
      ontoggle: ({ target: details }) =>
        details.children.length === 1 && details.append(h("div.opened", {}, renderBody())),
    },
    h(
      "summary",
      {},
      h("span.number", {}, formatConfidence(confidence)),
      h("span", {}, renderLabel(source)),
      h("b", {}, formatRelation(relation)),
      h("span", {}, renderLabel(target)),
    ),
  );
}

function renderPage(rows) {
  const remainingRows = rows.slice(PAGE_SIZE);
  const showMore = ({ target: button }) => button.replaceWith(...renderPage(remainingRows));
  const entries = rows.slice(0, PAGE_SIZE).map(renderEntry);
  return remainingRows.length
    ? [
        ...entries,
        h("button", { onclick: showMore }, `Show more (${formatCount(remainingRows.length)} left)`),
      ]
    : entries;
}

/** Removes case and accents, and makes HP:0001251 equal to HP_0001251. */
const foldText = (text) =>
  text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[_:]/g, " ");

function renderList() {
  const words = searchInput.value.split(/\s+/);
  // A namespace matches every row, so it is searched only for a word that contains / or #.
  const getSearchableIri = (text, word) => (/[/#]/.test(word) ? text : text.replace(/.*[/#](?=.)/, ""));
  const getSearchText = (row, word) =>
    foldText(
      row
        .slice(0, 2)
        .flatMap(([iri, ...texts]) => [getSearchableIri(iri, word), ...texts])
        .join("\n"),
    );
  const matchesSearch = (row) =>
    words.every((word) => !word || getSearchText(row, word).includes(foldText(word)));
  const rows = data.groups[selectedGroup].filter(matchesSearch);
  for (const tab of tabs.children) tab.setAttribute("aria-pressed", tab.name === selectedGroup);
  setChildren(
    list,
    h("p.muted", {}, rows.length ? GROUPS[selectedGroup][1] : "There are none."),
    renderPage(rows),
  );
}

function selectTab({ target: tab }) {
  selectedGroup = tab.name;
  renderList();
}

const renderFigure = (name, value) => h("div", {}, h("b", {}, value), h("span.muted", {}, name));
const { scores, files, threshold, groups } = data;
document.title = `${files.source} and ${files.target}: RobINT report`;
setChildren(
  tabs,
  Object.entries(groups).map(([name, rows]) =>
    h("button", { name, onclick: selectTab }, `${GROUPS[name][0]} (${formatCount(rows.length)})`),
  ),
);
document.body.append(
  h("p.overline", {}, "RobINT report"),
  h("h1", {}, `${files.source} ↔ ${files.target}`),
  h(
    "p.inputs.muted",
    {},
    `Alignment: ${files.alignment ?? "matched by RobINT"}`,
    files.reference && ` · Reference: ${files.reference}`,
  ),
  ...(data.warnings ?? []).map((warning) => h("p.notice", {}, warning)),
  h(
    "section.card.overview",
    {},
    h(
      "div.figures",
      {},
      Object.entries(scores ?? {}).map(([name, value]) => renderFigure(name, value)),
      renderFigure("correspondences", formatCount(groups.matched.length)),
      renderFigure("threshold", formatConfidence(threshold)),
    ),
    scores &&
      renderPrecisionRecall(
        data.curve,
        { precision: Number(scores.precision), recall: Number(scores.recall) },
        threshold,
      ),
  ),
  h("div.controls", {}, tabs, searchInput),
  list,
);
renderList();
