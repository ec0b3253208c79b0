// Where the reader was in a view, kept in the history so that Back returns there.
history.scrollRestoration = "manual";
const all = (selector) => [...document.querySelectorAll(`main ${selector}`)];
const FOCUSABLE = ":is(a, button, summary, select, input)";

export function keepPlace(focused = document.activeElement) {
  history.replaceState({
    scroll: scrollY,
    pages: all(".more").map((button) => Number(button.dataset.pages)),
    open: all("details").flatMap((details, at) => (details.open ? [at] : [])),
    focus: all(FOCUSABLE).indexOf(focused.closest(FOCUSABLE)),
  }, "");
}

export function returnToPlace({ scroll, pages, open, focus }) {
  for (const [at, button] of all(".more").entries()) {
    while (Number(button.dataset.pages) < pages[at] && !button.hidden) button.click();
  }
  for (const [at, details] of all("details").entries()) details.open = open.includes(at);
  all(FOCUSABLE)[focus]?.focus({ preventScroll: true });
  scrollTo(0, scroll);
}
