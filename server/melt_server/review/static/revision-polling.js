import { get, hasToken, sleep } from "./api.js";

const POLL_MS = 2000;

/**
 * Polls the revision of the review `id` while `isIdle()`, until `signal` aborts. `onRevision` is awaited with
 * each revision that is read while `getKnownRevision()` is unchanged, and `onError` is called with each error.
 */
export async function pollRevision(id, signal, { isIdle, getKnownRevision, onRevision, onError }) {
  // After the user has cancelled the token prompt, wait for a token and do not prompt again.
  let needsToken = false;
  for (await sleep(POLL_MS); !signal.aborted; await sleep(POLL_MS)) {
    if (document.hidden || !isIdle() || (needsToken && !hasToken())) continue;
    try {
      const knownRevision = getKnownRevision();
      const { revision } = await get(`/${id}/revision`);
      needsToken = false;
      if (knownRevision === getKnownRevision() && isIdle() && !signal.aborted) await onRevision(revision);
    } catch (error) {
      needsToken = error.status === 401;
      if (!signal.aborted) onError(error);
    }
  }
}
