import { fetchJson, get, buildUrl } from "./api.js";
import { confirmPair } from "./confirm.js";
import { showToast } from "./dialog.js";
import { searchCounterpart } from "./entity-search.js";
import { itemMatchesPair, isPair, toParameters, quotePair, isSamePair } from "./pairs.js";
import { promptRelation } from "./relations.js";

const getOtherSide = (side) => (side === "source" ? "target" : "source");

/** The actions on the displayed pair. The caller must run one at a time. */
export class PairActions {
  /** The evidence for the list's selected row: a whole explanation, one entity's profile, or nothing. */
  selectedEvidence = {};
  /** `selectedEvidence`, or the evidence for a previewed pair. */
  displayedEvidence = this.selectedEvidence;
  /** Whether the last navigation went past the last row. */
  isPastEnd = false;

  /** `related` is the relation that stands for "only related". Actions stop when `signal` aborts. */
  constructor(id, list, summary, { related, signal, render, onChange }) {
    Object.assign(this, { id, list, summary, related, signal, render, onChange });
  }

  /** The pairs that the number keys choose. */
  get alternatives() {
    return (this.selectedEvidence.rivals ?? []).map(({ pair }) => pair);
  }

  /** Selects row `index` after its evidence has loaded, so that the selection and the evidence always agree. */
  async goTo(index) {
    const loadedIndex = await this.list.loadThrough(index);
    const evidence = await this.fetchEvidence(this.list.items[loadedIndex]);
    this.list.select(loadedIndex);
    this.isPastEnd = loadedIndex >= 0 && index > loadedIndex;
    this.#display(evidence, evidence);
  }

  move(step) {
    return this.goTo(this.list.index + step);
  }

  /** Displays `pair` without changing the selected row. Null ends the preview. */
  async preview(pair) {
    this.#display(this.selectedEvidence, pair ? await this.fetchEvidence(pair) : this.selectedEvidence);
  }

  /** Reloads the list and the evidence. With `keepSelected`, it keeps a selected row that has left the list. */
  async refresh(keepSelected) {
    const previewedPair =
      keepSelected && this.displayedEvidence !== this.selectedEvidence && this.displayedEvidence.pair;
    await this.list.refresh(keepSelected);
    const index = await this.list.loadThrough(this.list.index);
    const selectedEvidence = await this.fetchEvidence(this.list.items[index]);
    const displayedEvidence = previewedPair ? await this.fetchEvidence(previewedPair) : selectedEvidence;
    this.list.select(index);
    this.#display(selectedEvidence, displayedEvidence);
  }

  /** Accepts `chosen` or the displayed pair, and in the same undo step rejects the pair that it replaces. */
  async accept(chosen) {
    const evidence = chosen ? await this.fetchEvidence(chosen) : this.displayedEvidence;
    const [{ pair }, original] = [evidence, this.selectedEvidence.pair];
    if (!pair) return;
    // An unmatched entity's best candidate was never proposed, so it needs no rejection.
    const wasProposed = original && (original.matched || (isPair(this.list.selected) && !original.denied));
    const replaced = wasProposed && !isSamePair(pair, original) ? [original] : [];
    const displaced = await confirmPair(evidence, replaced);
    if (!displaced) return;
    const rejections = [...replaced, ...displaced].map((item) => [item, "rejected"]);
    await this.postVerdicts([...rejections, [pair, "accepted"]]);
    if (!original || !isSamePair(pair, original)) {
      showToast(`Accepted ${quotePair(pair)}${rejections.length ? " instead" : ""}`);
    }
    await this.move(1);
  }

  async reject() {
    const { pair } = this.displayedEvidence;
    if (!pair) return;
    await this.postVerdicts([[pair, "rejected"]]);
    // After a previewed pair or a best candidate is rejected, the selected row is still undecided.
    await this.move(isSamePair(this.list.selected, pair) ? 1 : 0);
  }

  async clear() {
    if (!this.displayedEvidence.pair?.verdict) return;
    await this.postVerdicts([[this.displayedEvidence.pair, null]]);
    await this.move(0);
  }

  async chooseCounterpart(side) {
    const keptTerm = this.selectedEvidence[getOtherSide(side)]?.term;
    const result = keptTerm?.iri && (await searchCounterpart(this.id, side, keptTerm, this.related));
    if (!result) return;
    const pair = {
      [side]: result.term,
      [getOtherSide(side)]: keptTerm,
      relation: result.relation,
    };
    await (result.isPreview ? this.preview(pair) : this.accept(pair));
  }

  /** Accepts the displayed pair under another relation. */
  async changeRelation() {
    const { pair } = this.displayedEvidence;
    const relation = pair?.source.iri && pair.target.iri && (await promptRelation(pair, this.related));
    if (relation) await this.accept({ ...pair, relation });
  }

  /** Selects the row of `pairs`, whose verdicts an undo or a redo has changed, adding it if it is not listed. */
  async reveal(pairs) {
    this.updateList(pairs);
    this.onChange();
    const index = this.list.items.findIndex((item) => pairs.some((pair) => itemMatchesPair(item, pair)));
    await this.goTo(index < 0 ? this.list.insert(this.createItem(pairs)) : index);
  }

  /** Returns the list item for the pairs of one undo step. */
  createItem(pairs) {
    return pairs.find((pair) => pair.matched) ?? pairs[0];
  }

  updateList(pairs) {
    pairs.forEach((pair) => this.list.update(pair));
  }

  async fetchEvidence(item) {
    const evidence = item ? await get(`/${this.id}/evidence`, toParameters(item)) : {};
    this.signal.throwIfAborted();
    return evidence;
  }

  /** Stores `verdicts`, a list of [pair, verdict], as one undo step. */
  async postVerdicts(verdicts) {
    const { tab, redoStack } = this.summary.tabState;
    const body = verdicts.map(([pair, verdict]) => ({ ...toParameters(pair), verdict }));
    const parameters = { revision: this.selectedEvidence.revision, tab };
    const pairs = await fetchJson("POST", buildUrl(`/${this.id}/decisions`, parameters), body);
    if (verdicts.every(([pair, verdict]) => pair.verdict === verdict)) return;
    redoStack.length = 0;
    this.updateList(pairs);
    this.onChange();
  }

  showSelectedRow({ pair }) {
    if (pair) this.list.update(pair);
  }

  #display(selectedEvidence, displayedEvidence) {
    Object.assign(this, { selectedEvidence, displayedEvidence });
    this.showSelectedRow(selectedEvidence);
    this.render();
  }
}
