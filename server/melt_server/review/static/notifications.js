import { formatCount, h, setChildren } from "../evidence/dom.js";
import { sendRequest } from "./api.js";
import { capitalize } from "./dialog.js";

const createNotice = (selector = "", attributes = {}) =>
  h(`p.notice${selector}`, { hidden: true, ...attributes });
const setNotice = (element, content) => (setChildren(element, content).hidden = !content);
const renderButton = (text, onclick) => h("button.small", { onclick }, text);

/** Creates the notices above the evidence. Their buttons call `openList(name)` or `reconnect()`. */
export function createNotifications(id, { notes, failure, rows }, { openList, reconnect }) {
  const unit = rows ? "row" : "pair";
  const failureNotice = createNotice(".failure", { role: "alert" });
  const offlineNotice = createNotice(".failure", { role: "alert" });
  const endNotice = createNotice(".accepted", { role: "status" });
  const listNotices = Object.entries({
    vanished: `${capitalize(unit)}s that name a missing or deprecated term`,
    ...(!rows && { contested: "Undecided pairs in the alignment that compete with an accepted pair" }),
  }).map(([list, text]) => ({
    list,
    text,
    element: createNotice(),
    button: renderButton("List them", () => openList(list)),
  }));
  async function dismissFailure() {
    await sendRequest("DELETE", `/${id}/failure`);
    setNotice(failureNotice, null);
  }
  setNotice(
    failureNotice,
    failure && [`Matching again has changed nothing: ${failure} `, renderButton("Dismiss", dismissFailure)],
  );
  const noteList =
    notes?.length > 0 &&
    h(
      "details.notice",
      {},
      h("summary", {}, `Notes on this match (${notes.length})`),
      notes.map((note) => h("p", {}, note)),
    );
  return {
    element: h(
      "div.notices",
      {},
      offlineNotice,
      failureNotice,
      listNotices.map(({ element }) => element),
      noteList,
      endNotice,
    ),
    showOffline: (error) =>
      setNotice(
        offlineNotice,
        error && [
          `${capitalize(error.message)}. This page may be out of date. `,
          error.status === 401 && renderButton("Give the token", reconnect),
        ],
      ),
    showTotals(totals, isAtEnd) {
      for (const { list, text, element, button } of listNotices) {
        setNotice(element, totals[list] > 0 && [`${text}: ${formatCount(totals[list])}. `, button]);
      }
      const remainingText = totals.undecided
        ? `Left to review: ${formatCount(totals.undecided)}.`
        : `Every ${unit} has been decided.`;
      setNotice(endNotice, isAtEnd && `That was the last of this list. ${remainingText}`);
    },
  };
}
