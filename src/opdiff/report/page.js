const filters = document.getElementById("filters");
const pairs = [...document.querySelectorAll(".pair")];

function applyFilters() {
  const { text, target, tag } = Object.fromEntries(new FormData(filters));
  for (const pair of pairs) {
    pair.hidden = !(
      pair.id.toLowerCase().includes(text.trim().toLowerCase()) &&
      (!target || pair.dataset.target === target) &&
      (!tag || pair.dataset.tags.split(" ").includes(tag))
    );
  }
  const shown = pairs.filter((pair) => !pair.hidden).length;
  document.getElementById("count").value = `${shown} of ${pairs.length} pairs`;
}

function openLinked() {
  const linked = document.getElementById(location.hash.slice(1));
  for (let part = linked; part; part = part.parentElement) {
    if (part.tagName === "DETAILS") {
      part.open = true;
      part.hidden = false;
    }
  }
  linked?.scrollIntoView();
}

filters.hidden = false;
filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", openLinked);
applyFilters();
openLinked();
