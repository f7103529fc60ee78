import { h } from "../evidence/dom.js";
import { showDialog } from "./dialog.js";

const PAIR_SHORTCUTS = [
  ["A", "Accept, and move on"],
  ["R", "Reject, and move on"],
  ["C", "Clear the decision"],
  ["1…9", "Choose that runner-up instead"],
  ["S", "Search for another source"],
];
const ROW_SHORTCUTS = [
  ["A", "Choose the candidate on show, drop the others, and move on"],
  ["1…9", "Choose that candidate"],
  ["R", "Reject the candidate on show"],
  ["N", "No candidate fits: reject them all"],
  ["C", "Clear the row's decisions"],
];
const COMMON_SHORTCUTS = [
  ["T", "Search for another target"],
  ["E", "Change the relation"],
  ["J ↓", "Next"],
  ["K ↑", "Previous"],
  ["Esc", "Back from a preview"],
  ["U", "Undo"],
  ["Y", "Redo"],
  ["/", "Search the list; Enter keeps the search, and Escape ends it"],
];
const ALIASES = { ArrowDown: "j", ArrowUp: "k" };

export const renderKey = (key) => h("kbd", { "aria-hidden": "true" }, key);

export function showShortcuts(byRow) {
  return showDialog(
    "Keys",
    null,
    h(
      "dl.keys",
      {},
      [...(byRow ? ROW_SHORTCUTS : PAIR_SHORTCUTS), ...COMMON_SHORTCUTS].map(([keys, description]) => [
        h("dt", {}, keys.split(" ").map(renderKey)),
        h("dd", {}, description),
      ]),
    ),
  );
}

/** Returns the key of the action for a keydown event. With Ctrl or Cmd, only undo and redo have one. */
function getActionKey({ key, ctrlKey, metaKey, shiftKey }) {
  const plainKey = key.length === 1 ? key.toLowerCase() : key;
  if (!(ctrlKey || metaKey)) return ALIASES[plainKey] ?? plainKey;
  return { z: shiftKey ? "y" : "u", y: "y" }[plainKey];
}

/** Calls `actions[key]` for a key pressed outside a dialog or a form control, until `signal` aborts. */
export function bindShortcuts(actions, signal) {
  function handleKeydown(event) {
    const { target } = event;
    if (
      target.closest("dialog") ||
      document.querySelector("dialog[open]") ||
      event.altKey ||
      event.isComposing
    )
      return;
    const key = getActionKey(event);
    // The slider allows search, and undo and redo, which apply to its own moves first.
    const isAllowedOnSlider = target.type === "range" && ["u", "y", "/"].includes(key);
    if (target.matches("input, select") && !isAllowedOnSlider) return;
    const action = actions[key];
    if (!action) return;
    event.preventDefault();
    // Auto-repeat may navigate, but must not decide on pairs that the user has not seen.
    if (!event.repeat || action === actions.j || action === actions.k) action();
  }
  addEventListener("keydown", handleKeydown, { signal });
}
