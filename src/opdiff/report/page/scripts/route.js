// The address, which holds all that a view depends on.
import { targets } from "./data.js";

export const route = { path: [], query: {} };

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function readAddress() {
  const [path, ...query] = location.hash.slice(1).split("?");
  route.path = path.split("/").filter((part) => part).map(decoded);
  route.query = Object.fromEntries(new URLSearchParams(query.join("?")));
}

// A version names its target too, even one that this report lacks.
export function chosenTarget() {
  const { v, to, target } = route.query;
  const named = targets.find((each) => (v ?? to)?.startsWith(`${each}-`));
  return named ?? targets.find((each) => each === target);
}

// The language and the target go with the reader from view to view.
export function address(path, query = {}) {
  const target = targets.length > 1 && !query.v && !query.to && chosenTarget();
  const given = Object.entries({ lang: route.query.lang, target, ...query }).filter(([, value]) => value);
  return `#/${path.map(encodeURIComponent).join("/")}${given.length ? "?" : ""}${new URLSearchParams(given)}`;
}

export const pairAddress = (api, column, to, finding) =>
  address(["pair", api, to || column.target], { v: column.id, f: finding });

// A filter changes the address without filling the history.
export function amend(changes) {
  history.replaceState(null, "", address(route.path, { ...route.query, f: "", ...changes }));
  dispatchEvent(new Event("amended"));
}
