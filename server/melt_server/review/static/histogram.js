import { formatCount, formatConfidence, h, setChildren } from "../evidence/dom.js";

/** Creates the confidence histogram with the threshold slider. `onCommit(value)` is called on release. */
export function createThresholdControl({ histogram, floor, threshold }, onCommit) {
  const firstBin = Math.max(0, Math.floor(floor * histogram.length + 1e-6));
  const bins = histogram.slice(firstBin);
  // Logarithmic, because the bins near 1 are far larger than those near the threshold.
  const getHeight = (pairCount) => Math.log1p(pairCount) / Math.log1p(Math.max(1, ...bins));
  const getBinStart = (index) => (firstBin + index) / histogram.length;
  const bars = bins.map((pairCount, index) =>
    h("span", {
      title: `${formatCount(pairCount)} from ${formatConfidence(getBinStart(index))}`,
      style: { height: `${100 * getHeight(pairCount)}%` },
    }),
  );
  const slider = h("input", {
    type: "range",
    min: getBinStart(0),
    max: 1,
    step: 0.01,
    value: threshold,
    "aria-label": "Threshold",
  });
  const [valueLabel, totalLabel] = [h("b.number"), h("span.muted.number")];
  const isDragging = () => slider.matches(":active");
  function renderValue(value) {
    setChildren(valueLabel, formatConfidence(value));
    bars.forEach((bar, index) => bar.classList.toggle("in", getBinStart(index + 1) > value + 1e-6));
  }
  slider.addEventListener("input", () => renderValue(slider.valueAsNumber));
  slider.addEventListener("change", () => onCommit(slider.valueAsNumber));
  // Shortcuts are off while a form control has the focus.
  slider.addEventListener("pointerup", () => setTimeout(() => slider.blur()));
  slider.addEventListener("keydown", ({ key }) => key === "Escape" && slider.blur());
  renderValue(threshold);
  return {
    element: h(
      "div.threshold",
      {},
      h("p", {}, h("span", {}, "Threshold ", valueLabel), totalLabel),
      h("div.chart", {}, h("div.bars", {}, bars), slider),
    ),
    isDragging,
    /** Moves the slider to `storedThreshold`, unless it is being dragged. */
    showThreshold: (storedThreshold) => isDragging() || renderValue((slider.value = storedThreshold)),
    showTotal: (matched) => setChildren(totalLabel, `${formatCount(matched)} in the alignment`),
  };
}
