import { h } from "../evidence/dom.js";
import { showDialog, renderOption } from "./dialog.js";
import { quotePair, isSamePair } from "./pairs.js";

/**
 * Prompts if `pair` has cautions, or if one of its entities has a counterpart that is not in `replaced`.
 * Resolves to the competing pairs to reject, or to null if the user cancels.
 */
export async function confirmPair({ pair, cautions, rivals }, replaced) {
  const remainsMatched = ({ pair: item }) =>
    item.matched &&
    item.relation === pair.relation &&
    !replaced.some((replacedPair) => isSamePair(replacedPair, item));
  const conflicts = ["<", ">"].includes(pair.relation) ? [] : rivals.filter(remainsMatched);
  if (pair.matched || !(conflicts.length || cautions.length)) return [];
  const renderWarning = (text) => h("p.notice", {}, text);
  const renderConflict = ({ pair: item, side }, value) => [
    renderWarning(
      `“${item[side === "source" ? "target" : "source"].label}” is already matched with “${item[side].label}”.`,
    ),
    renderOption({ type: "checkbox", name: "reject", value }, `Reject ${quotePair(item)}`),
  ];
  const form = await showDialog(`Accept ${quotePair(pair)}?`, "Accept it", [
    cautions.map(renderWarning),
    conflicts.map(renderConflict),
  ]);
  return form && form.getAll("reject").map((index) => conflicts[index].pair);
}
