import { h, setChildren } from "../evidence/dom.js";
import { renderEvidence, renderProfile } from "../evidence/evidence.js";
import { renderCandidates } from "./candidates.js";
import { isSamePair, quotePair } from "./pairs.js";
import { renderKey } from "./shortcuts.js";

/** The selector, key and text of each button. */
const PAIR_BUTTONS = [
  ["button.accept", "a", "Accept"],
  ["button.reject", "r", "Reject"],
  ["button", "c", "Clear"],
  ["button", "e", "Relation"],
  ["button", "t", "Another target"],
  ["button", "s", "Another source"],
];
const ROW_BUTTONS = [
  ["button.accept", "a", "Only this one"],
  ["button.reject", "r", "Reject"],
  ["button.reject", "n", "None fits"],
  ["button", "c", "Clear"],
  ["button", "e", "Relation"],
  ["button", "t", "Another target"],
];
const HISTORY_BUTTONS = [
  ["button.undo", "u", "Undo"],
  ["button", "y", "Redo"],
];

/**
 * Creates the buttons and the evidence panel. A button calls `callbacks.onAction(key)`, and a control beside
 * another pair calls `onPreview`, `onChoose` or `onAcceptAlso` with that pair.
 */
export function createDecisionPanel(byRow, callbacks) {
  const { onAction, onPreview, onChoose } = callbacks;
  const buttons = Object.fromEntries(
    [...(byRow ? ROW_BUTTONS : PAIR_BUTTONS), ...HISTORY_BUTTONS].map(([selector, key, text]) => [
      key,
      h(selector, { onclick: () => onAction(key) }, text, renderKey(key.toUpperCase())),
    ]),
  );
  const detail = h("div.detail");
  let renderedPair;

  function setEnabled(isEnabledByKey) {
    for (const [key, button] of Object.entries(buttons)) {
      if (key in isEnabledByKey) button.disabled = !isEnabledByKey[key];
    }
  }

  function renderPairView({ selectedEvidence, displayedEvidence }) {
    const renderControls = ({ pair }, index) => [
      h(
        "button.small",
        { onclick: () => onPreview(pair), disabled: isSamePair(pair, displayedEvidence.pair) },
        "Look",
      ),
      h("button.small", { onclick: () => onChoose(pair) }, "Choose", renderKey(index + 1)),
    ];
    const original = selectedEvidence.pair ? ` in place of ${quotePair(selectedEvidence.pair)}` : "";
    return [
      displayedEvidence !== selectedEvidence &&
        h(
          "p.notice.matched.preview",
          {},
          `You are looking at another pair${original}. `,
          h("button.small", { onclick: () => onPreview(null) }, "Back", renderKey("Esc")),
        ),
      // A preview keeps the selected row's competitors, so that their number keys do not change.
      renderEvidence({ ...displayedEvidence, rivals: selectedEvidence.rivals ?? [] }, renderControls),
    ];
  }

  const renderRowView = ({ alternatives, displayedEvidence }) => [
    renderCandidates(displayedEvidence.pair.source, alternatives, displayedEvidence.pair, callbacks),
    renderEvidence({ ...displayedEvidence, cells: [], rivals: null }),
  ];

  const renderEntityView = ({ displayedEvidence: { source, target } }) =>
    (source || target) && [
      h("p.muted", {}, "It has no candidate. Search the other graph for its counterpart."),
      renderProfile(source ? "source" : "target", source ?? target),
    ];

  function render(pairActions) {
    const [{ pair }, { source, target, candidates }] = [
      pairActions.displayedEvidence,
      pairActions.selectedEvidence,
    ];
    const renderView = !pair ? renderEntityView : byRow ? renderRowView : renderPairView;
    const scrollTop = pair && isSamePair(pair, renderedPair) ? detail.scrollTop : 0;
    setChildren(detail, renderView(pairActions)).scrollTop = scrollTop;
    renderedPair = pair;
    const hasBothTerms = pair?.source.iri && pair.target.iri;
    setEnabled({
      a: hasBothTerms,
      e: hasBothTerms,
      r: pair,
      n: candidates?.length,
      c: (candidates ?? [pair]).some((candidate) => candidate?.verdict),
      t: source?.term.iri,
      s: target?.term.iri,
    });
  }

  return { actionBar: h("div.actions", {}, Object.values(buttons)), detail, render, setEnabled };
}
