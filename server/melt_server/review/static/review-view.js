import { h } from "../evidence/dom.js";
import { ActionQueue } from "./action-queue.js";
import { createDecisionPanel } from "./decision-panel.js";
import { showToast } from "./dialog.js";
import { exportReview } from "./export.js";
import { createFilterControls, createListSource } from "./filters.js";
import { createThresholdControl } from "./histogram.js";
import { List } from "./list.js";
import { createNotifications } from "./notifications.js";
import { PairActions } from "./pair-actions.js";
import { getItemKey, isSamePair } from "./pairs.js";
import { promptRematch } from "./rematch.js";
import { ReviewSummary } from "./review-summary.js";
import { pollRevision } from "./revision-polling.js";
import { RowActions } from "./row-actions.js";
import { bindShortcuts, renderKey, showShortcuts } from "./shortcuts.js";
import { UndoHistory } from "./undo-history.js";

export function createReviewView(id, review, { signal, reload }) {
  const byRow = Boolean(review.rows);
  // An annotation table writes "?" where SSSOM has a predicate.
  const related = byRow && review.format === "tsv" ? "?" : "skos:relatedMatch";
  const queue = new ActionQueue({ onError, onBusyChange });
  const summary = new ReviewSummary(id, review, renderSummary);
  const list = new List((item) => enqueue(() => goToItem(item)));
  const pairActions = new (byRow ? RowActions : PairActions)(id, list, summary, {
    related,
    signal,
    render,
    onChange,
  });
  const undoHistory = new UndoHistory(id, summary, pairActions, () => synchronize({ keepSelected: false }));
  const filters = createFilterControls(review, {
    onChange: () => enqueue(() => {}),
    onMenuFocus: () => summary.refresh(true),
  });
  const threshold = createThresholdControl(review, (value) =>
    enqueue(() => undoHistory.moveThreshold(value)),
  );
  const notifications = createNotifications(id, review, {
    openList: filters.openList,
    reconnect: () => queue.add(applyRemoteChanges),
  });
  const choosePair = (pair) => pair && enqueueForDisplayedPair(() => pairActions.accept(pair));
  const panel = createDecisionPanel(byRow, {
    onAction: (key) => actions[key](),
    onPreview: (pair) => enqueueForDisplayedPair(() => pairActions.preview(pair)),
    onChoose: choosePair,
    onAcceptAlso: (pair) => enqueueForDisplayedPair(() => pairActions.acceptAlso(pair)),
  });
  /** The filter that the list was loaded with, as JSON. */
  let loadedFilter;
  /** The revision that the page displays, or null after a failed request. */
  let knownRevision = review.revision;

  // A dialog names its pair, so the actions that open one need no check of the displayed pair.
  const actions = {
    a: () => enqueueForDisplayedPair(() => pairActions.accept()),
    r: () => enqueueForDisplayedPair(() => pairActions.reject()),
    c: () => enqueueForDisplayedPair(() => pairActions.clear()),
    n: () => byRow && enqueueForDisplayedPair(() => pairActions.rejectAll()),
    e: () => enqueue(() => pairActions.changeRelation()),
    t: () => enqueue(() => pairActions.chooseCounterpart("target")),
    s: () => byRow || enqueue(() => pairActions.chooseCounterpart("source")),
    j: () => enqueue(() => pairActions.move(1)),
    k: () => enqueue(() => pairActions.move(-1)),
    u: () => enqueue(() => undoHistory.undo()),
    y: () => enqueue(() => undoHistory.redo()),
    Escape: () => enqueue(() => pairActions.preview(null)),
    "/": () => filters.search.select(),
    "?": () => showShortcuts(byRow),
  };
  for (let key = 1; key <= 9; key += 1) actions[key] = () => choosePair(pairActions.alternatives[key - 1]);

  /** Queues `action` to run under the current filter, even if a search is still being debounced. */
  function enqueue(action) {
    const filter = filters.getFilter();
    return queue.add(async () => {
      await loadList(filter);
      await action();
    });
  }

  /** Queues `action`, and skips it if another pair is displayed by the time that it runs. */
  function enqueueForDisplayedPair(action) {
    const { pair } = pairActions.displayedEvidence;
    enqueue(() =>
      isSamePair(pair, pairActions.displayedEvidence.pair)
        ? action()
        : showToast("Nothing was decided, because this pair was not on screen yet"),
    );
  }

  function goToItem(item) {
    const index = list.items.findIndex((other) => isSamePair(other, item));
    return index >= 0 && pairActions.goTo(index);
  }

  async function loadList(filter) {
    if (JSON.stringify(filter) === loadedFilter) return;
    loadedFilter = null;
    await list.load(createListSource(id, filter, summary.stored));
    await pairActions.goTo(0);
    loadedFilter = JSON.stringify(filter);
    const isNewFilter = filter.kind !== summary.filter.kind || filter.search !== summary.filter.search;
    summary.filter = { kind: filter.kind, search: filter.search };
    summary.refresh(isNewFilter);
  }

  function onBusyChange(isBusy) {
    element.setAttribute("aria-busy", isBusy);
    if (!isBusy) renderSummary();
  }

  function onChange() {
    if (knownRevision !== null) knownRevision += 1;
    summary.refresh();
  }

  function render() {
    panel.render(pairActions);
    notifications.showTotals(summary.lengths.totals, pairActions.isPastEnd);
  }

  function renderSummary() {
    const { counts, totals } = summary.lengths;
    filters.showCounts(counts, totals);
    notifications.showTotals(totals, pairActions.isPastEnd);
    panel.setEnabled({ u: undoHistory.canUndo, y: undoHistory.canRedo });
    threshold.showTotal(totals.matched);
    if (queue.isIdle) threshold.showThreshold(summary.stored.threshold);
  }

  /** Reloads the page's state from the server. */
  async function synchronize({ keepSelected = true } = {}) {
    await summary.refresh();
    signal.throwIfAborted();
    const { revision, matched_at: matchedAt } = summary.stored;
    if (matchedAt !== review.matched_at) {
      queue.discardPending();
      await reload();
      return showToast("This review was matched again elsewhere, and the page has caught up", true);
    }
    await (loadedFilter ? pairActions.refresh(keepSelected) : loadList(filters.getFilter()));
    knownRevision = revision;
    notifications.showOffline(null);
  }

  async function onError(error) {
    if (error === signal.reason) return;
    knownRevision = null;
    showToast(error.message, true);
    if (error.status !== 401) await synchronize().catch(() => {});
  }

  async function applyRemoteChanges() {
    function getDisplayedState() {
      const { pair, candidates = [] } = pairActions.displayedEvidence;
      const verdicts = [pair, ...candidates].map((item) => item?.verdict);
      return [getItemKey(pair), ...verdicts, summary.stored.threshold].join();
    }
    const [before, hadFailed] = [getDisplayedState(), knownRevision === null];
    await synchronize();
    const message = hadFailed
      ? "The page shows what is stored again"
      : "This review was changed elsewhere, and the page has caught up";
    const wasDiscarded = getDisplayedState() !== before && queue.discardPending();
    showToast(
      wasDiscarded ? `${message}. What you pressed meanwhile was not applied.` : message,
      wasDiscarded,
    );
  }

  const { files, title } = review;
  const element = h(
    "div.review-view",
    {},
    h(
      "header",
      {},
      h("a.brand", { href: "#", title: "All reviews" }, "RobINT"),
      h("h1", {}, title, files.alignment && h("small", {}, ` · ${files.alignment}`)),
      h("button.keys", { onclick: actions["?"] }, "Keys", renderKey("?")),
      h(
        "button",
        { onclick: () => enqueue(async () => (await promptRematch(id, review)) && reload()) },
        "Match again",
      ),
      h("button.primary", { onclick: () => enqueue(() => exportReview(id)) }, "Export"),
    ),
    h("aside", {}, threshold.element, filters.element, list.element),
    h("main", {}, panel.actionBar, notifications.element, panel.detail),
  );
  bindShortcuts(actions, signal);
  // Keys typed while a dialog was loading were meant for the dialog.
  addEventListener("dialogopen", () => queue.discardPending(), { signal });
  signal.addEventListener("abort", () => queue.discardPending());
  document.title = `${title}: RobINT`;
  renderSummary();
  enqueue(() => {});
  pollRevision(id, signal, {
    isIdle: () => queue.isIdle && !threshold.isDragging() && !document.querySelector("dialog[open]"),
    getKnownRevision: () => knownRevision,
    onRevision: (revision) =>
      revision === knownRevision ? notifications.showOffline(null) : queue.add(applyRemoteChanges),
    onError: (error) => (error.status === 404 ? reload() : notifications.showOffline(error)),
  });
  return element;
}
