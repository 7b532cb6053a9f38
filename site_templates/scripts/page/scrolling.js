// Shows a figure together with the phrase that set it. Only this window scrolls, never a host's.

import { button, clamp, findAll, part, prefersStillness } from "../dom.js";

/** Pixels left clear at the top and the foot of the screen. */
const CLEARANCE = 12;
/** The share of a phrase that counts as all of it, since its edges fall between pixels. */
const WHOLE = 0.98;

/** @type {IntersectionObserver | undefined} */
let cueWatcher;

/** @param {number} top @param {boolean} gently */
function scrollDown(top, gently) {
  scrollBy({ top, behavior: gently && !prefersStillness() ? "smooth" : "instant" });
}

/**
 * The least scroll that shows from `top` to `bottom`, or else as much as fits from the top.
 * @param {number} top @param {number} bottom
 */
function leastScroll(top, bottom) {
  return clamp(0, bottom - innerHeight + CLEARANCE, top - CLEARANCE);
}

/**
 * Quote the phrase at the foot of the screen, for as long as its figure shows without it.
 * @param {HTMLElement} cue @param {HTMLElement} root @param {HTMLElement} phrase
 */
function quote(cue, root, phrase) {
  const readAt = phrase.getBoundingClientRect().top;
  part(cue, "phrase").replaceChildren(
    ...[...phrase.childNodes].map((node) => node.cloneNode(true)),
  );
  button(cue, "return").onclick = () => {
    scrollDown(phrase.getBoundingClientRect().top - readAt, true);
    phrase.focus({ preventScroll: true });
  };
  const shares = new Map();
  /** @param {IntersectionObserverEntry[]} entries */
  const update = (entries) => {
    entries.forEach(({ target, intersectionRatio }) => shares.set(target, intersectionRatio));
    cue.hidden = !shares.get(root) || shares.get(phrase) >= WHOLE;
  };
  cueWatcher = new IntersectionObserver(update, { threshold: [0, WHOLE] });
  cueWatcher.observe(root);
  cueWatcher.observe(phrase);
}

/**
 * @param {HTMLElement} root
 * @param {HTMLElement | null} phrase Without one, the figure goes to the top, as a link's target does.
 */
export function bringIntoView(root, phrase) {
  if (root.classList.contains("fitted")) return;
  const [cue] = findAll(document, ".cue");
  cueWatcher?.disconnect();
  cue.hidden = true;
  findAll(document, ".case[aria-current]").forEach((old) => old.removeAttribute("aria-current"));
  const figure = (root.querySelector(".interactive") ?? root).getBoundingClientRect();
  if (!phrase) {
    const link = document.activeElement;
    if (link instanceof HTMLAnchorElement && !link.closest("figure")) quote(cue, root, link);
    scrollDown(figure.top - CLEARANCE, false);
    if (document.hasFocus()) root.focus({ preventScroll: true });
    return;
  }
  phrase.setAttribute("aria-current", "true");
  const words = phrase.getBoundingClientRect();
  const [top, bottom] = [Math.min(figure.top, words.top), Math.max(figure.bottom, words.bottom)];
  const together = bottom - top <= innerHeight - 2 * CLEARANCE;
  if (!together) quote(cue, root, phrase);
  scrollDown(together ? leastScroll(top, bottom) : figure.top - CLEARANCE, true);
}
