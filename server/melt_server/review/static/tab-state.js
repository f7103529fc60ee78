// The state that a tab keeps for each review: its id, the revision that it first loaded, and its undo history.
//
// A duplicated tab gets a copy of sessionStorage. So the state is there only between two page loads, which lets
// it survive a reload, and gives a duplicate an id of its own.

const STORAGE_KEY = "tab state";
const states = new Map(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]"));

sessionStorage.removeItem(STORAGE_KEY);
addEventListener("pageshow", () => sessionStorage.removeItem(STORAGE_KEY));
addEventListener("pagehide", () => sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...states])));

export function getTabState(reviewId, revision) {
  if (!states.has(reviewId)) {
    const tab = crypto.getRandomValues(new Uint32Array(2)).join("-");
    states.set(reviewId, { tab, since: revision, thresholdMoves: [], redoStack: [] });
  }
  return states.get(reviewId);
}
