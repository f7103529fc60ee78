import { showToast } from "./dialog.js";
import { PairActions } from "./pair-actions.js";
import { isSamePair, quotePair } from "./pairs.js";
import { promptRelation } from "./relations.js";

/**
 * The actions on a row of an annotation or a crosswalk. A list item is a source with its leading candidate:
 * the accepted one, or else the best that is not rejected.
 */
export class RowActions extends PairActions {
  get alternatives() {
    return this.#candidates.filter((pair) => pair.target.iri);
  }

  /** Includes the placeholder of a row that has no candidate. */
  get #candidates() {
    return this.selectedEvidence.candidates ?? [];
  }

  /** Accepts `chosen` or the displayed candidate, and rejects all others. */
  async accept(chosen) {
    const { pair } = chosen ? await this.fetchEvidence(chosen) : this.displayedEvidence;
    if (!pair?.target.iri) return;
    await this.#acceptAndReject(pair, this.alternatives);
    showToast(`Accepted ${quotePair(pair)}`);
    await this.move(1);
  }

  /** Accepts `pair` in addition to the row's accepted candidates. */
  acceptAlso(pair) {
    return this.#acceptAndReject(
      pair,
      this.alternatives.filter(({ verdict }) => !verdict),
    );
  }

  /** Rejects the displayed candidate, and moves on if no other is left. */
  async reject() {
    const { pair } = this.displayedEvidence;
    if (!pair) return;
    await this.#decide([[pair, "rejected"]]);
    if (this.selectedEvidence.pair?.verdict === "rejected") await this.move(1);
  }

  async rejectAll() {
    if (!this.#candidates.length) return;
    await this.#decide(this.#candidates.map((pair) => [pair, "rejected"]));
    await this.move(1);
  }

  async clear() {
    const decided = this.#candidates.filter(({ verdict }) => verdict);
    if (decided.length) await this.#decide(decided.map((pair) => [pair, null]));
  }

  async changeRelation() {
    const { pair } = this.displayedEvidence;
    if (pair?.verdict !== "accepted") return super.changeRelation();
    // The row's other accepted candidates stay.
    const relation = await promptRelation(pair, this.related);
    if (relation)
      await this.#acceptAndReject(
        { ...pair, relation, verdict: relation === pair.relation ? pair.verdict : null },
        [pair],
      );
  }

  createItem([{ source }]) {
    return { source };
  }

  /** A row shows its leading candidate, which only the row's evidence has. */
  updateList() {}

  showSelectedRow({ pair, candidates = [] }) {
    const paired = candidates.find((candidate) => isSamePair(candidate, pair));
    if (this.list.selected) this.list.replaceSelected({ source: this.list.selected.source, paired });
  }

  #acceptAndReject(pair, others) {
    const rejections = others.filter((other) => !isSamePair(other, pair)).map((other) => [other, "rejected"]);
    return this.#decide([...rejections, [pair, "accepted"]]);
  }

  async #decide(verdicts) {
    await this.postVerdicts(verdicts);
    await this.move(0);
  }
}
