// Pieces that several views use. Each state has a sign and a word, so that colour is never alone.
const SEVERITIES = ["silent", "loud", "edge"];
const SIGNS = {
  agrees: "✓", edge: "◇", loud: "▲", silent: "✕",
  unsupported: "⊘", missing: "∅", excluded: "–", untested: "?", "harness-error": "!",
};
const PAGE_LENGTH = 60;

const tag = (standing, text = t(standing)) =>
  h("span", { class: `tag ${standing}` }, h("span", { "aria-hidden": "true" }, `${SIGNS[standing]} `), text);
const flag = (text) => h("span", { class: "flag" }, text);
const aside = (...content) => h("p", { class: "aside" }, content);
const link = (href, ...content) => h("a", { href }, content);
const counterpart = (to) => (to ? name(to) : t("opdiff's recipe"));
const list = (items) => h("ul", null, items.map((item) => h("li", null, item)));
const folded = (title, ...content) => h("details", null, h("summary", null, title), content);
const condition = (item) => `${t(item.kind)}${t(": ")}${say(item.when)}`;

function badge(cell) {
  const count = cell.findings.filter((finding) => finding.severity === cell.standing).length;
  return tag(cell.standing, count ? `${count} ${t(cell.standing)}` : t(cell.standing));
}

const legend = () =>
  h("ul", { class: "legend" }, [...SEVERITIES, "agrees", "unsupported"].map((standing) =>
    h("li", null, tag(standing), " ", t(index.standings[standing]))));

function copyable(code, label) {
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
function paged(container, items, render, first = PAGE_LENGTH) {
  let shown = 0;
  const button = h("button", { type: "button", class: "more", onclick: () => more(4 * PAGE_LENGTH)[0].querySelector("a, summary")?.focus() });
  function more(count) {
    const added = items.slice(shown, (shown += count)).map(render);
    container.append(...added);
    button.hidden = shown >= items.length;
    button.textContent = t("Show more ({count} left)", { count: items.length - shown });
    return added;
  }
  more(first);
  return button;
}

function select(key, label, options, chosen = route.query[key] ?? "") {
  const control = h("select", { id: `filter-${key}`, onchange: () => amend({ [key]: control.value }) },
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));
  return h("div", null, h("label", { for: control.id }, label), control);
}

const choices = (values, word = t) => [["", t("all")], ...values.map((value) => [value, word(value)])];

function tabs(label, items) {
  return h("nav", { class: "tabs", "aria-label": label }, items.map(({ href, current, content }) =>
    h("a", { href, "aria-current": current && "true" }, content)));
}

function renaming(names) {
  return joined(Object.entries(names).map(([old, own]) => [h("code", null, old), " → ", h("code", null, own)]), ", ");
}

const isEmpty = (object) => !Object.keys(object).length;
const weights = (names) => [renaming(names), " ", t("(.T is transposed; several names split the first axis)")];
const notFound = (what) => [h("h1", null, t("Not in this report")), h("p", null, name(what)),
  h("p", null, t("Nothing is known of it here, which does not mean that it is safe."))];
