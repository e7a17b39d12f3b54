// SPDX-License-Identifier: Apache-2.0
// Elements and numbers. A string only ever becomes a text node, so nothing is parsed as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Gives `parent` these children, and touches only what differs: focus, a selection and a press that
// has begun all outlive a refresh.
export function patch(parent, children) {
  children.forEach((child, at) => {
    const wanted = typeof child === "string" ? new Text(child) : child;
    const old = parent.childNodes[at];
    if (!old) parent.append(wanted);
    else if (old.nodeName !== wanted.nodeName) old.replaceWith(wanted);
    else if (old.isEqualNode(wanted)) return;
    else if (old instanceof Text) old.data = wanted.data;
    else {
      for (const name of old.getAttributeNames()) {
        if (!wanted.hasAttribute(name)) old.removeAttribute(name);
      }
      for (const { name, value } of wanted.attributes) old.setAttribute(name, value);
      patch(old, [...wanted.childNodes]);
    }
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

export function number(value, digits = 7) {
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-5)) return value.toExponential(2);
  if (size >= 10 ** digits) return Math.round(value).toLocaleString("en");
  return value.toLocaleString("en", { maximumSignificantDigits: digits });
}

const UNITS = new Map([["Cel", "°C"], ["%RH", "% RH"], ["%EL", "%"]]);

export function measurement(value, unit) {
  const shown = typeof value === "number" ? number(value) : String(value);
  return unit ? `${shown} ${UNITS.get(unit) ?? unit}` : shown;
}

function scaled(value, steps) {
  const [size, unit] = steps.find(([each]) => value >= each) ?? steps.at(-1);
  return [value / size, unit];
}

export function joules(value) {
  const [amount, unit] = scaled(value, [[1, "J"], [1e-3, "mJ"], [1e-6, "µJ"]]);
  return `${number(amount, 3)} ${unit}`;
}

export function duration(seconds) {
  const [amount, unit] = scaled(seconds, [[86400, "d"], [3600, "h"], [60, "min"], [1, "s"]]);
  return `${number(amount, 2)} ${unit}`;
}

export function ago(time, now) {
  const since = Math.round(now - time);
  return since < -1 ? `in ${duration(-since)}` : `${duration(Math.max(0, since))} ago`;
}
