import { h } from "../evidence/dom.js";
import { sendRequest } from "./api.js";
import { showDialog, renderOption, showToast } from "./dialog.js";
import { renderFileFields } from "./files.js";

/** Opens the "Match again" dialog, and returns whether a match was started. */
export async function promptRematch(id, { files, rows }) {
  const form = await showDialog("Match again", "Match", [
    h(
      "p.muted",
      {},
      rows
        ? "Add a new version of either file to find the candidates again. Your decisions stay with their rows."
        : "Accepted pairs guide the match, and rejected ones stay out. Add a new release of either file if there is one: your decisions carry over.",
    ),
    renderFileFields([
      { name: "source", title: "Source", hint: `Keep ${files.source}`, currentName: files.source },
      { name: "target", title: "Target", hint: `Keep ${files.target}`, currentName: files.target },
    ]),
    files.alignment &&
      renderOption(
        { type: "checkbox", name: "drop", value: "alignment" },
        `Replace the undecided pairs of ${files.alignment} with RobINT's`,
      ),
  ]);
  if (!form) return false;
  showToast("Starting the match…");
  await sendRequest("POST", `/${id}/match`, form);
  return true;
}
