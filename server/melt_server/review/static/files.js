import { h, setChildren } from "../evidence/dom.js";
import { showToast } from "./dialog.js";

function assignFile(input, file) {
  const transfer = new DataTransfer();
  if (file) transfer.items.add(file);
  input.files = transfer.files;
  input.dispatchEvent(new Event("change"));
}

/** Renders a file input for each of `fields`, given as { name, title, hint, required, currentName }. */
export function renderFileFields(fields) {
  const renderField = ({ name, title, hint, required, currentName }) => {
    const input = h("input", {
      type: "file",
      name,
      required,
      "aria-label": title,
      "data-current-name": currentName,
    });
    const fileName = h("span.file-name", {}, hint);
    const removeButton = h(
      "button.small",
      { type: "button", title: "Remove", onclick: () => assignFile(input) },
      "✕",
    );
    const label = h(`label.drop.${name}`, {}, h("b", {}, title), fileName, input, removeButton);
    input.addEventListener("change", () => {
      setChildren(fileName, input.files[0]?.name ?? hint);
      label.classList.remove("failed");
      label.classList.toggle("filled", input.files.length > 0);
    });
    label.addEventListener("dragover", () => label.classList.add("drag-over"));
    for (const eventName of ["dragleave", "drop"])
      label.addEventListener(eventName, () => label.classList.remove("drag-over"));
    return label;
  };
  return h("div.drops", {}, fields.map(renderField));
}

/** Marks the field of `form` whose file the error `message` is about. A file that is dropped next replaces it. */
export function markFailedFile(form, message) {
  for (const input of form.querySelectorAll(".drop input")) {
    const name = input.files[0]?.name;
    input.parentElement.classList.toggle(
      "failed",
      Boolean(name) && [":", ","].some((end) => message.startsWith(name + end)),
    );
  }
}

const countCommonPrefix = (a, b) => `${a}\0`.split("").findIndex((letter, index) => letter !== b[index]);
const getExtension = (name) => name.split(".").at(-1);

/** Returns how well `file` fits `input`, as criteria in descending order of importance. */
function rateInput(input, file) {
  const [name, currentName] = [file.name.toLowerCase(), (input.dataset.currentName ?? "").toLowerCase()];
  return [
    input.files[0]?.name === file.name,
    input.parentElement.matches(".failed"),
    name.includes(input.name),
    !input.files.length,
    currentName ? countCommonPrefix(name, currentName) : 0,
    getExtension(name) === getExtension(currentName),
  ];
}

const compareRatings = (a, b) => a.map((value, index) => b[index] - value).find(Boolean) ?? 0;

/**
 * Assigns files dropped anywhere on the page to inputs: a single one to the input under the pointer, and
 * otherwise each to the input that it fits best. The server then checks their roles by their content.
 */
export function handleFileDrop({ target, dataTransfer }) {
  const scope = document.querySelector("dialog[open]") ?? document;
  const [inputs, files] = [[...scope.querySelectorAll(".drop input")], [...dataTransfer.files]];
  if (!files.length) return;
  if (!inputs.length) return showToast("Drop files on the start page, or in the dialog of Match again", true);
  if (files.length > inputs.length) return showToast(`Drop no more than ${inputs.length} files`, true);
  const targetInput = target.closest?.(".drop")?.querySelector("input");
  if (targetInput && files.length === 1) return assignFile(targetInput, files[0]);
  const assignments = files
    .flatMap((file) => inputs.map((input) => ({ file, input, rating: rateInput(input, file) })))
    .sort((a, b) => compareRatings(a.rating, b.rating));
  const assigned = new Set();
  for (const { file, input } of assignments) {
    if (assigned.has(file) || assigned.has(input)) continue;
    assigned.add(file).add(input);
    assignFile(input, file);
  }
}
