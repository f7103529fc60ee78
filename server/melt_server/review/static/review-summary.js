import { get } from "./api.js";
import { getTabState } from "./tab-state.js";

/** Above this many entities, the unmatched ones are not counted again after each action. */
const MAX_RECOUNTED_ENTITIES = 20_000;

/** The latest summary from the server: the threshold, the counts and the step to undo. */
export class ReviewSummary {
  #request;

  constructor(id, review, onChange) {
    Object.assign(this, {
      id,
      onChange,
      stored: review,
      filter: { kind: "", search: "" },
      tabState: getTabState(id, review.revision),
    });
  }

  /** The length of each list under the filter, and without it. A row review counts rows. */
  get lengths() {
    const { counts, totals, rows } = this.stored;
    return { counts: { ...counts, ...rows?.counts }, totals: { ...totals, ...rows?.totals } };
  }

  /** Reloads the summary. Without `isComplete`, a large review keeps its counts of unmatched entities. */
  refresh(isComplete = false) {
    const { tab, since } = this.tabState;
    const { matched, source, target } = this.stored.totals;
    const unmatched = isComplete || 2 * matched + source + target <= MAX_RECOUNTED_ENTITIES;
    const request = get(`/${this.id}/tally`, { ...this.filter, tab, since, unmatched }).then((stored) => {
      // A newer request has the more recent summary, which the caller may depend on.
      if (request !== this.#request) return this.#request;
      for (const key of ["counts", "totals"]) stored[key] = { ...this.stored[key], ...stored[key] };
      this.stored = stored;
      this.onChange();
    });
    return (this.#request = request);
  }

  /** Returns the summary, once the request in progress has completed. */
  async getLatest() {
    await this.#request?.catch(() => this.refresh());
    return this.stored;
  }
}
