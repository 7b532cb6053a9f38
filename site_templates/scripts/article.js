// Starts the article: wakes each figure as it nears the screen, and follows links into figures.

import { makeLoader } from "./chunks.js";
import { findAll } from "./dom.js";
import { Figure } from "./figure.js";
import { atlasFigure } from "../figures/atlas.js";
import { challengeFigure } from "../figures/challenge.js";
import { errorFigure } from "../figures/error.js";
import { failuresFigure } from "../figures/failures.js";
import { giveupFigure } from "../figures/giveup.js";
import { neuronFigure } from "../figures/neuron.js";
import { openingFigure } from "../figures/opening.js";
import { pullsFigure } from "../figures/pulls.js";
import { switchesFigure } from "../figures/switches.js";
import { tableFigure } from "../figures/table.js";
import { unfoldFigure } from "../figures/unfold.js";
import { unitsFigure } from "../figures/units.js";
import { weightsFigure } from "../figures/weights.js";
import { labFigure } from "../figures/lab.js";
import { LINK_START, VISITED } from "./lab/link.js";
import { followContents } from "./page/contents.js";
import { embedFigure } from "./page/embedding.js";
import { offerPresenting } from "./page/presenting.js";
import { bringIntoView } from "./page/scrolling.js";
import { copyText } from "./controls/download.js";

/** @type {Record<string, (figure: Figure) => void>} */
const FIGURES = {
  opening: openingFigure,
  neuron: neuronFigure,
  weights: weightsFigure,
  error: errorFigure,
  pulls: pullsFigure,
  table: tableFigure,
  challenge: challengeFigure,
  giveup: giveupFigure,
  units: unitsFigure,
  unfold: unfoldFigure,
  lab: labFigure,
  atlas: atlasFigure,
  failures: failuresFigure,
  switches: switchesFigure,
};

const loadChunk = makeLoader(document.body.dataset.folder ?? "");
/** @type {Map<Element, Figure>} */
const awake = new Map();

/** @param {HTMLElement} root @param {unknown} [chosen] A case to show. */
function wake(root, chosen) {
  const known = awake.get(root);
  const figure = known ?? new Figure(root, loadChunk);
  awake.set(root, figure);
  if (chosen) figure.set(chosen);
  if (!known) FIGURES[root.dataset.figure ?? ""](figure);
  return figure;
}

/** @param {string} name @param {unknown} chosen @param {HTMLElement | null} phrase */
function showCase(name, chosen, phrase) {
  const root = document.getElementById(`figure-${name}`);
  if (!root) return;
  wake(root, chosen);
  bringIntoView(root, phrase);
}

/** @param {boolean} scroll */
function followLabLink(scroll) {
  const lab = document.getElementById("figure-lab");
  if (!lab || !location.hash.startsWith(LINK_START)) return;
  if (scroll) showCase("lab", location.hash, null);
  else wake(lab, location.hash);
  history.replaceState(VISITED, "");
}

embedFigure();
offerPresenting(wake);
followContents();
const nearScreen = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting && target instanceof HTMLElement) wake(target);
    }
  },
  { rootMargin: "400px" },
);
findAll(document, "[data-figure]").forEach((root) => nearScreen.observe(root));
addEventListener("hashchange", () => followLabLink(history.state !== VISITED));
followLabLink(true);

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
      (done) => (target.textContent = done ? "Copied" : "Select it to copy"),
    );
  }
});
