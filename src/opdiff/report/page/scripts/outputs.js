// Both outputs of a finding, with what differs marked. They come as search/printing.py printed them.
import { h, joined, svg } from "./dom.js";
import { aside } from "./parts.js";
import { t } from "./words.js";

const HEADER = /^((?:\[.*?\] )*\w+) (\w+) (\([\d, ]*\))(.*)$/;
const ELEMENT = /([^\s,[\]]+)/;
// Differences below these are rounding, which the finding is not about.
const LAST_DIGITS = { bfloat16: 3e-2, float16: 4e-3, float32: 2e-6, complex64: 2e-6, float64: 4e-15, complex128: 4e-15 };

function blocksOf(text) {
  const blocks = [];
  for (const line of text.split("\n")) {
    const header = line.match(HEADER);
    if (header) blocks.push({ lead: header[1], dtype: header[2], shape: header[3], rest: header[4], data: "" });
    else if (blocks.at(-1)?.dtype && !/^\[.*\] [a-z]/.test(line)) blocks.at(-1).data += `\n${line}`;
    else blocks.push({ lead: line, data: "" });
  }
  return blocks.map((block) => ({ ...block, pieces: block.data.split(ELEMENT) }));
}

function partsOf(element) {
  const complex = element.match(/^\((.+?)((?<!e)[-+].+)j\)$/);
  const plain = element.replace("True", "1").replace("False", "0");
  const parts = complex ? complex.slice(1) : plain.endsWith("j") ? ["0", plain.slice(0, -1)] : [plain, "0"];
  return parts.map((part) => Number(part.replace("inf", "Infinity")));
}

function errorOf(expected, actual) {
  const [ours, theirs] = [partsOf(expected), partsOf(actual)];
  const gap = Math.hypot(...ours.map((part, at) => (Object.is(part, theirs[at]) ? 0 : part - theirs[at])));
  return { gap, size: Math.hypot(...ours) };
}

// Marks the blocks, and gives the errors of the first array that differs.
function compare(expected, actual, finding) {
  let errors;
  const summary = [finding.summary].flat()[0];
  expected.forEach((ours, place) => {
    const theirs = actual[place];
    const marks = new Set(["dtype", "shape"].filter((key) => ours[key] !== theirs[key]));
    [ours.marks, theirs.marks] = [marks, marks];
    if (marks.has("shape") || ours.pieces.length !== theirs.pieces.length || finding.kind === "distribution") return;
    const rounding = Math.max(LAST_DIGITS[ours.dtype] ?? 0, LAST_DIGITS[theirs.dtype] ?? 0);
    const found = [];
    for (let at = 1; at < ours.pieces.length; at += 2) {
      const [one, other] = [ours.pieces[at], theirs.pieces[at]];
      const { gap, size } = errorOf(one, other);
      const isNamed = ` ${summary} `.includes(` ${other}, not ${one} `);
      const differs = one !== other && (isNamed || !Number.isFinite(gap) || gap > rounding * size);
      if (differs) marks.add(at);
      found.push(differs ? gap : 0);
    }
    if (found.some((gap) => gap !== 0) && !ours.data.includes("...")) errors ??= found;
  });
  return errors;
}

function marked(blocks) {
  return h("pre", null, joined(blocks.map((block) => {
    const show = (text, key) => (block.marks?.has(key) ? h("mark", null, text) : text);
    return [block.lead, block.dtype && [" ", show(block.dtype, "dtype"), " ", show(block.shape, "shape"), block.rest], block.pieces.map(show)];
  }), "\n"));
}

export function outputs(finding, column) {
  const [expected, actual] = [blocksOf(finding.expected), blocksOf(finding.actual)];
  const errors = expected.length === actual.length && compare(expected, actual, finding);
  return [
    h("div", { class: "halves outputs" },
      h("div", null, h("h4", null, `torch ${column.reference}`), marked(expected)),
      h("div", null, h("h4", null, column.title), marked(actual))),
    expected.some((block) => block.data.includes("...")) && aside(t("Long arrays are shortened, so not every differing element shows.")),
    errors?.length >= 4 && errors.every(Number.isFinite) && errorPlot(errors),
  ];
}

function errorPlot(errors) {
  const largest = Math.max(...errors);
  const step = Math.min(24, 360 / errors.length);
  const caption = t("Absolute error of each element, in order. {count} of {all} differ, by up to {largest}.", {
    count: errors.filter((gap) => gap).length, all: errors.length, largest: largest.toPrecision(3),
  });
  const column = (gap, at) => {
    const height = gap ? Math.max(3, (48 * gap) / largest) : 1;
    return svg("rect", { x: at * step, y: 50 - height, width: step * 0.8, height, class: gap ? "wrong" : "right" });
  };
  return h("figure", null,
    svg("svg", { width: step * errors.length, height: 50, viewBox: `0 0 ${step * errors.length} 50`, "aria-hidden": "true" }, errors.map(column)),
    h("figcaption", { class: "aside" }, caption));
}
