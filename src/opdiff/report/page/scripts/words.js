// The reader's language.
import { index } from "./data.js";
import { number } from "./dom.js";
import { route } from "./route.js";

export const isChinese = () => (route.query.lang ?? navigator.language).startsWith("zh");
export const say = (text) => (Array.isArray(text) ? text[isChinese() ? 1 : 0] : text);

// English nouns that follow a count, in the singular.
const COUNTED = /^(\{count\} (?:API|cause|change|finding|line|pair|sample))s\b/;

export function t(template, values = {}) {
  const english = values.count === 1 ? template.replace(COUNTED, "$1") : template;
  const own = isChinese() && Object.hasOwn(index.chinese, template) ? index.chinese[template] : english;
  return own.replace(/\{(\w+)\}/g, (slot, key) =>
    typeof values[key] === "number" ? number(values[key]) : values[key] ?? slot);
}
