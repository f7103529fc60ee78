import { h, setChildren } from "../evidence/dom.js";
import { renderFacts } from "../evidence/evidence.js";
import { get, keepLatestCall } from "./api.js";
import { showDialog, renderOption } from "./dialog.js";
import { renderRelationSelect } from "./relations.js";

const PREVIEW_ACTION = "Look first";
/** The last query, restored when the dialog is reopened for the same entity. */
let lastSearch = {};

function renderResult({ term, id, facts, partner }, value) {
  const details = [term.kind.replace("-", " "), id].join(" · ");
  return renderOption(
    { type: "radio", name: "index", value, checked: value === 0 },
    h("b", {}, term.label),
    partner && h("span.badge.repaired", {}, `matched with ${partner.label}`),
    h("small", {}, details),
    renderFacts(facts),
  );
}

/** Opens a search on `side` for a counterpart of `term`. Resolves to { term, relation, isPreview }, or null. */
export async function searchCounterpart(id, side, term, related) {
  const fetchResults = keepLatestCall((search) =>
    get(`/${id}/entities/${side}`, { search, kind: term.kind, like: term.iri }),
  );
  const results = h("div.results");
  let entities = [];
  let isSearching = false;
  /** Whether Enter was pressed before the results of the typed query had arrived. */
  let isSubmitPending = false;
  function setEntities(newEntities) {
    entities = newEntities;
    for (const button of input.form.querySelectorAll("button[value]")) button.disabled = !newEntities.length;
  }
  async function runSearch() {
    // Cleared immediately, so that Enter cannot select a result of the previous query.
    setEntities([]);
    [isSearching, isSubmitPending] = [true, false];
    lastSearch = { iri: term.iri, search: input.value };
    try {
      setEntities(await fetchResults(input.value));
      setChildren(
        results,
        entities.length
          ? entities.map(renderResult)
          : h("p.muted", {}, "No name, id or value has any of these words."),
      );
    } catch (error) {
      setChildren(results, h("p.notice.failure", {}, error.message));
    }
    results.scrollTop = 0;
    isSearching = false;
    if (isSubmitPending) input.form.querySelector("button.primary").click();
  }
  function handleKeydown(event) {
    if (event.key === "Enter" && isSearching && !event.isComposing) isSubmitPending = true;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const radios = [...results.querySelectorAll("input")];
    const next = radios[radios.findIndex((radio) => radio.checked) + step];
    if (!next) return;
    next.checked = true;
    next.parentElement.scrollIntoView({ block: "nearest" });
  }
  // Not of type "search", which would consume the first Escape.
  const input = h("input", {
    type: "text",
    value: lastSearch.iri === term.iri ? lastSearch.search : "",
    placeholder: "The likeliest come first. Type to narrow them down.",
    autocomplete: "off",
    "aria-label": "Search",
    oninput: runSearch,
    onkeydown: handleKeydown,
  });
  const dialogResult = showDialog(
    `Find a ${side} for “${term.label}”`,
    ["Pair them", PREVIEW_ACTION],
    [input, results, renderRelationSelect(related)],
  );
  input.select();
  runSearch();
  const form = await dialogResult;
  return (
    form && {
      term: entities[form.get("index")].term,
      relation: form.get("relation") || undefined,
      isPreview: form.get("action") === PREVIEW_ACTION,
    }
  );
}
