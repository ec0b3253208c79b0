// The table of APIs by version, with the search and the filters.
import { allCells, columnNamed, columns, framework, index, rowOf, targets } from "./data.js";
import { announce, h, name, unique } from "./dom.js";
import { badge, choices, counterpart, flag, legend, link, notice, paged, select, SEVERITIES, tag } from "./parts.js";
import { address, chosenTarget, pairAddress, route } from "./route.js";
import { search } from "./search.js";
import { t } from "./words.js";

const FILTERS = ["target", "v", "surface", "family", "severity", "kind", "verdict", "dtype", "change"];
const valuesOf = (items) => unique(items).filter((value) => value).sort();
let options;

function optionsOf(cells) {
  return {
    surface: valuesOf(cells.map((cell) => cell.surface)),
    family: valuesOf([...rowOf.values()].map((row) => row.family)),
    kind: valuesOf(cells.flatMap((cell) => cell.findings.map((finding) => finding.kind))),
    verdict: valuesOf(cells.flatMap((cell) => cell.verdicts)),
    standing: valuesOf(cells.map((cell) => cell.standing)).filter((standing) => !SEVERITIES.includes(standing)),
  };
}

const isShown = (column, { target, v }) => (columnNamed(v) ? column.id === v : !target || column.target === target);

function passes(cell, query) {
  const { surface, severity, kind, verdict, dtype, change } = query;
  if (!isShown(cell.column, query) || (surface && cell.surface !== surface)) return false;
  if (verdict && !cell.verdicts.includes(verdict)) return false;
  const isStatus = severity && !SEVERITIES.includes(severity);
  if (isStatus && cell.standing !== severity) return false;
  const gravity = isStatus ? "" : severity;
  if (!gravity && !kind && (!dtype || cell.lacks.includes(dtype)) && (!change || (change === "fixed" && cell.gone))) return true;
  return cell.findings.some((finding) =>
    (!gravity || finding.severity === gravity) && (!kind || finding.kind === kind) &&
    (!dtype || !finding.dtypes.length || finding.dtypes.includes(dtype)) && (!change || finding.changes.includes(change)));
}

const filtered = (rows, query) =>
  rows.filter((row) => (!query.family || row.family === query.family) && row.cells.some((cell) => passes(cell, query)));
export const shownRows = (query) => filtered(search([...rowOf.values()], query.q), query);

export function apiTable() {
  const query = route.query;
  const found = search([...rowOf.values()], query.q);
  const rows = filtered(found, query);
  const shown = columns.filter((column) => isShown(column, query));
  const unfiltered = address(["apis"], { q: query.q, target: "" });
  options ??= optionsOf(allCells());
  const body = h("tbody");
  const more = paged(body, rows, (row) => tableRow(row, shown, query), 40);
  const count = t("{count} of {all} APIs", { count: rows.length, all: rowOf.size });
  announce(count);
  return [
    h("h1", { class: "unseen" }, t("APIs")),
    filters(),
    h("p", { id: "count" }, count, " ", FILTERS.some((key) => query[key]) && link(unfiltered, t("Clear the filters"))),
    query.v && !columnNamed(query.v) && notice(t("This report has no result for {name}, so it shows another version.", { name: query.v })),
    rows.length ? [
      legend(),
      h("table", { class: "apis stacking" },
        h("thead", null, h("tr", null, h("th", { scope: "col" }, "PyTorch"), shown.map((column) => h("th", { scope: "col" }, column.title)))),
        body),
      more,
    ] : found.length
      ? notice(t("The filters hide all that matches ({count}).", { count: found.length }), " ", link(unfiltered, t("Show them")))
      : notice(t("Nothing matches. An API that is not here has not been tested, which does not mean that it is safe.")),
  ];
}

function filters() {
  const asIs = (value) => value;
  const isOpen = document.querySelector(".filters")?.open ?? (innerWidth > 760 || FILTERS.some((key) => route.query[key]));
  return h("details", { class: "filters", open: isOpen }, h("summary", null, t("Filters")), h("div", { class: "controls" },
    select("target", t("Target"), choices(targets, framework), chosenTarget() ?? "", { v: "" }),
    select("v", t("Version"), choices(columns.map((column) => column.id), (id) => columnNamed(id).title)),
    select("surface", t("Surface"), choices(options.surface, asIs)),
    select("family", t("Family"), choices(options.family)),
    select("severity", t("Severity or status"), choices([...SEVERITIES, ...options.standing])),
    select("kind", t("Kind"), choices(options.kind)),
    select("verdict", t("Vendor's claim"), choices(options.verdict)),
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
