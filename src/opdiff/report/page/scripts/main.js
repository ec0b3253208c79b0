// The header, and which view an address shows.
import { apiView } from "./api.js";
import { comparisonView } from "./comparison.js";
import { allCells, chunk, columns, index, loadRows, MissingData } from "./data.js";
import { fill, h, make } from "./dom.js";
import { causesView, changesView, claimsView } from "./lists.js";
import { overview } from "./overview.js";
import { pairView } from "./pair.js";
import { notFound, notice } from "./parts.js";
import { keepPlace, returnToPlace } from "./place.js";
import { address, amend, pairAddress, readAddress, route } from "./route.js";
import { apiTable, shownRows } from "./table.js";
import { traceView } from "./trace.js";
import { isChinese, t } from "./words.js";

const VIEWS = new Map([
  ["apis", apiTable], ["api", apiView], ["pair", pairView],
  ["changes", changesView], ["causes", causesView], ["claims", claimsView],
]);
const main = document.querySelector("main");
const searchBox = h("input", { id: "search", type: "search", autocomplete: "off", spellcheck: "false", autocapitalize: "none", oninput: onSearch, onkeydown: onEnter });
const menu = h("nav");
const [home, language] = [h("a", { class: "home" }, "opdiff"), h("a", { id: "language" })];
fill(document.querySelector("header"), home, searchBox, menu, language);
let turn = 0;
// The address whose view is on screen. A scroll may end after a link has changed the address.
let drawn;

function onSearch() {
  if (route.path[0] === "apis") return amend({ q: searchBox.value });
  keepPlace();
  history.pushState(null, "", address(["apis"], { q: searchBox.value }));
  scrollTo(0, 0);
  show();
}

async function onEnter(event) {
  if (event.key !== "Enter" || event.isComposing || !route.query.q) return;
  await loadRows();
  const [best] = shownRows(route.query);
  if (best) location.hash = address(["api", best.api]);
}

function drawHeader() {
  const items = [["apis", t("APIs")], ["changes", t("Changes")], ["causes", t("Shared causes")], ["claims", t("Contradicted claims")]];
  searchBox.hidden = !columns.length;
  fill(menu, columns.length && items.map(([view, title]) => h("a", { href: address([view]), "aria-current": route.path[0] === view && "page" }, title)));
  const other = isChinese() ? "en" : "zh";
  make(language, { href: address(route.path, { ...route.query, lang: other }), lang: other }, [isChinese() ? "English" : "中文"]);
  home.href = address([]);
  make(searchBox, { placeholder: t("Search an API, such as F.gelu"), "aria-label": t("Search an API") }, []);
  if (searchBox.value !== (route.query.q ?? "")) searchBox.value = route.query.q ?? "";
  document.documentElement.lang = isChinese() ? "zh-Hans" : "en";
}

// A bare finding's id, `api--counterpart` or `cause-id`, in the newest version that has it.
async function addressOfAnchor(anchor) {
  for (const cell of allCells().sort((a, b) => b.column.place - a.column.place)) {
    if (anchor === `${cell.api}--${cell.to || cell.column.target}`) return pairAddress(cell.api, cell.column, cell.to);
    if (cell.findings.some((finding) => finding.id === anchor)) return pairAddress(cell.api, cell.column, cell.to, anchor);
  }
  for (const column of anchor.startsWith("cause-") ? [...columns].reverse() : []) {
    const cause = (await chunk(`causes-${column.place}`)).find(({ id }) => anchor === `cause-${id}`);
    if (cause) return address(["causes"], { v: column.id, f: cause.id });
  }
}

// Nothing, where the address stands for another.
async function contentOf([first, ...rest]) {
  if (!first || !columns.length) return index.comparison ? comparisonView() : index.trace ? traceView() : overview();
  await loadRows();
  if (VIEWS.has(first)) return VIEWS.get(first)(...rest, "", "");
  const moved = await addressOfAnchor(first);
  return moved ? location.replace(moved) : notFound(first);
}

function unloaded(error) {
  if (!(error instanceof MissingData)) throw error;
  return [h("h1", null, t("Not in this report")), notice(t("{name} could not be loaded. That folder must lie beside this page.", { name: error.message }))];
}

async function show({ moves } = {}) {
  const own = ++turn;
  readAddress();
  drawHeader();
  const content = await contentOf(route.path).catch(unloaded);
  if (own !== turn || !content) return;
  const { id, selectionStart } = document.activeElement;
  fill(main, content);
  document.title = route.path.length ? `${main.querySelector("h1").textContent} · opdiff` : "opdiff";
  const linked = route.query.f && document.getElementById(`item-${route.query.f}`);
  if (moves && history.state) {
    returnToPlace(history.state);
  } else if (moves) {
    (linked || main).focus({ preventScroll: true });
    linked ? linked.scrollIntoView() : scrollTo(0, 0);
  } else if (id.startsWith("filter-")) {
    const control = document.getElementById(id);
    control?.focus();
    control?.setSelectionRange?.(selectionStart, selectionStart);
  }
  drawn = location.hash;
}

addEventListener("hashchange", () => show({ moves: true }));
addEventListener("amended", () => show());
addEventListener("click", (event) => event.target.closest("a") && keepPlace(event.target), { capture: true });
addEventListener("scrollend", () => drawn === location.hash && keepPlace());
addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    searchBox.select();
  }
});
show({ moves: location.hash.length > 2 }).then(() => route.path.length || searchBox.focus({ preventScroll: true }));
