// One torch API: what to write for each target.
async function apiView(api) {
  const row = rowOf.get(api);
  if (!row) return notFound(api);
  const details = await detailsOf(row);
  return [
    h("h1", null, name(api)),
    row.use && aside(t("Called by {count} of {all} recorded models.", { count: row.use, all: index.models })),
    h("div", { class: "halves" }, targets.map((target) => targetPanel(row, target, details))),
    legend(),
  ];
}

function targetPanel(row, target, details) {
  const own = columnsOf(target);
  const column = own.find((each) => each.id === route.query[target]) ?? own.at(-1);
  const { advice, pairs } = details[column.place] ?? { pairs: [] };
  const versions = own.length > 1 && tabs(t("Version"), own.map((each) => ({
    href: address(route.path, { ...route.query, [target]: each.id }), current: each === column, content: each.title,
  })));
  return h("section", { class: "panel" },
    h("h2", null, column.title), versions,
    pairs.length ? [
      h("h3", null, t("What to write")),
      advice ? adviceBlock(row.api, column, advice, pairs.find((pair) => pair.to === advice.target_api)) : noAdvice(row, column, pairs, details),
      h("h3", null, t("Each counterpart, called as documented")),
      pairs.map((pair) => counterpartBlock(cellOf(row.api, column, pair.to), pair)),
    ] : h("p", null, tag("untested"), " ", t("This report has no counterpart for it.")));
}

function adviceBlock(api, column, advice, pair) {
  const isPlain = ["documented", "closest"].includes(advice.basis);
  return [
    h("p", null, t(index.leads[advice.basis]), " ", link(pairAddress(api, column, pair.to), counterpart(pair.to))),
    copyable(advice.code, isPlain ? t("Copy the call") : t("Copy the fix")),
    isPlain
      ? aside(t("This is the plainest call that was run."), " ", !isEmpty(pair.renames) && [t("Renames"), t(": "), renaming(pair.renames)])
      : aside(t("The names are torch's parameters, and the last line is the result.")),
    !isEmpty(advice.weights) && aside(t("Weights"), t(": "), weights(advice.weights)),
    advice.stillWrong.length && h("div", { class: "notice" }, t("Even this can be silently wrong:"), list(advice.stillWrong.map(say))),
  ];
}

function noAdvice(row, column, pairs, details) {
  if (!pairs.some((pair) => pair.bare)) return h("p", { class: "notice" }, t("No counterpart ran on this device, so opdiff can recommend none."));
  return bareNotice(row.cells.findLast((cell) =>
    cell.column.target === column.target && details[cell.column.place].advice?.target_api === cell.to));
}

function counterpartBlock(cell, pair) {
  const [first, rest] = [pair.findings.slice(0, 3), pair.findings.length - 3];
  const href = (finding) => pairAddress(cell.api, cell.column, cell.to, finding);
  return h("div", { class: "counterpart" },
    h("p", null, badge(cell), " ", link(href(), counterpart(cell.to)), pair.undocumented && flag(t("undocumented")),
      cell.verdicts.includes("contradicted") && flag(t("claim contradicted"))),
    aside(t(index.standings[cell.standing]), say(pair.reason) && [t(": "), say(pair.reason)]),
    list([
      ...first.map((finding) => [tag(finding.severity), " ", link(href(finding.id), condition(finding))]),
      ...(rest > 0 ? [link(href(), t("{count} more", { count: rest }))] : []),
    ]));
}
