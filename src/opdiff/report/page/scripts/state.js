// The data, the language, and the address, which holds all that a view depends on.
const index = JSON.parse(document.getElementById("index").textContent);
const columns = index.columns.map((column, place) => ({ ...column, place }));
const targets = unique(columns.map((column) => column.target));
const rowOf = new Map(index.rows.map((row) => [row.api, row]));
for (const row of index.rows) {
  row.cells = row.cells.map(([place, to, surface, standing, verdicts, lacks, gone, findings]) => ({
    api: row.api, column: columns[place], to, surface, standing, verdicts, lacks, gone,
    findings: findings.map(([id, severity, kind, dtypes, changes]) => ({ id, severity, kind, dtypes, changes })),
  }));
}

const columnsOf = (target) => columns.filter((column) => column.target === target);
const columnNamed = (id) => columns.find((column) => column.id === id);
const framework = (target) => index.frameworks[target] ?? target;
const cellOf = (api, column, to) => rowOf.get(api)?.cells.find((cell) => cell.column === column && cell.to === to);

const parsed = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
const chunks = new Map();

function chunk(key) {
  if (!chunks.has(key)) chunks.set(key, parsed.then(() => unpack(document.getElementById(`chunk-${key}`))));
  return chunks.get(key);
}

function unpack(element) {
  const bytes = Uint8Array.from(atob(element.textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const detailsOf = async (row) => (await chunk(`pairs-${row.chunk}`))[row.api];

const route = { path: [], query: {} };

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function readAddress() {
  const [path, ...query] = location.hash.slice(1).split("?");
  route.path = path.split("/").filter((part) => part).map(decoded);
  route.query = Object.fromEntries(new URLSearchParams(query.join("?")));
}

function address(path, query = {}) {
  const given = Object.entries({ lang: route.query.lang, ...query }).filter(([, value]) => value);
  return `#/${path.map(encodeURIComponent).join("/")}${given.length ? "?" : ""}${new URLSearchParams(given)}`;
}

const pairAddress = (api, column, to, finding) =>
  address(["pair", api, to || column.target], { v: column.id, f: finding });

const isChinese = () => (route.query.lang ?? navigator.language).startsWith("zh");
const say = (text) => (Array.isArray(text) ? text[isChinese() ? 1 : 0] : text);

function t(template, values = {}) {
  const own = isChinese() && Object.hasOwn(index.chinese, template) ? index.chinese[template] : template;
  return own.replace(/\{(\w+)\}/g, (slot, key) =>
    typeof values[key] === "number" ? number(values[key]) : values[key] ?? slot);
}
