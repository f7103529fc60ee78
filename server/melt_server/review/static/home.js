import { formatCount, h, setChildren } from "../evidence/dom.js";
import { fetchJson, get, sleep, sendRequest } from "./api.js";
import { showDialog } from "./dialog.js";
import { exportReview } from "./export.js";
import { markFailedFile, renderFileFields } from "./files.js";

const GRAPH_HINT = "Drop a file here, or click to choose";
const POLL_MS = 1000;
/** The upload form keeps its files until a match succeeds, so that a failed one can be retried. */
let form;

export function resetUploadForm() {
  form = null;
}

function createUploadForm() {
  const button = h("button.primary", {}, "Start the review");
  async function submitForm(event) {
    event.preventDefault();
    setChildren(button, "Uploading…").disabled = true;
    try {
      location.hash = (await fetchJson("POST", "", new FormData(event.target))).id;
    } finally {
      setChildren(button, "Start the review").disabled = false;
    }
  }
  return h(
    "form.card.start",
    { onsubmit: submitForm },
    renderFileFields([
      { name: "source", title: "Source", hint: GRAPH_HINT, required: true },
      { name: "target", title: "Target", hint: GRAPH_HINT, required: true },
      {
        name: "alignment",
        title: "Alignment",
        hint: "Optional: another matcher's result, an annotation or a crosswalk to review",
      },
    ]),
    h("div.buttons", {}, h("p.muted", {}, "OWL, RDF, SKOS, OBO, or a table of terms or records."), button),
  );
}

function renderEntry(
  { id, title = `Review ${id}`, files, created, decided, ready, progress, failure, problem },
  refreshList,
) {
  const started = new Date(created).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
  const state = progress ? "being matched" : ready && `${formatCount(decided)} decided`;
  const details = problem ?? [files.alignment, started, state].filter(Boolean).join(" · ");
  const isEmpty = !(ready || progress || problem);
  async function deleteReview() {
    const warning = [
      h("p", {}, h("b", {}, title), h("br"), h("span.muted", {}, details)),
      h("p", {}, "It goes for good, with its files and every decision."),
    ];
    if (!isEmpty && !(await showDialog("Delete this review?", "Delete", warning))) return;
    await sendRequest("DELETE", `/${id}`).finally(refreshList);
  }
  return h(
    "li",
    {},
    h(
      "div",
      {},
      ready || progress ? h("a", { href: `#${id}` }, title) : h("b", {}, title),
      h("p.muted", {}, details),
      failure &&
        h("p.cause", {}, `${ready ? "Matching again has changed nothing" : "Not matched"}: ${failure}`),
    ),
    ready && h("button", { onclick: () => exportReview(id) }, "Export"),
    h("button", { onclick: deleteReview }, isEmpty ? "Dismiss" : "Delete"),
  );
}

export const renderPage = (...content) => h("main.home", {}, h("h1.brand", {}, "RobINT"), content);

/** Creates the home page. `failure` is the error of the match that was just started from it, if any. */
export async function createHomeView(signal, notice, failure = "") {
  const section = h("section.review-list");
  let [reviews, renderedText] = [[], ""];
  async function refreshList() {
    reviews = await get("");
    const entries = reviews.map((item) => renderEntry(item, refreshList));
    const text = entries.map((item) => item.textContent).join();
    if (text === renderedText) return;
    renderedText = text;
    setChildren(
      section,
      entries.length > 0 && [h("h2", {}, "Your reviews"), h("ul.card.reviews", {}, entries)],
    );
  }
  async function pollMatches() {
    while (!signal.aborted && reviews.some((item) => item.progress)) {
      await sleep(POLL_MS);
      // Keep polling through a restart; the server then reports the match's failure.
      await refreshList().catch((error) => error.status === 401 && Promise.reject(error));
    }
  }
  await refreshList();
  pollMatches();
  const description = h(
    "p.muted",
    {},
    "Match two ontologies, graphs or tables of records, check the uncertain pairs, and export the result.",
  );
  form ??= createUploadForm();
  markFailedFile(form, failure);
  return renderPage(description, notice, form, section);
}
