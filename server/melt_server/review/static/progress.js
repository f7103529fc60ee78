import { formatCount, h, setChildren } from "../evidence/dom.js";
import { get, sleep, sendRequest } from "./api.js";
import { capitalize } from "./dialog.js";
import { renderPage } from "./home.js";

const STAGES = {
  waiting: "Waiting for the matcher",
  reading: "Reading the files",
  names: "Gathering names",
  encoding: "Encoding names",
  retrieving: "Finding candidates",
  spreading: "Comparing neighbours",
  reranking: "Reranking uncertain pairs",
  settling: "Resolving competing pairs",
  selecting: "Selecting and repairing",
  saving: "Saving the evidence",
};
const POLL_MS = 250;

/** Shows the progress of a running match, and returns its final status. */
export async function watchMatch(id, showView, signal) {
  let status = await get(`/${id}/match`);
  if (!status.progress) return status;
  const [list, finishedStages] = [h("ol.stages"), new Set()];
  const offline = h("p.notice.failure", { role: "alert", hidden: true });
  const buttons = h(
    "div.buttons",
    {},
    h("a", { href: "#" }, "Leave it running"),
    h("button", { onclick: () => sendRequest("DELETE", `/${id}/match`) }, "Cancel"),
  );
  showView(renderPage(h("section.card.start", {}, h("h2", {}, "Matching"), offline, list, buttons)));
  while (status.progress && !signal.aborted) {
    const { stage, done, total } = status.progress;
    // A repeated stage moves to the end.
    finishedStages.delete(stage);
    const getStageName = (key) => STAGES[key] ?? capitalize(key);
    const progressBar = h("progress", total > 1 ? { value: done, max: total } : {});
    setChildren(
      list,
      [...finishedStages].map((key) => h("li.done", {}, getStageName(key))),
      h(
        "li",
        {},
        getStageName(stage),
        total > 1 && h("small", {}, ` ${formatCount(done)} of ${formatCount(total)}`),
        progressBar,
      ),
    );
    finishedStages.add(stage);
    await sleep(POLL_MS);
    try {
      status = await get(`/${id}/match`);
      offline.hidden = true;
    } catch (error) {
      if (error.status >= 400 && error.status < 500) throw error;
      // Keep polling through a restart; the server then reports the match's failure.
      setChildren(offline, capitalize(error.message)).hidden = false;
    }
  }
  return status;
}
