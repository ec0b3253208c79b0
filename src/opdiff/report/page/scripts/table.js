// The table of APIs by version, with the search and the filters.
const allCells = index.rows.flatMap((row) => row.cells);
const valuesOf = (items) => unique(items).filter((value) => value).sort();
const OPTIONS = {
  surface: valuesOf(allCells.map((cell) => cell.surface)),
  family: valuesOf(index.rows.map((row) => row.family)),
  kind: valuesOf(allCells.flatMap((cell) => cell.findings.map((finding) => finding.kind))),
  verdict: valuesOf(allCells.flatMap((cell) => cell.verdicts)),
  standing: valuesOf(allCells.map((cell) => cell.standing)).filter((standing) => !SEVERITIES.includes(standing)),
};
const FILTERS = ["target", "surface", "family", "severity", "kind", "verdict", "dtype", "change"];

// 0 for the very name, more for a looser match, and Infinity for none.
function distance(names, typed) {
  const [first, ...rest] = typed.trim().replace(/\(\)$/, "").split(".");
  const isShort = rest.length && Object.hasOwn(index.shortForms, first);
  const text = [isShort ? index.shortForms[first] : first, ...rest].join(".").toLowerCase();
  const bare = (name) => name.replaceAll("_", "");
  const words = text.split(/\s+/).map(bare);
  return Math.min(...names.map((whole, at) => {
    const own = whole.toLowerCase();
    const penalty = at ? 0.5 : 0;
    if (own === text) return 0;
    if (own.endsWith(`.${text}`)) return 1 + penalty;
    if (own.includes(`.${text}`)) return 2 + penalty;
    return words.every((word) => bare(own).includes(word)) ? 3 + penalty : Infinity;
  }));
}

function search(rows, typed) {
  if (!typed?.trim()) return rows;
  const ranked = rows.map((row) => [distance((row.names ??= [row.api, ...unique(row.cells.map((cell) => cell.to))]), typed), row]);
  return ranked.filter(([far]) => far < Infinity).sort((a, b) => a[0] - b[0]).map(([, row]) => row);
}

function passes(cell, { target, surface, severity, kind, verdict, dtype, change }) {
  if ((target && cell.column.target !== target) || (surface && cell.surface !== surface)) return false;
  if (verdict && !cell.verdicts.includes(verdict)) return false;
  const isStatus = severity && !SEVERITIES.includes(severity);
  if (isStatus && cell.standing !== severity) return false;
  const gravity = isStatus ? "" : severity;
  if (!gravity && !kind && (!dtype || cell.lacks.includes(dtype)) && (!change || (change === "fixed" && cell.gone))) return true;
  return cell.findings.some((finding) =>
    (!gravity || finding.severity === gravity) && (!kind || finding.kind === kind) &&
    (!dtype || !finding.dtypes.length || finding.dtypes.includes(dtype)) && (!change || finding.changes.includes(change)));
}

const shownRows = (query) => search(
  index.rows.filter((row) => (!query.family || row.family === query.family) && row.cells.some((cell) => passes(cell, query))),
  query.q);

function apiTable() {
  const query = route.query;
  const rows = shownRows(query);
  const shown = query.target ? columnsOf(query.target) : columns;
  const body = h("tbody");
  const more = paged(body, rows, (row) => tableRow(row, shown, query), 40);
  const count = t("{count} of {all} APIs", { count: rows.length, all: index.rows.length });
  announce(count);
  return [
    h("h1", { class: "unseen" }, t("APIs")),
    filters(),
    h("p", { id: "count" }, count, " ", FILTERS.some((key) => query[key]) && link(address(["apis"], { q: query.q }), t("Clear the filters"))),
    rows.length ? [
      legend(),
      h("table", { class: "apis stacking" },
        h("thead", null, h("tr", null, h("th", { scope: "col" }, "PyTorch"), shown.map((column) => h("th", { scope: "col" }, column.title)))),
        body),
      more,
    ] : h("p", { class: "notice" }, t("Nothing matches. An API that is not here has not been tested, which does not mean that it is safe.")),
  ];
}

function filters() {
  const asIs = (value) => value;
  const isOpen = document.querySelector(".filters")?.open ?? (innerWidth > 760 || FILTERS.some((key) => route.query[key]));
  return h("details", { class: "filters", open: isOpen }, h("summary", null, t("Filters")), h("div", { class: "controls" },
    select("target", t("Target"), choices(targets, framework)),
    select("surface", t("Surface"), choices(OPTIONS.surface, asIs)),
    select("family", t("Family"), choices(OPTIONS.family)),
    select("severity", t("Severity or status"), choices([...SEVERITIES, ...OPTIONS.standing])),
    select("kind", t("Kind"), choices(OPTIONS.kind)),
    select("verdict", t("Vendor's claim"), choices(OPTIONS.verdict)),
    select("dtype", t("Trouble with dtype"), choices(index.dtypes, asIs)),
    select("change", t("New or fixed"), choices(["new", "fixed"]))));
}

function tableRow(row, shown, query) {
  function entry(cell) {
    const changes = unique(cell.findings.flatMap((finding) => finding.changes.split(" ")).concat(cell.gone ? "fixed" : ""));
    const short = cell.to.replace(`${cell.column.target}.`, "");
    return h("a", { href: pairAddress(row.api, cell.column, cell.to), class: passes(cell, query) ? "entry" : "entry faint" },
      badge(cell), changes.includes("new") && flag(t("new")), changes.includes("fixed") && flag(t("some fixed")), " ", counterpart(short));
  }
  return h("tr", null,
    h("th", { scope: "row" }, link(address(["api", row.api]), name(row.api))),
    shown.map((column) => {
      const cells = row.cells.filter((cell) => cell.column === column);
      return h("td", { "data-label": column.title }, h("div", null, cells.length ? cells.map(entry) : tag("untested")));
    }));
}
