// Present: one figure at a time fills the screen, and a clicker goes through them in order.

import { button, fill, findAll } from "../dom.js";
import { word } from "../words.js";
import { listenToClicker } from "./clicker.js";
import { fitToWindow } from "./fitting.js";

/** How long after full screen ends the window may still be returning to its size. */
const RESIZING_MS = 1000;

/** @param {HTMLElement} root @returns {() => void} Puts it back. */
function putOnStage(root) {
  root.classList.add("presenting");
  fill(root, { present: word("page.leave") });
  const unfit = root.classList.contains("fitted") ? null : fitToWindow(root);
  root.focus({ preventScroll: true });
  return () => {
    root.classList.remove("presenting");
    fill(root, { present: word("page.present") });
    unfit?.();
  };
}

/** What a figure scrolls with, even one that is pinned. @param {HTMLElement} root */
function topOf(root) {
  return (root.closest(".beside") ?? root).getBoundingClientRect().top;
}

/** @param {HTMLElement} root @param {number} direction @returns {HTMLElement | undefined} */
function neighbour(root, direction) {
  const all = findAll(document, "figure:has([name=present])");
  return all[all.indexOf(root) + direction];
}

/** Let the slides or notebook that hold this page have the keyboard again. */
function handKeyboardBack() {
  if (parent === window) return;
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  parent.focus();
}

/** @param {(root: HTMLElement) => import("../figure.js").Figure} wake Gives a root's figure. */
export function offerPresenting(wake) {
  /** @type {{root: HTMLElement, putBack: () => void} | null} */
  let shown = null;
  /** Where the figure that began it was on the screen. */
  let began = { root: document.body, top: 0 };

  /** @param {HTMLElement} root */
  const show = (root) => {
    shown?.putBack();
    shown = { root, putBack: putOnStage(root) };
    // The next is woken too, so that it is ready when the clicker reaches it.
    for (const near of [root, neighbour(root, 1)]) if (near) wake(near);
  };

  /** @param {HTMLElement} root */
  const begin = (root) => {
    began = { root, top: topOf(root) };
    show(root);
    // Where full screen is refused, as on iPhones, the figure still fills the window.
    // Where it is granted only after the reader has left, it is given back.
    document.documentElement.requestFullscreen?.().then(
      () => shown || end(),
      () => {},
    );
  };

  const end = () => {
    shown?.putBack();
    shown = null;
    if (document.fullscreenElement) void document.exitFullscreen();
  };

  const leave = () => {
    if (!shown) return;
    const { root } = shown;
    const top = root === began.root ? began.top : 16;
    const goBack = () => scrollBy(0, topOf(root) - top);
    end();
    goBack();
    addEventListener("resize", goBack, { signal: AbortSignal.timeout(RESIZING_MS) });
    button(root, "present").focus({ preventScroll: true });
  };

  const listening = () => shown?.root ?? findAll(document, "figure.alone")[0] ?? null;
  const actions = () => {
    const root = listening();
    return root && wake(root).actions;
  };

  /** @param {number} direction */
  const step = (direction) => {
    if (actions()?.step(direction)) return;
    if (!shown) return handKeyboardBack();
    const next = neighbour(shown.root, direction);
    if (!next) return;
    show(next);
    if (direction > 0) actions()?.rewind?.();
  };

  listenToClicker(listening, {
    step,
    toggle: () => actions()?.toggle?.(),
    escape: () => (shown ? leave() : handKeyboardBack()),
  });
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || leave());
  /** @param {MouseEvent} event */
  const onClick = ({ target }) => {
    if (!(target instanceof Element)) return;
    const root = target.closest("[name=present]")?.closest("figure");
    if (root && !shown) begin(root);
    else if (root) leave();
    else if (shown && target.closest("a[href]")) end();
  };
  document.addEventListener("click", onClick, true);
}
