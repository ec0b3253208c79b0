// Pieces that several views use. Each state has a sign and a word, so that colour is never alone.
import { columns, index } from "./data.js";
import { announce, h, joined, name } from "./dom.js";
import { amend, pairAddress, route } from "./route.js";
import { say, t } from "./words.js";

export const SEVERITIES = ["silent", "loud", "edge"];
export const SIGNS = {
  agrees: "✓", edge: "◇", loud: "▲", silent: "✕",
  unsupported: "⊘", missing: "∅", excluded: "–", untested: "?", "harness-error": "!",
};
const PAGE_LENGTH = 60;

export const tag = (standing, text = t(standing)) =>
  h("span", { class: `tag ${standing}` }, h("span", { "aria-hidden": "true" }, `${SIGNS[standing]} `), text);
export const flag = (text) => h("span", { class: "flag" }, text);
export const aside = (...content) => h("p", { class: "aside" }, content);
export const notice = (...content) => h("p", { class: "notice" }, content);
export const section = (title, ...content) => content.flat(Infinity).some((item) => item) && h("section", null, h("h2", null, title), content);
export const link = (href, ...content) => h("a", { href }, content);
export const counterpart = (to) => (to ? name(to) : t("opdiff's recipe"));
export const list = (items) => h("ul", null, items.map((item) => h("li", null, item)));
export const folded = (title, ...content) => h("details", null, h("summary", null, title), content);
export const condition = (item) => `${t(item.kind)}${t(": ")}${say(item.when)}`;

export const pairLink = (api, column, to, finding) => link(pairAddress(api, column, to, finding), name(api), " → ", counterpart(to));
export const tableLink = (source) => (Object.hasOwn(index.tables, source) ? h("a", { href: index.tables[source], rel: "noreferrer" }, t(source)) : source);
export const versionNotice = (asked, shown) =>
  asked && asked !== shown.id && notice(t("This report has no result for {name}, so it shows another version.", { name: asked }));

export const changeItem = (item) => [
  pairLink(item.api, columns[item.column], item.to, item.id),
  h("p", null, item.severity && tag(item.severity), " ", item.kind && condition(item), " ",
    item.note && h("small", null, `(${say(item.note)})`)),
  item.reproducer && [h("pre", null, item.call), folded(t("Reproducer"), copyable(item.reproducer, t("Copy the script")))],
];

export function bugReport({ report, findings }) {
  const { reproducer } = findings.find((finding) => finding.id === report.id);
  return copyable(say(report.parts).join(reproducer.trimEnd()), t("Copy the bug report"));
}

export function badge(cell) {
  const count = cell.findings.filter((finding) => finding.severity === cell.standing).length;
  return tag(cell.standing, count ? `${count} ${t(cell.standing)}` : t(cell.standing));
}

export const legend = () =>
  h("ul", { class: "legend" }, [...SEVERITIES, "agrees", "unsupported"].map((standing) =>
    h("li", null, tag(standing), " ", t(index.standings[standing]))));

export function copyable(code, label) {
  const text = h("pre", null, code);
  const button = h("button", { type: "button", class: "copy", onclick: copy }, label);
  async function copy() {
    let isCopied = true;
    try {
      await navigator.clipboard.writeText(code);
    } catch {
      // A page served over plain HTTP has no clipboard object.
      getSelection().selectAllChildren(text);
      isCopied = document.execCommand("copy");
    }
    button.textContent = isCopied ? t("Copied") : t("Selected: copy it by hand");
    announce(button.textContent);
    setTimeout(() => (button.textContent = label), 2000);
  }
  return h("div", { class: "code" }, button, text);
}

// Appends `items` a page at a time, and gives the button for the next.
export function paged(container, items, render, first = PAGE_LENGTH) {
  let shown = 0;
  const button = h("button", { type: "button", class: "more", onclick: () => more(4 * PAGE_LENGTH)[0].querySelector("a, summary")?.focus() });
  function more(count) {
    const added = items.slice(shown, shown + count).map(render);
    shown += count;
    container.append(...added);
    button.dataset.pages = Number(button.dataset.pages ?? 0) + 1;
    button.hidden = shown >= items.length;
    button.textContent = t("Show more ({count} left)", { count: items.length - shown });
    return added;
  }
  more(first);
  return button;
}

export function longList(items, render) {
  const container = h("ul", { class: "items" });
  return items.length ? [container, paged(container, items, (item) => h("li", null, render(item)))] : h("p", null, t("None."));
}

export function select(key, label, options, chosen = route.query[key] ?? "", resets = {}) {
  const control = h("select", { id: `filter-${key}`, onchange: () => amend({ ...resets, [key]: control.value }) },
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));
  return h("div", null, h("label", { for: control.id }, label), control);
}

export const choices = (values, word = t) => [["", t("all")], ...values.map((value) => [value, word(value)])];

export function tabs(label, items) {
  return h("nav", { class: "tabs", "aria-label": label }, items.map(({ href, current, content }) =>
    h("a", { href, "aria-current": current && "true" }, content)));
}

export function renaming(names) {
  return joined(Object.entries(names).map(([old, own]) => [h("code", null, old), " → ", h("code", null, own)]), ", ");
}

export const bareNotice = (detailed) => notice(t("For this version, no fixes or dtypes were stored."), " ",
  detailed && link(pairAddress(detailed.api, detailed.column, detailed.to), t("Any fix is under {name}.", { name: detailed.column.title })));

export const isEmpty = (object) => !Object.keys(object).length;
export const weights = (names) => [renaming(names), " ", t("(.T is transposed; several names split the first axis)")];
export const notFound = (what) => [h("h1", null, t("Not in this report")), h("p", null, name(what)),
  h("p", null, t("Nothing is known of it here, which does not mean that it is safe."))];
