import { formatCount, h, setChildren } from "../evidence/dom.js";
import { get } from "./api.js";

const LISTS = {
  undecided: "To review",
  matched: "In the alignment",
  accepted: "Accepted",
  rejected: "Rejected",
  denied: "Denied by the file",
  repaired: "Removed by repair",
  contested: "Competing with accepted",
  vanished: "Vanished terms",
  all: "All pairs",
  source: "Unmatched sources",
  target: "Unmatched targets",
};
const ROW_LISTS = {
  undecided: "To review",
  accepted: "Accepted",
  rejected: "No term fits",
  vanished: "Vanished terms",
  all: "All rows",
  source: "Unmatched sources",
};
/** These lists are offered only if they have items. */
const OPTIONAL_LISTS = ["denied", "contested"];
/** These lists partition all pairs and unmatched entities. */
const DISJOINT_LISTS = ["undecided", "accepted", "rejected", "denied", "source", "target"];
const DEBOUNCE_MS = 150;

/** Returns the data source of a `List` for the filter { show, kind, search }. */
export function createListSource(id, { show, ...filter }, { rows, totals }) {
  async function fetchPage(after, size) {
    const isUnmatched = show === "source" || show === "target";
    const path = isUnmatched ? `unmatched/${show}` : rows ? "rows" : "pairs";
    const page = await get(`/${id}/${path}`, { ...filter, show, after, size });
    if (isUnmatched) return { ...page, items: page.items.map((term) => ({ [show]: term })) };
    return rows
      ? { ...page, items: page.items.map((pair) => ({ source: pair.source, paired: pair })) }
      : page;
  }
  function describeEmptyList() {
    if (filter.search || filter.kind) return "Nothing here fits the search.";
    if (show !== "undecided") return "Nothing is on this list.";
    if (!totals.all) return "No pairs were found. The lists of unmatched entities let you pair them by hand.";
    return `Every ${rows ? "row" : "pair"} has been decided.`;
  }
  return { fetchPage, emptyText: describeEmptyList() };
}

/** Creates the search field and the menus that filter the list. */
export function createFilterControls({ kinds, rows }, { onChange, onMenuFocus }) {
  const titles = rows ? ROW_LISTS : LISTS;
  let [debounceTimer, isKeyboardInput] = [undefined, false];
  function handleInput() {
    clearTimeout(debounceTimer);
    debounceTimer = setTimeout(onChange, DEBOUNCE_MS);
  }
  function handleSearchKey(event) {
    if (event.isComposing || !["Enter", "Escape", "ArrowDown"].includes(event.key)) return;
    // Browsers differ in whether Escape clears the field, and in whether that fires an input event.
    event.preventDefault();
    if (event.key === "Escape") search.value = "";
    search.blur();
    onChange();
  }
  // After a mouse selection, blur the menu so that the arrow keys navigate the list again.
  function handleSelection({ target }) {
    if (!isKeyboardInput) target.blur();
    onChange();
  }
  function handleSelectKey({ key, target }) {
    isKeyboardInput = true;
    if (key === "Escape") target.blur();
  }
  const renderSelect = (name, options) =>
    h(
      "select",
      {
        "aria-label": name,
        onchange: handleSelection,
        onkeydown: handleSelectKey,
        onpointerdown: () => (isKeyboardInput = false),
      },
      options,
    );
  const options = Object.entries(titles).map(([value, text]) => h("option", { value }, text));
  const show = renderSelect("Show", options);
  show.addEventListener("focus", onMenuFocus);
  const kind = renderSelect("Kind", [
    h("option", { value: "" }, "Every kind"),
    kinds.map((value) => h("option", { value }, value.replace("-", " "))),
  ]);
  const search = h("input", {
    type: "search",
    placeholder: "Search names, ids and values  ( / )",
    "aria-label": "Search",
    oninput: handleInput,
    onkeydown: handleSearchKey,
  });
  const otherListLinks = h("p.other-lists");
  function openList(list) {
    show.value = list;
    onChange();
  }
  return {
    element: h("div.filters", {}, search, show, kind, otherListLinks),
    search,
    openList,
    getFilter: () => ({ show: show.value, kind: kind.value, search: search.value.trim() }),
    showCounts(counts, totals) {
      const formatTitle = (list) => `${titles[list]} (${formatCount(counts[list])})`;
      for (const option of options) {
        setChildren(option, formatTitle(option.value));
        option.hidden = OPTIONAL_LISTS.includes(option.value) && !totals[option.value];
      }
      const otherLists = search.value.trim()
        ? DISJOINT_LISTS.filter((list) => list in titles && list !== show.value && counts[list])
        : [];
      const renderLink = (list) => h("button.small", { onclick: () => openList(list) }, formatTitle(list));
      setChildren(
        otherListLinks,
        otherLists.length > 0 && [h("span.muted", {}, "Also in"), otherLists.map(renderLink)],
      );
    },
  };
}
