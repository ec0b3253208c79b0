// A trace, by source line. It takes the place of the first screen.
import { columns, columnsOf, framework, index } from "./data.js";
import { h, name } from "./dom.js";
import { condition, counterpart, flag, link, list, longList, notice, section, tag } from "./parts.js";
import { pairAddress } from "./route.js";
import { say, t } from "./words.js";

export function traceView() {
  const { script, lines, coverage: [whole, partly, all] } = index.trace;
  const [troubled, calm] = [true, false].map((wanted) =>
    lines.filter((line) => (line.doubts.length > 0 || line.outcomes.some((outcome) => outcome.findings.length || outcome.write)) === wanted));
  return [
    h("h1", null, t("Trace of {script}", { script })),
    index.notices.map((text) => notice(say(text))),
    h("p", { class: whole < all ? "notice" : "" }, t("Checked {whole} of {all} places, and {partly} more in part.", { whole, partly, all })),
    h("p", null, t("Each distinct call was replayed with torch's own inputs on {versions}. Agreement holds for these calls only.", {
      versions: columns.map((column) => `${column.title} (${column.device})`).join(", "),
    })),
        section(t("Lines to look at ({count})", { count: troubled.length }), longList(troubled, tracedLine)),
    section(t("Lines with no finding ({count})", { count: calm.length }), longList(calm, tracedLine)),
  ];
}

function tracedLine(line) {
  function outcome({ target, to, status, findings }) {
    const href = (finding) => pairAddress(line.api, columnsOf(target)[0], to, finding);
    if (!findings.length) return [[tag(status), " ", link(href(), counterpart(to))]];
    return findings.map((finding) => [
      tag(finding.severity), " ", link(href(finding.id), counterpart(to)), " ",
      condition({ kind: finding.kind, when: finding.summary }), finding.mended && flag(t("has a fix")),
    ]);
  }
  return [
    h("p", null, h("strong", null, line.place), " ", name(line.api), " ",
      h("small", null, t("{count} of {all} calls replayed", { count: line.replayed, all: line.calls }),
        line.calledAt.length && ` · ${t("called at {places}", { places: line.calledAt.join(", ") })}`)),
    line.source && h("pre", null, line.source),
    h("div", { class: "outcomes" }, list([
      ...line.outcomes.flatMap(outcome),
      ...line.outcomes.filter(({ write }) => write).map(({ target, write }) =>
        [t("For {name}, write", { name: framework(target) }), " ", h("code", { class: "write" }, write),
          write.startsWith("fixes.") && h("small", null, ` (import opdiff_fixes.${target} as fixes)`)]),
      ...line.doubts.map((doubt) => [tag("untested"), " ", say(doubt)]),
      ...line.changes.map((change) => h("small", null, say(change))),
    ])),
  ];
}
