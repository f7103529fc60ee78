// DOM helpers. A string always becomes a text node, so a label is never parsed as markup.

function initializeElement(element, classes, attributes, children) {
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The content security policy blocks the style attribute, but not `style.setProperty`.
    else if (name === "style") Object.entries(value).forEach((entry) => element.style.setProperty(...entry));
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return setChildren(element, ...children);
}

/** Replaces an element's children. Arrays are spread, and false, null and "" are left out. */
export function setChildren(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** Creates an HTML element. `selector` is a tag with optional classes, such as "p.note". */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return initializeElement(document.createElement(tag), classes, attributes, children);
}

export function svg(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return initializeElement(
    document.createElementNS("http://www.w3.org/2000/svg", tag),
    classes,
    attributes,
    children,
  );
}

// Rounds down, so that only 1 is shown as 1.00 and a value below a threshold never appears to reach it.
export const formatConfidence = (value) =>
  value == null ? "–" : (Math.floor(value * 100 + 1e-4) / 100).toFixed(2);
export const formatCount = (value) => value.toLocaleString("en");
