import { h } from "../evidence/dom.js";
import { renderOption, showDialog } from "./dialog.js";
import { quotePair } from "./pairs.js";

/** Returns the relations that a reviewer can choose, with descriptions. `related` is "?" or a predicate. */
const listRelations = (related) => [
  ["=", "The same"],
  ["<", "The target is broader"],
  [">", "The target is narrower"],
  [related, "Only related"],
];

const formatOption = (relation, description) =>
  relation.length > 1 ? description : `${relation}  ${description}`;

/** Renders the "relation" menu of a dialog. Its default, "", leaves the relation to the server. */
export const renderRelationSelect = (related) =>
  h(
    "select",
    { name: "relation", "aria-label": "Relation" },
    h("option", { value: "" }, "Relation: as proposed, or else the same"),
    listRelations(related).map(([value, description]) =>
      h("option", { value }, formatOption(value, description)),
    ),
  );

/** Prompts for the relation of `pair`. Resolves to it, or to null if the user cancels. */
export async function promptRelation(pair, related) {
  const options = listRelations(related).map(([value, description]) =>
    renderOption(
      {
        type: "radio",
        name: "relation",
        value,
        required: true,
        checked: value === pair.relation,
        autofocus: value === pair.relation,
      },
      formatOption(value, description),
    ),
  );
  const form = await showDialog(`Change the relation of ${quotePair(pair)}`, "Accept it", options);
  return form?.get("relation");
}
