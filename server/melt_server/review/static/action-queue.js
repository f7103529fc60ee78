/** Runs actions sequentially, so that each acts on the pair that the previous one selected. */
export class ActionQueue {
  #tail = Promise.resolve();
  #generation = 0;
  #pendingCount = 0;

  /** `onError(error)` is awaited after a failed action, and `onBusyChange(isBusy)` follows the queue's state. */
  constructor({ onError, onBusyChange }) {
    Object.assign(this, { onError, onBusyChange });
  }

  get isIdle() {
    return this.#pendingCount === 0;
  }

  add(action) {
    const generation = this.#generation;
    this.#pendingCount += 1;
    this.onBusyChange(true);
    this.#tail = this.#tail
      .then(() => generation === this.#generation && action())
      .catch(async (error) => {
        await this.onError(error);
        this.discardPending();
      })
      .finally(() => {
        this.#pendingCount -= 1;
        if (this.isIdle) this.onBusyChange(false);
      });
    return this.#tail;
  }

  /** Discards the queued actions, and returns whether there were any. */
  discardPending() {
    this.#generation += 1;
    return this.#pendingCount > 1;
  }
}
