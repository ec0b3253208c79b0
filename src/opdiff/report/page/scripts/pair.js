// One pair in one version.
import { detailsOf, framework, index, rowOf } from "./data.js";
import { h, joined, name, number } from "./dom.js";
import { outputs } from "./outputs.js";
import { aside, badge, bareNotice, bugReport, condition, copyable, counterpart, flag, folded, isEmpty, link, list, notFound, renaming, section, SIGNS, tableLink, tabs, tag, versionNotice, weights } from "./parts.js";
import { address, pairAddress, route } from "./route.js";
import { say, t } from "./words.js";

export async function pairView(api, to) {
  const cells = rowOf.get(api)?.cells.filter((cell) => (cell.to || cell.column.target) === to) ?? [];
  if (!cells.length) return notFound(`${api} → ${to}`);
  const cell = cells.find((each) => each.column.id === route.query.v) ?? cells.at(-1);
  const details = await detailsOf(rowOf.get(api));
  const pairIn = (each) => details[each.column.place].pairs.find((pair) => pair.to === each.to);
  const pair = pairIn(cell);
  const detailed = cells.findLast((each) => pairIn(each).compared);
  const better = details[cell.column.place].advice;
  return [
    h("h1", null, link(address(["api", api]), name(api)), " → ", counterpart(cell.to)),
    versionNotice(route.query.v, cell.column),
    tabs(t("Version"), cells.map((each) => ({
      href: pairAddress(api, each.column, each.to), current: each === cell, content: [each.column.title, " ", badge(each)],
    }))),
    verdict(cell, pair),
    pair.source && [aside(t(index.ours)), section(t("The source of {name}", { name: cell.to }), h("pre", null, pair.source))],
    better && better.target_api !== cell.to && !pair.fix && !pair.isOurs && cell.standing !== "agrees" && h("p", null, t("On this version, opdiff recommends"), " ",
      link(pairAddress(api, cell.column, better.target_api), counterpart(better.target_api))),
    pair.bare && bareNotice(detailed),
    pair.recipe && section(t("opdiff's recipe"), aside(t("The table names no counterpart. What differs below is a limit of this code, and no fault of the vendor's.")), fixBlock(pair.recipe, pair)),
    pair.findings.length && section(t("What differs"), list(pair.findings.map((finding) => [
      tag(finding.severity), " ", link(pairAddress(api, cell.column, cell.to, finding.id), condition(finding)),
      grades(finding), finding.mended && flag(t("has a fix")), finding.fixedIn && flag(t("fixed in {version}", { version: finding.fixedIn })),
    ]))),
    pair.fix && section(t("The fix"), fixBlock(pair.fix, pair),
      pair.fix.entry && h("p", null, link(pairAddress(api, cell.column, pair.fix.entry), t("The source of {name}", { name: pair.fix.entry })))),
    !pair.source && section(t("What the vendor says"), claimList(pair), pair.report && folded(t("Bug report"), bugReport(pair))),
    section(t("How it was tested"), facts(api, pair), dtypeTable(pair.dtypes)),
    pair.findings.length && section(t("Findings"), pair.findings.map((finding) => findingCard(finding, pair, cell))),
  ];
}

const grades = (finding) => [
  finding.reach && flag(t(index.reaches[finding.reach], { count: finding.models.length })),
  finding.documented && flag(t("documented")),
];

function verdict(cell, pair) {
  return h("p", { class: `verdict on-${cell.standing}` },
    h("strong", null, `${SIGNS[cell.standing]} `, cell.column.title, t(": "), t(index.standings[cell.standing])),
    say(pair.reason) && h("span", null, say(pair.reason)),
    pair.compared && h("span", null, t("{count} samples compared, {gradients} with gradients.", { count: pair.compared, gradients: pair.gradients })));
}

function fixBlock(fix, pair) {
  const mends = { count: pair.findings.filter((finding) => finding.mended).length, all: pair.findings.length };
  return [
    h("p", null,
      fix.verified ? t("Verified: no silent error in {count} samples.", { count: fix.compared }) : t("Partial: it still has silent errors of its own."), " ",
      fix === pair.fix && t("It mends {count} of the {all} findings.", mends)),
    copyable(fix.code, t("Copy the fix")),
    !isEmpty(fix.weights) && aside(t("Weights"), t(": "), weights(fix.weights)),
    fix.limits.length && folded(t("Where it still differs ({count})", { count: fix.limits.length }), list(fix.limits.map(say))),
  ];
}

function claimList(pair) {
  if (pair.undocumented) return h("p", null, t("No table lists this pair, so no vendor promises that the two agree."));
  return pair.claims.length && list(pair.claims.map((claim) => [
    tableLink(claim.source), t(": "),
    t(index.claims[claim.claim]), claim.absent.length && ` (${t("without {names}", { names: claim.absent.join(", ") })})`,
    " → ", h("strong", null, t(claim.verdict)), claim.extent && flag(t(index.extents[claim.extent])), aside(say(claim.because)),
    claim.leftOut.length && aside(t("Its page does not tell of {names}.", { names: claim.leftOut.map((id) => `#${id}`).join(", ") })),
  ]));
}

function facts(api, pair) {
  const signatures = (own, texts) => texts.length && h("pre", null, texts.map((text) => own + text).join("\n"));
  const place = ([device, count]) => `${device}: ${number(count)}${device === "cpu" ? ` (${t("not compared")})` : ""}`;
  const rows = [
    [t("torch's signature"), signatures(api, pair.signatures[0])],
    [t("The target's signature"), signatures(pair.to, pair.signatures[1])],
    [t("Renames"), renaming(pair.renames)],
    [t("The plainest call"), !pair.recipe && pair.call && h("pre", null, pair.call)],
    [t("Weights"), !isEmpty(pair.weights) && weights(pair.weights)],
    [t("Tolerance"), pair.compared && pair.policy],
    [t("Computed on"), Object.entries(pair.computedOn).map(place).join("; ")],
    [t("No gradients compared"), pair.noGradient],
    [t("No kernel when"), pair.limits.length && list(pair.limits.map(say))],
    [t("Never varied"), pair.unvaried.join(", ")],
    [t("Samples with a note"), pair.notes.map(([note, count]) => `${say(note)} (${count})`).join("; ")],
    [t("Fixed examples"), pair.examples.length && list(pair.examples.map(([title, found]) => `${title}: ${found.map(say).join("; ") || t("agrees")}`))],
    [t("Seen once, but not in a fresh process"), pair.intermittent.length && list(pair.intermittent.map(say))],
    [t("In the baseline, but not here"), pair.gone.length && list(pair.gone.map(([kind, when, fate]) =>
      [condition({ kind, when }), flag(t(fate))]))],
  ].filter(([, content]) => content && content.length !== 0);
  return rows.length && h("dl", null, rows.map(([title, content]) => [h("dt", null, title), h("dd", null, content)]));
}

function dtypeTable(dtypes) {
  const tried = index.dtypes.filter((dtype) => dtype in dtypes);
  return tried.length && [h("h3", null, t("Kernels, for the dtypes that torch takes")),
    h("ul", { class: "dtypes" }, tried.map((dtype) => h("li", null, h("code", null, dtype),
      dtypes[dtype] ? tag("agrees", t("runs")) : tag("unsupported", t("no kernel")))))];
}

function findingCard(finding, pair, cell) {
  const isNew = cell.findings.find((own) => own.id === finding.id).changes.includes("new");
  const remarks = [
    finding.models.length && t("Met by {names}.", { names: finding.models.join(", ") }),
    finding.marginal && t("It is barely beyond rounding."),
    finding.erratic ? t("It varies from run to run.") : pair.varies && t(index.varies),
    finding.fault && `${t(index.faults[finding.fault])}.`,
    finding.versions.length && t("Seen in {versions}.", { versions: finding.versions.join(", ") }),
    say(finding.unless) && t("Not seen when {condition}.", { condition: say(finding.unless) }),
    finding.mended ? t("The fix above mends it.") : finding.severity === "silent" && finding.reproducer && !pair.isOurs
      && (pair.uncured ? `${t("The library has no cure")}${t(": ")}${say(pair.uncured)}` : t("No fix is known.")),
    finding.cause?.[1] > 1 && link(address(["causes"], { v: cell.column.id, f: finding.cause[0] }), t("One of {count} findings with this cause.", { count: finding.cause[1] })),
  ];
  return h("article", { class: "finding", id: `item-${finding.id}`, tabindex: -1 },
    h("h3", null, tag(finding.severity), " ", condition(finding), grades(finding), isNew && flag(t("new")),
      finding.fixedIn && flag(t("fixed in {version}", { version: finding.fixedIn })), " ",
      h("a", { class: "id", href: pairAddress(cell.api, cell.column, cell.to, finding.id) }, `#${finding.id}`)),
    finding.why && h("p", null, h("strong", null, say(finding.why))),
    h("p", null, framework(cell.column.target), t(": "), say(finding.summary)),
    aside(joined(remarks.filter((remark) => remark), " ")),
    finding.also.length && folded(t("Further conditions ({count})", { count: finding.also.length }), list(finding.also.map(say))),
    h("h4", null, t("Smallest input")), h("pre", null, finding.call),
    finding.expected && outputs(finding, cell.column),
    finding.reproducer && folded(t("Reproducer"), copyable(finding.reproducer, t("Copy the script"))));
}
