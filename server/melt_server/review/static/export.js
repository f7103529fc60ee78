import { formatCount, h, setChildren } from "../evidence/dom.js";
import { get, keepLatestCall, sendRequest, buildUrl } from "./api.js";
import { showDialog, renderOption, showToast } from "./dialog.js";

const FORMATS = {
  sssom: ["SSSOM", ".sssom.tsv", "marks reviewed rows, and keeps rejections"],
  xml: ["Alignment format", ".rdf", "for MELT and the OAEI"],
  tsv: ["Plain TSV", ".tsv", "source, target and confidence"],
  owl: ["OWL", ".owl.ttl", "equivalence axioms, in Turtle"],
  skos: ["SKOS", ".skos.ttl", "mapping relations, in Turtle"],
};

const pluralize = (number, noun) => `${formatCount(number)} ${noun}${number === 1 ? "" : "s"}`;

function describeCounts({ correspondences, repeats, denials, left_out: leftOut }) {
  const denied = denials ? ` and ${pluralize(denials, "denial")}` : "";
  const repeated = repeats ? ` Rows that repeat a pair: ${formatCount(repeats)}.` : "";
  const omitted = leftOut ? ` This format cannot state ${formatCount(leftOut)} more.` : "";
  return `The file will hold ${pluralize(correspondences, "correspondence")}${denied}.${repeated}${omitted}`;
}

const getOptions = (form) => ({ vanished: form.has("vanished"), accepted: form.has("accepted") });

export async function exportReview(id) {
  const { hash } = location;
  const { files, format: importedFormat, totals, revision, include_vanished } = await get(`/${id}`);
  if (location.hash !== hash) return;
  const fetchCounts = keepLatestCall((form) =>
    get(`/${id}/export/${form.get("format")}/contents`, getOptions(form)),
  );
  const summary = h("p.contents", { role: "status" });
  let counts = { revision };
  async function updateCounts() {
    const data = new FormData(summary.closest("form"));
    setChildren(summary, "Counting…");
    try {
      counts = await fetchCounts(data);
      setChildren(summary, describeCounts(counts));
    } catch (error) {
      setChildren(summary, error.message);
    }
  }
  const renderChoice = (input, title, note) =>
    renderOption({ ...input, onchange: updateCounts }, title, h("small", {}, note));
  const dialogResult = showDialog("Export", "Download", [
    Object.entries(FORMATS).map(([value, [title, , note]]) =>
      renderChoice(
        {
          type: "radio",
          name: "format",
          value,
          checked: value === (importedFormat in FORMATS ? importedFormat : "sssom"),
        },
        title,
        value === importedFormat ? "the opened file's format, which keeps all that you did not change" : note,
      ),
    ),
    renderChoice(
      { type: "checkbox", name: "accepted" },
      "Accepted pairs only",
      `${formatCount(totals.accepted)} accepted; no undecided pairs and no rejections`,
    ),
    totals.vanished > 0 &&
      renderChoice(
        { type: "checkbox", name: "vanished", checked: include_vanished },
        "Include pairs with vanished terms",
        `${formatCount(totals.vanished)} with a missing or deprecated term`,
      ),
    summary,
  ]);
  updateCounts();
  const form = await dialogResult;
  if (!form) return;
  const format = form.get("format");
  showToast("Preparing the file…");
  // Fetched, since a plain link could not carry the token.
  const parameters = { ...getOptions(form), revision: counts.revision };
  const response = await sendRequest("GET", buildUrl(`/${id}/export/${format}`, parameters));
  const href = URL.createObjectURL(await response.blob());
  const getStem = (name) => name.split(".")[0];
  h("a", {
    href,
    download: `${getStem(files.source)}-${getStem(files.target)}${FORMATS[format][1]}`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
