import { formatConfidence } from "../evidence/dom.js";
import { buildUrl, fetchJson, get, sendRequest } from "./api.js";
import { showToast } from "./dialog.js";
import { quotePair, toParameters } from "./pairs.js";

/** Names the pair that a step is about: the one that it accepts, if any. */
const describeStep = (pairs) => quotePair(pairs.find((pair) => pair.undone === "accepted") ?? pairs[0]);

/** Undo and redo for the decisions and threshold moves of this tab. The server keeps the decisions. */
export class UndoHistory {
  /** `onThresholdChange()` must reload the summary and the list. */
  constructor(id, summary, pairActions, onThresholdChange) {
    Object.assign(this, { id, summary, pairActions, onThresholdChange, state: summary.tabState });
  }

  get canUndo() {
    return this.summary.stored.steps > 0 || Boolean(this.#lastMove);
  }

  get canRedo() {
    return this.state.redoStack.length > 0;
  }

  /** This tab's last threshold move, unless another tab has moved the threshold since. */
  get #lastMove() {
    const move = this.state.thresholdMoves.at(-1);
    return move?.to === this.summary.stored.threshold ? move : null;
  }

  async moveThreshold(to) {
    await this.#applyMove(to);
    this.state.redoStack.length = 0;
  }

  async undo() {
    await this.summary.refresh();
    const { steps: step } = this.summary.stored;
    const move = this.#lastMove;
    if (move && move.revision >= step) {
      await this.#putThreshold(move.from);
      this.state.redoStack.push({ move: this.state.thresholdMoves.pop() });
      return showToast(`The threshold is back at ${formatConfidence(move.from)}`);
    }
    if (!step) return showToast("This tab has nothing to undo");
    const pairs = await fetchJson("DELETE", `/${this.id}/decisions/${step}`);
    this.state.redoStack.push({ pairs });
    await this.pairActions.reveal(pairs);
    showToast(`Undid the decision on ${describeStep(pairs)}`);
  }

  async redo() {
    if (!this.canRedo) return showToast("There is nothing to redo");
    const { move, pairs } = this.state.redoStack.pop();
    const isApplied = move ? await this.#redoMove(move) : await this.#redoDecisions(pairs);
    if (!isApplied)
      showToast("That has been changed elsewhere since it was undone, so it was not redone", true);
  }

  async #redoMove({ from, to }) {
    if (this.summary.stored.threshold !== from) return false;
    await this.#applyMove(to);
    return true;
  }

  async #redoDecisions(pairs) {
    const current = await Promise.all(pairs.map((pair) => get(`/${this.id}/evidence`, toParameters(pair))));
    if (current.some(({ pair }, index) => pair.verdict !== pairs[index].verdict)) return false;
    const parameters = {
      revision: Math.min(...current.map(({ revision }) => revision)),
      tab: this.state.tab,
    };
    const body = pairs.map((pair) => ({ ...toParameters(pair), verdict: pair.undone }));
    await this.pairActions.reveal(
      await fetchJson("POST", buildUrl(`/${this.id}/decisions`, parameters), body),
    );
    showToast(`Redid the decision on ${describeStep(pairs)}`);
    return true;
  }

  async #applyMove(to) {
    const { threshold: from, revision } = await this.summary.getLatest();
    await this.#putThreshold(to);
    this.state.thresholdMoves.push({ from, to, revision });
  }

  async #putThreshold(value) {
    const { revision } = this.summary.stored;
    await sendRequest("PUT", buildUrl(`/${this.id}/threshold`, { revision }), value);
    await this.onThresholdChange();
  }
}
