// Elements are only ever made here, and strings only ever become text.
export function make(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child));
  return element;
}

export const h = (tag, attributes, ...children) => make(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) =>
  make(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
export const joined = (items, joint) => items.flatMap((item, at) => (at ? [joint, item] : [item]));
export const unique = (items) => [...new Set(items)];
export const sum = (numbers) => numbers.reduce((total, each) => total + (each ?? 0), 0);
export const number = (count) => count.toLocaleString("en");

// A long name breaks at its dots.
export const name = (api) => h("code", null, joined(api.split(/(?=\.)/), null).map((part) => part ?? h("wbr")));

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}
