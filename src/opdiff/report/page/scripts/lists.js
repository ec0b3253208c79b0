// Changes between versions, shared causes, and contradicted claims.
function pairLink(api, column, to, finding) {
  return link(pairAddress(api, column, to, finding), name(api), " → ", counterpart(to));
}

const isWanted = (item, names) =>
  (!route.query.severity || item.severity === route.query.severity) &&
  (!route.query.name?.trim() || distance(names, route.query.name) < Infinity);

function listControls(...first) {
  const input = h("input", { id: "filter-name", type: "search", value: route.query.name ?? "", autocomplete: "off" });
  const type = (event) => event.isComposing || amend({ name: input.value });
  make(input, { oninput: type, oncompositionend: type }, []);
  return h("div", { class: "controls" }, first, select("severity", t("Severity"), choices(SEVERITIES)),
    h("div", null, h("label", { for: input.id }, t("Only this API")), input));
}

function longList(items, render, first) {
  const container = h("ul", { class: "items" });
  return items.length ? [container, paged(container, items, (item) => h("li", null, render(item)), first)] : h("p", null, t("None."));
}

function chosenColumn() {
  const column = columnNamed(route.query.v) ?? columns.at(-1);
  return [column, select("v", t("Version"), columns.map((each) => [each.id, each.title]), column.id)];
}

async function changesView() {
  const title = h("h1", null, t("What changed"));
  if (!index.steps.length) return [title, h("p", null, t("This report has one run of each target. Give opdiff report two runs to compare them."))];
  const steps = index.steps.map(([old, own]) => ({
    key: `${old}-${own}`,
    query: { from: columns[old]?.id ?? "baseline", to: columns[own].id },
    title: `${columns[old]?.title ?? t("Its baseline")} → ${columns[own].title}`,
  }));
  const step = steps.find(({ query }) => query.from === route.query.from && query.to === route.query.to) ?? steps.at(-1);
  const changes = await chunk(`changes-${step.key}`);
  const wanted = (part) => changes[part].filter((item) => isWanted(item, [item.api, item.to]));
  const parts = {
    fixed: t("The stored input ran again and agreed."),
    new: t("Not reported before. Each note says how far that is proven."),
    changed: t("The condition, the severity or the pair's status is another."),
    unconfirmed: t("No longer reported, but not shown to be fixed."),
  };
  const part = Object.hasOwn(parts, route.query.part) ? route.query.part : Object.keys(parts).find((key) => changes[key].length) ?? "fixed";
  return [
    title,
    tabs(t("Version"), steps.map((each) => ({ href: address(["changes"], { ...route.query, ...each.query }), current: each === step, content: each.title }))),
    listControls(),
    tabs(t("New or fixed"), Object.keys(parts).map((key) => ({
      href: address(["changes"], { ...route.query, part: key }), current: key === part, content: `${number(wanted(key).length)} ${t(key)}`,
    }))),
    aside(parts[part]),
    longList(wanted(part), (item) => [
      pairLink(item.api, columns[item.column], item.to, item.id),
      h("p", null, item.severity && tag(item.severity), " ", item.kind && condition(item), " ",
        item.note && h("small", null, `(${say(item.note)})`)),
      item.reproducer && [h("pre", null, item.call), folded(t("Reproducer"), copyable(item.reproducer, t("Copy the script")))],
    ]),
  ];
}

async function causesView() {
  const [column, chooser] = chosenColumn();
  const causes = (await chunk(`causes-${column.place}`)).filter((cause) => isWanted(cause, cause.members.flatMap((member) => member.slice(0, 2))));
  const isLinked = (cause) => cause.id === route.query.f;
  return [
    h("h1", null, t("Shared causes")),
    aside(t("Findings of several pairs that look like one fault or policy. Those without a sentence of why are grouped by the option that matters, or by their symptoms.")),
    listControls(chooser),
    h("p", { id: "count" }, t("{count} causes", { count: causes.length })),
    longList([...causes.filter(isLinked), ...causes.filter((cause) => !isLinked(cause))], (cause) =>
      h("details", { id: `item-${cause.id}`, tabindex: -1, open: isLinked(cause) },
        h("summary", null, tag(cause.severity), " ", condition({ kind: cause.kind, when: cause.title }), flag(t("{count} findings", { count: cause.members.length })),
          cause.models && flag(t(index.reaches.models, { count: cause.models }))),
        list(cause.members.map(([api, to, finding]) => pairLink(api, column, to, finding))))),
  ];
}

async function claimsView() {
  const [column, chooser] = chosenColumn();
  const all = await chunk(`claims-${column.place}`);
  const sources = unique(all.flatMap((item) => item.claims.map(([source]) => source))).sort();
  const source = sources.includes(route.query.source) && route.query.source;
  const items = all.filter((item) => isWanted(item, [item.api, item.to]) && (!source || item.claims.some(([own]) => own === source)));
  return [
    h("h1", null, t("Contradicted claims")),
    aside(t("A vendor's table calls these pairs alike, or names an API that does not exist. A claim may be older than the versions measured.")),
    listControls(chooser, select("source", t("Table"), choices(sources, (value) => value))),
    h("p", { id: "count" }, t("{count} pairs", { count: items.length })),
    longList(items, (item) => [
      pairLink(item.api, column, item.to, item.id),
      h("p", null, item.id ? [tag(item.severity), " ", condition(item)] : [tag("missing"), " ", say(item.when)],
        item.extent && flag(t(index.extents[item.extent])), " ",
        item.count > 1 && h("small", null, `(${t("{count} more", { count: item.count - 1 })})`)),
      aside(item.claims.map(([own, claim]) => `${own}${t(": ")}${t(index.claims[claim])}`).join("; ")),
    ]),
  ];
}
