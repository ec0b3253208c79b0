// From what a reader typed to the APIs.
import { index, rowOf } from "./data.js";

const FRAMEWORK = /^(torch|torchvision|paddle|mindspore|opdiff_fixes\.\w+)\./;

// A call stands for its name, an operator for its method, and `F.` for its module.
function spelledOut(typed) {
  const text = typed.trim();
  if (Object.hasOwn(index.operators, text)) return index.operators[text];
  const [first, ...rest] = text.replace(/\(.*/, "").trim().split(".");
  const isShort = rest.length && Object.hasOwn(index.shortForms, first);
  return [isShort ? index.shortForms[first] : first, ...rest].join(".");
}

// 0 for the very name, more for a looser match, and Infinity for none. The first name is torch's.
function distance(names, typed) {
  const exact = spelledOut(typed);
  const text = exact.toLowerCase();
  const bare = (name) => name.replaceAll("_", "");
  // "pooling" finds "pool".
  const words = text.split(/\s+/).map((word) => bare(word).replace(/(?<=\w{4})ing$/, ""));
  return Math.min(...names.map((whole, at) => {
    const own = whole.toLowerCase();
    const penalty = (at ? 0.5 : 0) + (whole.endsWith(exact) ? 0 : 0.25);
    if (own === text) return penalty / 2;
    if (own.endsWith(`.${text}`)) return 1 + penalty;
    if (own.includes(`.${text}`) && !own.startsWith(`opdiff_fixes.${text}`)) return 2 + penalty;
    // Else "add" would be found in every name of Paddle's.
    const root = own.match(FRAMEWORK)?.[0] ?? "";
    const has = (word) => bare(own.slice(root.length)).includes(word) || (word.includes(".") ? bare(own).includes(word) : `${word}.` === root);
    return words.every(has) ? 3 + penalty : Infinity;
  }));
}

// Several names are separated by commas, which inside a call's brackets separate nothing.
const namesIn = (typed) => (typed ?? "").replace(/\(.*?(\)|$)/g, "").split(/[,，、;]/).filter((name) => name.trim());

export function matches(names, typed) {
  const wanted = namesIn(typed);
  return !wanted.length || wanted.some((name) => distance(names, name) < Infinity);
}

export function search(rows, typed) {
  const wanted = namesIn(typed);
  if (!wanted.length) return rows;
  // `logits.view` is a method, whatever its tensor is called.
  const orMethod = (name) => (rows.some((row) => distance(row.names, name) < Infinity) ? name : name.replace(/^\s*\w+\.(?=\w+$)/, "Tensor."));
  const names = wanted.map(orMethod);
  const ranked = rows.map((row) => [Math.min(...names.map((name) => distance(row.names, name))), row]);
  return ranked.filter(([far]) => far < Infinity).sort((a, b) => a[0] - b[0]).map(([, row]) => row);
}

// The API that a name means beyond doubt.
export function apiNamed(typed) {
  const [best] = search([...rowOf.values()], typed);
  return best && distance(best.names, typed) < 2 ? best.api : undefined;
}

export const unknownNames = (typed) => namesIn(typed).filter((name) => ![...rowOf.values()].some((row) => distance(row.names, name) < Infinity));
