import { formatConfidence, svg } from "./dom.js";

const [LEFT, TOP, WIDTH, HEIGHT] = [48, 12, 400, 220];

/** Renders precision against recall, and marks the point at `threshold`. */
export function renderPrecisionRecall(points, scores, threshold) {
  // Precision is usually high, so its axis starts at the minimum, rounded down to 0.1.
  const minPrecision = Math.min(
    0.9,
    Math.floor(10 * Math.min(scores.precision, ...points.map((p) => p.precision))) / 10,
  );
  const scaleX = (recall) => LEFT + WIDTH * recall;
  const scaleY = (precision) => TOP + (HEIGHT * (1 - precision)) / (1 - minPrecision);
  const renderPoint = (name, point, r) =>
    svg(
      `circle.${name}`,
      { cx: scaleX(point.recall), cy: scaleY(point.precision), r },
      svg(
        "title",
        {},
        `threshold ${formatConfidence(point.threshold)}: precision ${point.precision.toFixed(3)}, recall ${point.recall.toFixed(3)}`,
      ),
    );
  const ticks = [0, 0.2, 0.4, 0.6, 0.8, 1].map((fraction) => {
    const precision = minPrecision + fraction * (1 - minPrecision);
    return [
      svg("line", { x1: scaleX(0), x2: scaleX(1), y1: scaleY(precision), y2: scaleY(precision) }),
      svg("text", { x: LEFT - 6, y: scaleY(precision) + 4, "text-anchor": "end" }, precision.toFixed(2)),
      svg(
        "text",
        { x: scaleX(fraction), y: TOP + HEIGHT + 16, "text-anchor": "middle" },
        fraction.toFixed(1),
      ),
    ];
  });
  return svg(
    "svg.curve",
    { viewBox: "0 0 464 270", role: "img", "aria-label": "Precision against recall, by threshold" },
    ticks,
    svg("text", { x: scaleX(0.5), y: 266, "text-anchor": "middle" }, "recall"),
    svg(
      "text",
      { transform: `translate(10 ${TOP + HEIGHT / 2}) rotate(-90)`, "text-anchor": "middle" },
      "precision",
    ),
    svg("polyline", {
      points: points.map((point) => `${scaleX(point.recall)},${scaleY(point.precision)}`).join(" "),
    }),
    points.map((point) => renderPoint("step", point, 2)),
    renderPoint("chosen", { ...scores, threshold }, 5),
  );
}
