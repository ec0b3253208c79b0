// Changes between versions, shared causes, and contradicted claims.
import { chunk, columnNamed, columns, columnsOf, detailsOf, index, rowOf } from "./data.js";
import { h, joined, make, number, unique } from "./dom.js";
import { aside, bugReport, changeItem, choices, condition, flag, folded, list, longList, notice, pairLink, select, SEVERITIES, tableLink, tabs, tag, versionNotice } from "./parts.js";
import { address, amend, chosenTarget, route } from "./route.js";
import { matches, unknownNames } from "./search.js";
import { say, t } from "./words.js";

const isWanted = (severity, names) => (!route.query.severity || severity === route.query.severity) && matches(names, route.query.name);

function listControls(first, severities = SEVERITIES) {
  const input = h("input", { id: "filter-name", type: "search", value: route.query.name ?? "", autocomplete: "off", placeholder: "masked_fill, clamp" });
  const type = (event) => event.isComposing || amend({ name: input.value });
  make(input, { oninput: type, oncompositionend: type }, []);
  return [
    h("div", { class: "controls" }, first, select("severity", t("Severity"), choices(severities)),
      h("div", null, h("label", { for: input.id }, t("Only these APIs")), input)),
    unknownNames(route.query.name).map((name) =>
      notice(t("No API in this report is called {name}, so nothing is known of it. Is it misspelt?", { name: name.trim() }))),
  ];
}

function listOf(items, render) {
  return items.length || !unknownNames(route.query.name).length ? longList(items, render) : [];
}

function chosenColumn() {
  const column = columnNamed(route.query.v) ?? columnsOf(chosenTarget()).at(-1) ?? columns.at(-1);
  return [column, select("v", t("Version"), columns.map((each) => [each.id, each.title]), column.id), versionNotice(route.query.v, column)];
}

export async function changesView() {
  const title = h("h1", null, t("What changed"));
  if (!index.steps.length) return [title, h("p", null, t("This report has one run of each target. Give opdiff report two runs to compare them."))];
  const steps = index.steps.map(([old, own, fails]) => ({
    key: `${old}-${own}`, fails, column: columns[own],
    query: { from: columns[old]?.id ?? "baseline", to: columns[own].id },
    title: `${columns[old]?.title ?? t("Its baseline")} → ${columns[own].title}`,
  }));
  const ofTarget = steps.filter(({ column }) => column.target === chosenTarget());
  const likely = ofTarget.length ? ofTarget : steps;
  const asked = steps.find(({ query }) => query.from === route.query.from && query.to === route.query.to);
  const step = asked ?? likely.find(({ fails }) => fails) ?? likely.at(-1);
  const changes = await chunk(`changes-${step.key}`);
  const wanted = (part) => changes[part].filter((item) => isWanted(item.severity, [item.api, item.to]));
  const parts = {
    ...(changes.failing && { failing: t("These fail the run.") }),
    regressions: t("Inputs that agreed before, and findings that became crashes."),
    new: t("Not reported before. Each note says how far that is proven."),
    changed: t("The condition, the severity or the pair's status is another."),
    fixed: t("The stored input ran again and agreed."),
    unconfirmed: t("No longer reported, but not shown to be fixed."),
  };
  const keys = Object.keys(parts);
  const part = keys.includes(route.query.part) ? route.query.part : keys.find((key) => wanted(key).length) ?? keys[0];
  return [
    title,
    !asked && route.query.to && notice(t("This report does not compare {name}, so it shows another step.", { name: `${route.query.from ?? ""} → ${route.query.to}` })),
    tabs(t("Version"), steps.map((each) => ({
      href: address(["changes"], { ...route.query, part: "", target: "", ...each.query }), current: each === step, content: each.title,
    }))),
    listControls(),
    tabs(t("New or fixed"), keys.map((key) => ({
      href: address(["changes"], { ...route.query, ...step.query, part: key }), current: key === part,
      content: `${t(key)}${t(": ")}${number(wanted(key).length)}`,
    }))),
    aside(parts[part]),
    listOf(wanted(part), changeItem),
  ];
}

export async function causesView() {
  const [column, chooser, absent] = chosenColumn();
  const causes = (await chunk(`causes-${column.place}`)).filter((cause) => isWanted(cause.severity, cause.members.flatMap((member) => member.slice(0, 2))));
  const isLinked = (cause) => cause.id === route.query.f;
  // An edge case that models meet is too slight to move them.
  const models = (cause) => (route.query.sort === "apis" || cause.severity === "edge" ? 0 : cause.models);
  const isCorner = (cause) => route.query.sort !== "apis" && cause.severity === "edge";
  causes.sort((a, b) => isLinked(b) - isLinked(a) || isCorner(a) - isCorner(b) || models(b) - models(a) || b.apis - a.apis);
  return [
    h("h1", null, t("Shared causes")),
    aside(t("Findings of several pairs that look like one fault or policy. Those without a sentence of why are grouped by the option that matters, or by their symptoms.")),
    absent,
    listControls([chooser, select("sort", t("Sort by"), [["", t("Models, then APIs")], ["apis", t("APIs")]])]),
    h("p", { id: "count" }, t("{count} causes", { count: causes.length })),
    listOf(causes, (cause) =>
      h("details", { id: `item-${cause.id}`, tabindex: -1, open: isLinked(cause) },
        h("summary", null, tag(cause.severity), " ", condition({ kind: cause.kind, when: cause.title }), " ", flag(t("{count} APIs", { count: cause.apis })),
          cause.models && [" ", flag(t(index.reaches.models, { count: cause.models }))]),
        list(cause.members.map(([api, to, finding]) => pairLink(api, column, to, finding))))),
  ];
}

export async function claimsView() {
  const [column, chooser, absent] = chosenColumn();
  const all = await chunk(`claims-${column.place}`);
  const sources = unique(all.flatMap((item) => item.claims.map(([source]) => source))).sort();
  const source = sources.includes(route.query.source) && route.query.source;
  const items = all.filter((item) => isWanted(item.fault, [item.api, item.to]) && (!source || item.claims.some(([own]) => own === source)));
  const isNewest = column === columnsOf(column.target).at(-1);
  return [
    h("h1", null, t("Contradicted claims")),
    aside(t("A vendor's table calls these pairs alike, or names an API that does not exist. A claim may be older than the versions measured.")),
    absent,
    listControls([chooser, select("source", t("Table"), choices(sources))], [...SEVERITIES, "misspelt name", "missing"]),
    h("p", { id: "count" }, t("{count} pairs", { count: items.length })),
    listOf(items, (item) => [
      pairLink(item.api, column, item.to, item.id),
      h("p", null, item.id ? [tag(item.severity), " ", condition(item)] : [tag("missing", t(item.fault)), " ", say(item.when)],
        item.extent && flag(t(index.extents[item.extent])), " ",
        item.count > 1 && h("small", null, `(${t("{count} more", { count: item.count - 1 })})`)),
      aside(joined(item.claims.map(([own, claim]) => [tableLink(own), t(": "), t(index.claims[claim])]), "; ")),
      item.id && isNewest && foldedReport(item, column),
    ]),
  ];
}

// Its pair is unpacked only when it is opened.
function foldedReport({ api, to }, column) {
  const details = folded(t("Bug report"));
  details.addEventListener("toggle", async () => {
    const pair = (await detailsOf(rowOf.get(api)))[column.place].pairs.find((each) => each.to === to);
    details.append(pair.report ? bugReport(pair) : aside(t("No reproducer is stored for it.")));
  }, { once: true });
  return details;
}
