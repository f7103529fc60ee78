import { formatConfidence, h, setChildren } from "../evidence/dom.js";
import { formatRelation, getOutcome, renderLabel } from "../evidence/evidence.js";
import { itemMatchesPair, isPair, getItemKey, isSamePair } from "./pairs.js";

const MARKS = { accepted: "✓", rejected: "✕", denied: "⊘", matched: "●", repaired: "!", out: "○" };
/** The next page is fetched when the selection is within this many rows of the end. */
const PREFETCH_DISTANCE = 20;
const PAGE_SIZE = 100;

/** A list of pairs or entities that loads further pages on scroll. */
export class List {
  element = h("ul.list", {
    role: "listbox",
    "aria-label": "Pairs",
    tabindex: 0,
    onscroll: () => this.#handleScroll(),
  });
  items = [];
  index = -1;
  #source;
  #next;
  #loading;
  #onItemClick;

  constructor(onItemClick) {
    this.#onItemClick = onItemClick;
  }

  get selected() {
    return this.items[this.index];
  }

  /** Loads the first page of `source`, whose `fetchPage(after, size)` resolves to { items, next }. */
  async load(source) {
    const page = await source.fetchPage([], PAGE_SIZE);
    this.#source = source;
    this.#replaceItems(page, -1);
    this.element.scrollTop = 0;
  }

  /**
   * Reloads the loaded rows. If the selected row no longer matches the filter, it is kept with `keepSelected`,
   * and otherwise the row that followed it is selected.
   */
  async refresh(keepSelected) {
    const { items, next } = await this.#source.fetchPage([], this.items.length + PAGE_SIZE);
    const indices = new Map(items.map((item, index) => [getItemKey(item), index]));
    const following = this.items.slice(Math.max(this.index, 0)).find((item) => indices.has(getItemKey(item)));
    const index = following ? indices.get(getItemKey(following)) : keepSelected ? items.length : 0;
    if (keepSelected && this.selected && following !== this.selected) items.splice(index, 0, this.selected);
    const getSelectionOffset = () =>
      (this.element.children[this.index]?.offsetTop ?? 0) - this.element.scrollTop;
    const previousOffset = getSelectionOffset();
    this.#replaceItems({ items, next }, this.selected ? index : -1);
    this.element.scrollTop += getSelectionOffset() - previousOffset;
  }

  /** Inserts `item` before the selected row, and returns its index. */
  insert(item) {
    const index = Math.max(this.index, 0);
    this.#replaceItems(
      { items: this.items.toSpliced(index, 0, item), next: this.#next },
      this.selected ? index + 1 : -1,
    );
    return index;
  }

  /** Loads the next page if `index` is near the end. Returns `index` clamped to the list, or -1 if empty. */
  async loadThrough(index) {
    if (index >= this.items.length - PREFETCH_DISTANCE) await this.#loadNextPage();
    return Math.min(Math.max(index, 0), this.items.length - 1);
  }

  select(index) {
    this.element.children[this.index]?.setAttribute("aria-selected", "false");
    this.index = index;
    const row = this.element.children[index];
    if (!row) return;
    row.setAttribute("aria-selected", "true");
    this.element.setAttribute("aria-activedescendant", row.id);
    // Not scrollIntoView, which on a narrow screen would also scroll the page away from the evidence.
    const { element } = this;
    const minScrollTop = row.offsetTop + 2 * row.offsetHeight - element.clientHeight;
    element.scrollTop = Math.min(row.offsetTop, Math.max(element.scrollTop, minScrollTop));
  }

  /** Re-renders the rows that `pair` affects, without removing or moving any. */
  update(pair) {
    this.items.forEach((item, index) => {
      const side = item.source ? "source" : "target";
      if (item[side].iri !== pair[side].iri || !itemMatchesPair(item, pair)) return;
      const isEntity = !isPair(item);
      if (isEntity && !pair.matched && !(item.paired && isSamePair(item.paired, pair))) return;
      // Only the list's own terms have qualifiers.
      const { source, target } = item;
      this.items[index] = isEntity
        ? { [side]: item[side], paired: pair.matched ? pair : null }
        : { ...pair, source, target };
      this.element.children[index].replaceWith(this.#renderRow(this.items[index], index));
    });
  }

  replaceSelected(item) {
    this.items[this.index] = item;
    this.element.children[this.index].replaceWith(this.#renderRow(item, this.index));
  }

  #replaceItems({ items, next }, index) {
    [this.#next, this.#loading, this.items, this.index] = [next, null, [], index];
    setChildren(this.element, !items.length && h("li.muted.empty", {}, this.#source.emptyText));
    this.#appendItems(items);
  }

  #loadNextPage() {
    const { items: currentItems } = this;
    if (!this.#next) return;
    this.#loading ??= this.#source
      .fetchPage(this.#next, PAGE_SIZE)
      .then(({ items, next }) => {
        if (currentItems !== this.items) return;
        const loadedKeys = new Set(currentItems.map(getItemKey));
        this.#next = next;
        this.#appendItems(items.filter((item) => !loadedKeys.has(getItemKey(item))));
      })
      .finally(() => currentItems === this.items && (this.#loading = null));
    return this.#loading;
  }

  #handleScroll() {
    const { scrollTop, scrollHeight, clientHeight } = this.element;
    if (scrollHeight - scrollTop < 3 * clientHeight) this.#loadNextPage();
  }

  #appendItems(items) {
    this.element.append(...items.map((item, index) => this.#renderRow(item, this.items.length + index)));
    this.items.push(...items);
  }

  #renderRow(item, index) {
    const pair = isPair(item) ? item : item.paired;
    const term = item.source ?? item.target;
    const outcome = pair ? getOutcome(pair) : { key: "out", text: "Unmatched" };
    const lines = pair
      ? [renderLabel(pair.source), [`${formatRelation(pair.relation)} `, renderLabel(pair.target)]]
      : [renderLabel(term), term.kind.replace("-", " ")];
    return h(
      `li.${outcome.key}`,
      {
        id: `item-${index}`,
        role: "option",
        "aria-selected": String(index === this.index),
        onclick: () => this.#onItemClick(item),
      },
      h("span.mark", { role: "img", title: outcome.text, "aria-label": outcome.text }, MARKS[outcome.key]),
      h(
        "span.labels",
        {},
        lines.map((line) => h("span", {}, line)),
      ),
      pair && h("span.number", {}, formatConfidence(pair.confidence)),
    );
  }
}
