// Keeps the reader's place over a reload, by the block at the top of the screen.

const KEY = `jaxboundary-place ${location.pathname}${location.search}`;
/** @typedef {{section: string, block: number, top: number}} Place */

/** @returns {Place | null} */
function currentPlace() {
  const blocks = [...document.querySelectorAll("main > section > *")];
  const block = scrollY > 0 && blocks.find((own) => own.getBoundingClientRect().bottom > 0);
  if (!block || !block.parentElement) return null;
  const { id, children } = block.parentElement;
  const { top } = block.getBoundingClientRect();
  return { section: id, block: [...children].indexOf(block), top };
}

/** Where the reader was, if they have reloaded the page or come back to it. @returns {Place | null} */
export function rememberPlace() {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  try {
    const earlier = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
    addEventListener("pagehide", () => sessionStorage.setItem(KEY, JSON.stringify(currentPlace())));
    return visit?.type === "navigate" ? null : earlier;
  } catch {
    return null; // A sandboxed frame has no storage.
  }
}

/** Go there, or else to what the address names. It never moves a host page. @param {Place | null} place */
export function returnTo(place) {
  const section = place && document.getElementById(place.section);
  const target =
    section?.children[place?.block ?? 0] ?? section ?? document.querySelector(":target");
  if (!target) return;
  const margins = [
    getComputedStyle(document.documentElement).scrollPaddingTop,
    getComputedStyle(target).scrollMarginTop,
  ];
  const top = place?.top ?? margins.reduce((sum, margin) => sum + (parseFloat(margin) || 0), 0);
  scrollBy({ top: target.getBoundingClientRect().top - top, behavior: "instant" });
}
