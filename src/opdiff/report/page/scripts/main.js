// The header, and which view an address shows.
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

function onSearch() {
  if (route.path[0] === "apis") return amend({ q: searchBox.value });
  history.pushState(null, "", address(["apis"], { q: searchBox.value }));
  scrollTo(0, 0);
  show();
}

function onEnter(event) {
  const best = event.key === "Enter" && !event.isComposing && route.query.q && shownRows(route.query)[0];
  if (best) location.hash = address(["api", best.api]);
}

// A filter changes the address without filling the history.
function amend(changes) {
  history.replaceState(null, "", address(route.path, { ...route.query, f: "", ...changes }));
  show();
}

function drawHeader() {
  const items = [["apis", t("APIs")], ["changes", t("Changes")], ["causes", t("Shared causes")], ["claims", t("Contradicted claims")]];
  fill(menu, items.map(([view, title]) => h("a", { href: address([view]), "aria-current": route.path[0] === view && "page" }, title)));
  const other = isChinese() ? "en" : "zh";
  make(language, { href: address(route.path, { ...route.query, lang: other }), lang: other }, [isChinese() ? "English" : "中文"]);
  home.href = address([]);
  make(searchBox, { placeholder: t("Search an API, such as F.gelu"), "aria-label": t("Search an API") }, []);
  if (searchBox.value !== (route.query.q ?? "")) searchBox.value = route.query.q ?? "";
  document.documentElement.lang = isChinese() ? "zh-Hans" : "en";
}

// A bare finding's id, `api--counterpart` or `cause-id`, as links to a run's page may have.
async function addressOfAnchor(anchor) {
  for (const cell of allCells) {
    if (anchor === `${cell.api}--${cell.to || cell.column.target}`) return pairAddress(cell.api, cell.column, cell.to);
    if (cell.findings.some((finding) => finding.id === anchor)) return pairAddress(cell.api, cell.column, cell.to, anchor);
  }
  for (const column of anchor.startsWith("cause-") ? columns : []) {
    const cause = (await chunk(`causes-${column.place}`)).find(({ id }) => anchor === `cause-${id}`);
    if (cause) return address(["causes"], { v: column.id, f: cause.id });
  }
}

async function show({ moves } = {}) {
  const own = ++turn;
  readAddress();
  drawHeader();
  const [first, ...rest] = route.path;
  const view = first && columns.length ? VIEWS.get(first) : index.trace ? traceView : overview;
  const moved = !view && (await addressOfAnchor(first));
  if (moved) return location.replace(moved);
  const content = view ? await view(...rest.concat("", "")) : notFound(first);
  if (own !== turn) return;
  const { id, selectionStart } = document.activeElement;
  fill(main, content);
  document.title = first ? `${main.querySelector("h1").textContent} · opdiff` : "opdiff";
  const linked = route.query.f && document.getElementById(`item-${route.query.f}`);
  if (moves) {
    (linked || main).focus({ preventScroll: true });
    linked ? linked.scrollIntoView() : scrollTo(0, 0);
  } else if (id.startsWith("filter-")) {
    const control = document.getElementById(id);
    control?.focus();
    control?.setSelectionRange?.(selectionStart, selectionStart);
  }
}

addEventListener("hashchange", () => show({ moves: true }));
addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    searchBox.select();
  }
});
show({ moves: location.hash.length > 2 }).then(() => route.path.length || searchBox.focus());
