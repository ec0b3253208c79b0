// A port, compared with its original. It takes the place of the first screen.
import { index } from "./data.js";
import { h, svg } from "./dom.js";
import { copyable, flag, list, notice, section, SIGNS } from "./parts.js";
import { say, t } from "./words.js";

export function comparisonView() {
  const { status, verdict, differences, obstacles, facts, errors, rounding } = index.comparison;
  const standing = ["agrees", "silent", "harness-error"][status];
  return [
    h("h1", { class: `verdict on-${standing}` }, `${SIGNS[standing]} `, say(verdict)),
    obstacles.map((text) => notice(say(text))),
    differences.length && h("ul", { class: "items" }, differences.map((each) => h("li", null, lineToMend(each)))),
    errors.length && section(t("The error along the model"), errorsAlong(errors, rounding)),
    section(t("How it was tested"), list(facts.map(say))),
  ];
}

function lineToMend({ place, modules, source, summary, finding, why, fix }) {
  return [
    h("p", null, h("strong", null, place), " ", h("small", null, modules.slice(0, 4).join(", "), modules.length > 4 && ", …")),
    source && h("pre", null, source),
    h("p", null, say(summary)),
    h("p", null, say(why), finding && flag(`#${finding}`)),
    fix && copyable(fix, t("Copy the fix")),
  ];
}

// On a logarithmic scale, from 1e-9 to 1.
function errorsAlong(errors, rounding) {
  const [left, width, height, decades] = [40, 900, 180, 9];
  const heightOf = (size) => Math.max(1, height * (1 + Math.log10(size) / decades));
  const step = Math.min(28, (width - left) / errors.length);
  const column = ([path, size, isWrong], at) => svg("rect",
    { x: left + at * step, y: height - heightOf(size), width: step * 0.8, height: heightOf(size), class: isWrong ? "wrong" : "right" },
    svg("title", null, `${path || t("the model")}${t(": ")}${size.toExponential(1)}`));
  const label = (size) => svg("text", { x: 0, y: height - heightOf(size) + 4 }, size.toExponential(0));
  const limit = height - heightOf(rounding);
  const caption = t("The error of each module's own code on torch's inputs, in the order of the model. Below the dashed line it is rounding.");
  return h("figure", null,
    svg("svg", { viewBox: `0 -8 ${width} ${height + 16}`, width, role: "img", "aria-label": caption, class: "along" },
      [1, 1e-3, 1e-6, 1e-9].map(label), errors.map(column), svg("line", { x1: left, x2: width, y1: limit, y2: limit })),
    h("figcaption", { class: "aside" }, caption));
}
