// Starts the article: wakes each figure as it nears the screen, and follows links into figures.

import { copyText } from "./controls/download.js";
import { findAll } from "./dom.js";
import { Figure } from "./figure.js";
import { loadBodiesWhenNeeded } from "./page/bodies.js";
import { followContents } from "./page/contents.js";
import { embedFigure } from "./page/embedding.js";
import { loadLaterFonts } from "./page/fonts.js";
import { offerPresenting } from "./page/presenting.js";
import { bringIntoView } from "./page/scrolling.js";
import { word } from "./words.js";

/** @type {Map<Element, Figure>} */
const awake = new Map();

/** @param {HTMLElement} root @param {unknown} [chosen] A case to show. */
function wake(root, chosen) {
  const known = awake.get(root);
  const figure = known ?? new Figure(root);
  awake.set(root, figure);
  if (chosen !== undefined) figure.set(chosen);
  if (!known && document.documentElement.classList.contains("live")) void figure.start();
  return figure;
}

/** @param {string} name @param {unknown} chosen @param {HTMLElement | null} phrase */
function showCase(name, chosen, phrase) {
  const root = document.getElementById(`figure-${name}`);
  if (!root) return;
  wake(root, chosen);
  bringIntoView(root, phrase);
}

/** An address such as #lab?… is a case for the figure of that id. @param {boolean} scroll */
function followLabLink(scroll) {
  const [, id] = location.hash.match(/^#([\w-]+)\?/) ?? [];
  const root =
    document.getElementById(`figure-${id}`) ?? findAll(document, `[data-figure="${id}"]`)[0];
  if (!root) return;
  wake(root, location.hash);
  if (scroll) bringIntoView(root, null);
  // An entry with a state has been followed before, so going back to it keeps the reader's place.
  history.replaceState(history.state ?? {}, "");
}

embedFigure();
offerPresenting(wake);
followContents();
loadLaterFonts();
const nearScreen = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting && target instanceof HTMLElement) wake(target);
    }
  },
  { rootMargin: "400px" },
);
findAll(document, "[data-figure]").forEach((root) => nearScreen.observe(root));
addEventListener("hashchange", () => followLabLink(history.state === null));
loadBodiesWhenNeeded(() => followLabLink(true));

document.addEventListener("click", (event) => {
  const target = event.target instanceof Element && event.target.closest("a, [data-copy]");
  if (!(target instanceof HTMLElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const href = target.getAttribute("href") ?? "";
  if (target.dataset.case) {
    event.preventDefault();
    showCase(href.replace("#figure-", ""), JSON.parse(target.dataset.case), target);
  } else if (href && href === location.hash) {
    followLabLink(true); // The address does not change, so no event would say so.
  } else if (target.dataset.copy) {
    const code = document.getElementById(target.dataset.copy)?.textContent ?? "";
    void copyText(code).then(
      (done) => (target.textContent = word(done ? "copy.done" : "copy.failed")),
    );
  }
});
