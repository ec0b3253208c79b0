// One torch API: what to write for each target.
import { cellOf, columnsOf, detailsOf, index, rowOf, targets } from "./data.js";
import { h, name } from "./dom.js";
import { aside, badge, bareNotice, condition, copyable, counterpart, flag, folded, isEmpty, legend, link, list, notFound, tabs, tag, versionNotice, weights } from "./parts.js";
import { address, pairAddress, route } from "./route.js";
import { apiNamed } from "./search.js";
import { say, t } from "./words.js";

export async function apiView(typed) {
  const row = rowOf.get(typed) ?? rowOf.get(apiNamed(typed));
  if (!row) return notFound(typed);
  const details = await detailsOf(row);
  const shown = targets.map((target) => columnsOf(target).find((each) => each.id === route.query[target]) ?? columnsOf(target).at(-1));
  return [
    h("h1", null, name(row.api)),
    shown.map((column) => versionNotice(route.query[column.target], column)),
    h("div", { class: "answers" }, shown.map((column) => answer(column, details[column.place]))),
    row.use && aside(t("Called by {count} of {all} recorded models.", { count: row.use, all: index.models })),
    h("div", { class: "halves" }, shown.map((column) => targetPanel(row, column, details))),
    legend(),
  ];
}

function answer(column, { advice, lead } = {}) {
  const standing = { "no change": "agrees", "only if": "loud", instead: "silent" }[advice?.verdict] ?? "untested";
  const conditions = advice?.onlyIf.map(say) ?? [];
  return h("div", { class: `verdict on-${standing}` },
    h("p", null, h("strong", null, column.title, t(": ")), say(lead) ?? t("This report has no counterpart for it.")),
    conditions.length && list(conditions.slice(0, 3)),
    conditions.length > 3 && folded(t("{count} more", { count: conditions.length - 3 }), list(conditions.slice(3))),
    advice?.fromScratch && h("p", { class: "scratch" }, say(advice.fromScratch)));
}

function targetPanel(row, column, details) {
  const own = columnsOf(column.target);
  const { advice, pairs } = details[column.place] ?? { pairs: [] };
  return h("section", { class: "panel" },
    h("h2", null, column.title),
    advice ? snippet(advice) : pairs.some((pair) => pair.bare) && bareNotice(withAdvice(row, column, details)),
    pairs.length && h("h3", null, t("Each counterpart, called as documented")),
    pairs.map((pair) => counterpartBlock(cellOf(row.api, column, pair.to), pair)),
    own.length > 1 && tabs(t("Version"), own.map((each) => ({
      href: address(route.path, { ...route.query, [column.target]: each.id }), current: each === column, content: each.title,
    }))));
}

function snippet(advice) {
  return [
    advice.verdict === "only if" && advice.basis === "fix" && h("p", null, t("Then write:")),
    advice.code && copyable(advice.code, t("Copy the code")),
    advice.stillWrong.length && h("div", { class: "notice" }, t("Even this can be silently wrong:"), list(advice.stillWrong.map(say))),
    !isEmpty(advice.weights) && aside(t("Weights"), t(": "), weights(advice.weights)),
    advice.source && folded(t("The source of {name}", { name: advice.entry }), h("pre", null, advice.source)),
  ];
}

const withAdvice = (row, column, details) => row.cells.findLast((cell) =>
  cell.column.target === column.target && details[cell.column.place].advice?.target_api === cell.to);

function counterpartBlock(cell, pair) {
  const href = (finding) => pairAddress(cell.api, cell.column, cell.to, finding);
  const listed = (findings) => list(findings.map((finding) => [tag(finding.severity), " ", link(href(finding.id), condition(finding))]));
  const corners = pair.findings.filter((finding) => !finding.isOrdinary);
  return h("div", { class: "counterpart" },
    h("p", null, badge(cell), " ", link(href(), counterpart(cell.to)), pair.undocumented && !pair.isOurs && flag(t("undocumented")),
      cell.verdicts.includes("contradicted") && flag(t("claim contradicted"))),
    aside(t(index.standings[cell.standing]), say(pair.reason) && [t(": "), say(pair.reason)]),
    listed(pair.findings.filter((finding) => finding.isOrdinary)),
    corners.length && folded(t("Corner cases ({count})", { count: corners.length }), listed(corners)));
}
