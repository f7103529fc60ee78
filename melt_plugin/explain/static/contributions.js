import { formatConfidence, h } from "./dom.js";

const formatSigned = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(1)}`;

/** Renders each view's contribution to the log-odds as a bar, positive and negative ones on one scale. */
export function renderContributions(contributions, relation) {
  if (!contributions.length) {
    return h(
      "p.muted",
      {},
      relation === "=" ? "This pair was not scored." : "It does not bear on this relation.",
    );
  }
  const selectByDirection = (name) => contributions.filter((contribution) => contribution.leaning === name);
  const hasLogOdds = contributions.some((contribution) => contribution.log_odds != null);
  const getMagnitude = (contribution) =>
    Math.abs((hasLogOdds ? contribution.log_odds : contribution.score) ?? 0);
  const maxMagnitude = Math.max(
    1,
    ...contributions.filter((contribution) => contribution.leaning !== "start").map(getMagnitude),
  );
  const renderRow = (contribution) =>
    h(
      "tr",
      {
        title:
          contribution.score == null ? null : `The view's own score: ${formatConfidence(contribution.score)}`,
      },
      h(
        "th",
        { scope: "row" },
        contribution.view,
        " ",
        h("small", {}, contribution.meaning),
        contribution.detail && h("small.view-detail", {}, contribution.detail),
      ),
      h(
        "td.track",
        {},
        h("span", { style: { width: `${(100 * getMagnitude(contribution)) / maxMagnitude}%` } }),
      ),
      h(
        "td.number",
        {},
        hasLogOdds ? formatSigned(contribution.log_odds) : formatConfidence(contribution.score),
      ),
    );
  if (!hasLogOdds) return h("table.contributions", {}, h("tbody.for", {}, contributions.map(renderRow)));
  const renderFullRow = (selector, ...content) => h("tr", {}, h(selector, { colspan: 3 }, content));
  const renderGroup = (name) =>
    h(
      `tbody.${name}`,
      {},
      renderFullRow("th.overline", name),
      selectByDirection(name).length
        ? selectByDirection(name).map(renderRow)
        : renderFullRow("td.muted", "Nothing."),
    );
  const renderSum = (title, summands) =>
    h(
      "tr",
      {},
      h("th", { colspan: 2 }, title),
      h(
        "td.number",
        {},
        formatSigned(summands.reduce((total, contribution) => total + contribution.log_odds, 0)),
      ),
    );
  const neutralCaptions = selectByDirection("neither").map(({ view, meaning }) => meaning || view);
  return h(
    "table.contributions",
    {},
    renderGroup("for"),
    renderGroup("against"),
    neutralCaptions.length > 0 &&
      h(
        "tbody",
        {},
        renderFullRow("td", h("small", {}, `No weight either way: ${neutralCaptions.join("; ")}.`)),
      ),
    h(
      "tfoot",
      {},
      selectByDirection("start").length > 0 &&
        renderSum("Any such pair starts at", selectByDirection("start")),
      renderSum("Log-odds, before competition", contributions),
    ),
  );
}
