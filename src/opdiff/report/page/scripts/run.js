// Whether a run passed. It comes before all else.
import { columns } from "./data.js";
import { h, joined } from "./dom.js";
import { aside, changeItem, folded, link, list, SIGNS } from "./parts.js";
import { address } from "./route.js";
import { say, t } from "./words.js";

export function runVerdict(run) {
  const names = (run.status === 1 && run.worse.length ? run.worse : run.columns).map((place) => columns[place].title).join(", ");
  const [standing, words] = [
    ["agrees", t("Passed: {name} has no regression.", { name: names })],
    ["silent", t("Failed: {name} is worse than its baseline.", { name: names })],
    ["harness-error", t("Not finished: the run of {name} proves nothing yet.", { name: names })],
  ][run.status];
  const named = (count, items) => [list(items), count > items.length && aside(t("{count} more", { count: count - items.length }))];
  return h("section", { class: `verdict run on-${standing}` },
    h("strong", null, `${SIGNS[standing]} `, words),
    h("p", null, t("{count} pairs ran.", { count: run.ran }), " ", !run.complete && t("The run is incomplete: not every pair has a result.")),
    run.failing && [
      h("h2", null, t("What fails it ({count})", { count: run.failing })),
      h("ul", { class: "items" }, run.failures.map((item) => h("li", null, changeItem(item)))),
      run.failing > run.failures.length && h("p", null, joined(run.worse.map((place) =>
        link(address(["changes"], { from: "baseline", to: columns[place].id }), t("All of {name}", { name: columns[place].title }))), " · ")),
    ],
    run.broken && [
      h("h2", null, t("opdiff itself failed on these")),
      named(run.broken, run.errors.map(([pair, reason]) => [h("code", null, pair), t(": "), say(reason)])),
    ],
    run.unreached && folded(t("{count} pairs did not run, since the time budget ran out", { count: run.unreached }),
      named(run.unreached, run.left.map((pair) => h("code", null, pair)))));
}
