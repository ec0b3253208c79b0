// The index, and the chunks that are unpacked when a view needs them.
import { h, unique } from "./dom.js";

export const index = JSON.parse(document.getElementById("index").textContent);
export const columns = index.columns.map((column, place) => ({ ...column, place }));
export const targets = unique(columns.map((column) => column.target));
export const columnsOf = (target) => columns.filter((column) => column.target === target);
export const columnNamed = (id) => columns.find((column) => column.id === id);
export const framework = (target) => index.frameworks[target] ?? target;

const parsed = new Promise((resolve) =>
  document.readyState === "loading" ? document.addEventListener("DOMContentLoaded", resolve) : resolve());
const chunks = new Map();

export function chunk(key) {
  if (!chunks.has(key)) {
    const loading = packed(key).then(unpack);
    // A request that failed may work the next time.
    loading.catch(() => chunks.delete(key));
    chunks.set(key, loading);
  }
  return chunks.get(key);
}

function packed(key) {
  if (!index.files[key]) return parsed.then(() => document.getElementById(`chunk-${key}`).textContent);
  return new Promise((resolve, reject) => {
    const script = h("script", {
      src: index.files[key],
      onload: () => resolve(script.packed),
      onerror: () => reject(new MissingData(index.files[key])),
    });
    document.head.append(script);
  });
}

export class MissingData extends Error {}

function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// By API, the most used first. It is empty until `loadRows` has finished.
export const rowOf = new Map();

export async function loadRows() {
  const rows = await chunk("rows");
  if (rowOf.size) return;
  for (const row of rows) {
    row.cells = row.cells.map(([place, to, surface, standing, verdicts, lacks, gone, findings]) => ({
      api: row.api, column: columns[place], to, surface, standing, verdicts, lacks, gone,
      findings: findings.map(([id, severity, kind, dtypes, changes]) => ({ id, severity, kind, dtypes, changes })),
    }));
    row.names = [row.api, ...unique(row.cells.map((cell) => cell.to))];
    rowOf.set(row.api, row);
  }
}

export const allCells = () => [...rowOf.values()].flatMap((row) => row.cells);
export const cellOf = (api, column, to) => rowOf.get(api)?.cells.find((cell) => cell.column === column && cell.to === to);
export const detailsOf = async (row) => (await chunk(`pairs-${row.chunk}`))[row.api];
