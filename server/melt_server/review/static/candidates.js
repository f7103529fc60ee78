import { formatConfidence, h } from "../evidence/dom.js";
import { formatRelation, getOutcome, renderLabel } from "../evidence/evidence.js";
import { isSamePair } from "./pairs.js";
import { renderKey } from "./shortcuts.js";

const MAX_NUMBER_KEY = 9;

/** Renders the `candidates` of a row, highlighting `displayedPair`. Each callback receives a candidate. */
export function renderCandidates(source, candidates, displayedPair, { onPreview, onChoose, onAcceptAlso }) {
  const hasAccepted = candidates.some(({ verdict }) => verdict === "accepted");
  function renderCandidate(pair, index) {
    const { key, text } = getOutcome(pair);
    return h(
      `li.${key}`,
      { "aria-current": isSamePair(pair, displayedPair) && "true" },
      h("span.number.muted", {}, formatConfidence(pair.standing === "opened" ? pair.confidence : null)),
      h("b.relation", { title: pair.relation }, formatRelation(pair.relation)),
      h("span.competitor", {}, renderLabel(pair.target)),
      pair.verdict && h("span.badge", {}, text),
      h(
        "button.small",
        { onclick: () => onPreview(pair), disabled: isSamePair(pair, displayedPair) },
        "Look",
      ),
      hasAccepted &&
        h(
          "button.small",
          { onclick: () => onAcceptAlso(pair), disabled: pair.verdict === "accepted" },
          "Add",
        ),
      h(
        "button.small",
        { onclick: () => onChoose(pair) },
        "Choose",
        index < MAX_NUMBER_KEY && renderKey(index + 1),
      ),
    );
  }
  return h(
    "section.card.candidates",
    {},
    h("h3", {}, "Candidates for “", h("bdi", {}, source.label), "”"),
    candidates.length
      ? h("ol", {}, candidates.map(renderCandidate))
      : h("p.muted", {}, "There are none. Search for a target, or confirm that no term fits."),
  );
}
