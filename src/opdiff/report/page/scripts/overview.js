// The first screen.
import { columns, columnsOf, index, targets } from "./data.js";
import { h, joined, name, number, sum, unique } from "./dom.js";
import { aside, copyable, legend, link, notice, section, SEVERITIES, SIGNS } from "./parts.js";
import { address, pairAddress } from "./route.js";
import { runVerdict } from "./run.js";
import { say, t } from "./words.js";

const RAN = ["agrees", "edge", "loud", "silent"];
const CHARTED = [...RAN, "unsupported"];

export function overview() {
  return [
    index.runs.map(runVerdict),
    h("h1", null, t("Is this PyTorch API safe to port?")),
    h("p", { class: "lead" }, t("opdiff runs the pairs in the vendors' mapping tables under the real frameworks and compares the results. Search for an API that you use, such as"), " ",
      joined(index.examples.map((api) => link(address(["api", api]), name(api))), ", ")),
    index.notices.map((text) => notice(say(text))),
    columns.length && [mostMet(), section(t("What was measured"), versionTable(), legend()), familyChart()],
  ];
}

function versionTable() {
  const longest = Math.max(...columns.map((column) => sum(CHARTED.map((standing) => column.standings[standing]))));
  const headings = [t("Version"), t("Documented pairs"), t("Run"), t("Agree"), t("Diverge"), t("Pairs with a contradicted claim"), t("Pairs by their gravest finding")];
  function row(column) {
    const count = (standings) => number(sum(standings.map((standing) => column.standings[standing])));
    const cells = [
      count(Object.keys(SIGNS)), count(RAN), count(["agrees"]), count(SEVERITIES),
      column.judged ? [
        link(address(["claims"], { v: column.id }), t("{count} of {all}", { count: column.contradicted, all: column.judged })),
        h("small", null, t("{count} for ordinary calls", { count: column.ordinarily })),
      ] : "–",
      bar(column.standings, longest),
    ];
    return h("tr", null,
      h("th", { scope: "row" }, column.title,
        h("small", null, t("{device}; against torch {reference}", column)),
        column.run && h("small", null, t("{created}, profile {profile}, seed {seed}, shard {shard}", { ...column.run, seed: `${column.run.seed}` }))),
      cells.map((cell, at) => h("td", { "data-label": headings[at + 1] }, h("div", null, cell))));
  }
  const others = sum(columns.map((column) => column.others));
  return [
    h("table", { class: "versions stacking" },
      h("thead", null, h("tr", null, headings.map((text) => h("th", { scope: "col" }, text)))),
      h("tbody", null, columns.map(row))),
    others && aside(t("Pairs that no table lists, and opdiff's own code, are in the search but not in these counts.")),
  ];
}

function bar(counts, longest) {
  const parts = [...SEVERITIES, "agrees", "unsupported"].filter((standing) => counts[standing]);
  const words = (standing) => `${number(counts[standing])} ${t(standing)}`;
  return h("div", { class: "bar", role: "img", "aria-label": parts.map(words).join(", ") }, parts.map((standing) => {
    const share = (100 * counts[standing]) / longest;
    const text = share >= 13 ? `${SIGNS[standing]} ${number(counts[standing])}` : share >= 4 ? SIGNS[standing] : "";
    return h("span", { class: standing, style: `width:${share}%`, title: words(standing) }, text);
  }));
}

function mostMet() {
  const item = ({ column, api, to, id, models, title, cure }) => h("li", null,
    h("strong", null, say(title)),
    h("p", null, link(pairAddress(api, columns[column], to, id), name(to)), " ",
      models && h("small", null, t(index.reaches.models, { count: models }))),
    cure ? copyable(cure, t("Copy the fix")) : h("p", null, link(address(["api", api]), t("What to write"))));
  return index.mostMet.length && h("section", null,
    h("h2", null, t("Silent errors that hit most models")),
    aside(t("On the newest versions, by the calls of {count} architectures from torchvision, timm and transformers.", { count: index.models })),
    h("ol", { class: "met" }, index.mostMet.map(item)));
}

function familyChart() {
  const newest = targets.map((target) => columnsOf(target).at(-1));
  const families = unique(newest.flatMap((column) => Object.keys(column.families))).sort();
  const share = (counts) => counts && bar(counts, sum(CHARTED.map((standing) => counts[standing])));
  return families.length && h("section", null,
    h("h2", null, t("Pairs by family")),
    h("table", { class: "families" },
      h("thead", null, h("tr", null, h("td"), newest.map((column) => h("th", { scope: "col" }, column.title)))),
      h("tbody", null, families.map((family) => h("tr", null,
        h("th", { scope: "row" }, link(address(["apis"], { family }), t(family))),
        newest.map((column) => h("td", null, share(column.families[family]))))))));
}
