import { formatConfidence, h } from "./dom.js";
import { renderHeatMap } from "./heat-map.js";
import { renderRecords } from "./records.js";
import { renderContributions } from "./contributions.js";

const OUTCOMES = {
  accepted: "Accepted",
  rejected: "Rejected",
  denied: "Denied by the file",
  matched: "In the alignment",
  repaired: "Removed by repair",
  out: "Not in the alignment",
};

export function getOutcome({ verdict, denied, matched, standing }) {
  const key =
    verdict ?? (denied ? "denied" : matched ? "matched" : standing === "repaired" ? "repaired" : "out");
  return { key, text: OUTCOMES[key] };
}

/** Returns a relation's symbol, or a predicate's local name. */
export const formatRelation = (relation) => relation.replace(/^(\^?).*[:#/](?=.)/, "$1");

/** Renders the label of `term`, with its qualifier if another entity has the same label. */
export const renderLabel = ({ label, qualifier }) => [
  h("bdi", {}, label),
  qualifier && h("small.qualifier", { title: qualifier }, ` ${qualifier}`),
];

export function renderFacts(facts) {
  const renderValues = ({ values, more }) => [
    values.map((value) => h("bdi", {}, value)),
    more > 0 && h("i", {}, `${more} more`),
  ];
  return h(
    "dl.facts",
    {},
    facts.map((fact) => [h("dt", {}, fact.name), h("dd", {}, renderValues(fact))]),
  );
}

/** Renders an entity with its facts, except those in `omittedNames`. */
export function renderProfile(side, { term, id, facts }, omittedNames = []) {
  return h(
    `article.card.profile.${side}`,
    {},
    h(
      "p.overline",
      {},
      term.kind === "unknown" ? side : `${side} · ${term.kind.replace("-", " ")}`,
      !["present", "none"].includes(term.state) && h("span.badge.repaired", {}, term.state),
    ),
    h("h2", { dir: "auto" }, term.label),
    h("p.iri", {}, id),
    renderFacts(facts.filter(({ name }) => !omittedNames.includes(name))),
  );
}

function renderCompetitors(competitors, renderControls) {
  const renderSide = (side) => {
    const sideCompetitors = competitors.filter((competitor) => competitor.side === side);
    const renderRow = (competitor) => {
      const { pair, taken_by: takenBy } = competitor;
      const outcome = getOutcome(pair);
      const note = outcome.key !== "out" ? outcome.text : takenBy && `matched with ${takenBy}`;
      return h(
        "li",
        {},
        h("span.number", {}, formatConfidence(pair.confidence)),
        h(
          "span.competitor",
          { title: [pair[side].label, pair[side].iri, note].filter(Boolean).join("\n") },
          pair.relation !== "=" && `${formatRelation(pair.relation)} `,
          renderLabel(pair[side]),
          note && h("small", {}, ` ${note}`),
        ),
        renderControls?.(competitor, competitors.indexOf(competitor)),
      );
    };
    return (
      sideCompetitors.length > 0 &&
      h("div", {}, h("p.overline", {}, `Other ${side}s`), h("ol", {}, sideCompetitors.map(renderRow)))
    );
  };
  return competitors.length
    ? h("div.competitors", {}, renderSide("target"), renderSide("source"))
    : h("p.muted", {}, "There are none.");
}

/** Renders the evidence for a pair. `renderControls(competitor, index)` may add buttons to a competitor. */
export function renderEvidence(evidence, renderControls) {
  const { pair, reason, cells, records, shares, neighbours, rivals } = evidence;
  const outcome = getOutcome(pair);
  const renderSection = (name, title, body) => h(`section.card.${name}`, {}, h("h3", {}, title), body);
  const renderSide = (side) =>
    renderProfile(
      side,
      evidence[side],
      records.map((row) => row[side]?.name),
    );
  return h(
    "div.evidence",
    {},
    h("p.outcome", {}, h(`span.badge.${outcome.key}`, {}, outcome.text), h("span", {}, reason)),
    cells.length > 0 &&
      h(
        "ul.cells.muted",
        { "aria-label": "In the opened file" },
        cells.map((cell) => h("li", {}, cell)),
      ),
    h(
      "div.sides",
      {},
      renderSide("source"),
      h(
        `div.link.${outcome.key}`,
        { title: pair.relation },
        h(pair.relation.length > 2 ? "b.word" : "b", {}, formatRelation(pair.relation)),
        h("span.number", {}, formatConfidence(pair.confidence)),
      ),
      renderSide("target"),
    ),
    records.length > 0 && renderRecords(records),
    h(
      "div.panels",
      {},
      renderSection(
        "score",
        pair.relation === "=" ? "Evidence" : "Evidence on equivalence",
        renderContributions(shares, pair.relation),
      ),
      rivals && renderSection("runners-up", "Runners-up", renderCompetitors(rivals, renderControls)),
      renderSection("neighbours", "Which neighbours match", renderHeatMap(neighbours)),
    ),
  );
}
