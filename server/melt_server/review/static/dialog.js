import { h, setChildren } from "../evidence/dom.js";

/**
 * Shows a modal form with a button for each of the `actions`, the first of which Enter presses.
 * Resolves to its FormData, whose "action" is the button's text, or to null if it is dismissed.
 */
export function showDialog(title, actions, body) {
  const buttons = [actions ?? []]
    .flat()
    .map((value, index) => h(index ? "button" : "button.primary", { value }, value));
  const close = h("button", { type: "button", onclick: () => dialog.close() }, actions ? "Cancel" : "Close");
  const form = h(
    "form",
    { method: "dialog" },
    h("h2", {}, title),
    body,
    h("div.dialog-actions", {}, buttons, close),
  );
  const dialog = h("dialog.card", { "aria-label": title }, form);
  document.body.append(dialog);
  dispatchEvent(new Event("dialogopen"));
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      const data = new FormData(form);
      data.set("action", dialog.returnValue);
      resolve(dialog.returnValue ? data : null);
      dialog.remove();
    });
  });
}

/** Dismisses all open dialogs. */
export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

export const renderOption = (input, ...content) =>
  h("label.option", {}, h("input", input), h("div", {}, content));

export const capitalize = (message) => message[0].toUpperCase() + message.slice(1);

let toastTimer;

/** Shows `message` for three seconds, or with `isError` until it is clicked or replaced. */
export function showToast(message, isError = false) {
  const container = document.getElementById("toast");
  setChildren(
    container,
    message && h(isError ? "p.failure" : "p", { onclick: () => setChildren(container) }, message),
  );
  clearTimeout(toastTimer);
  if (!isError) toastTimer = setTimeout(() => setChildren(container), 3000);
}
