// A figure that fills the screen, and the keys that a clicker sends to it.

import { button, fill, findAll } from "../dom.js";

/** @type {Record<string, number>} */
const CLICKER_STEPS = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1 };
const CLICKER_PLAY = [".", "b"];

/** @param {HTMLElement} root @param {() => import("../figure.js").Actions | null} actions */
export function offerPresenting(root, actions) {
  const isPresenting = () => root.classList.contains("presenting");
  /** @param {boolean} on */
  const present = (on) => {
    if (on === isPresenting()) return;
    root.classList.toggle("presenting", on);
    fill(root, { present: on ? "Leave" : "Present" });
    // Where full screen is refused, as on iPhones, the class alone fills the window.
    if (on) root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement === root) void document.exitFullscreen();
    if (!on) root.scrollIntoView({ block: "nearest" });
  };
  button(root, "present").addEventListener("click", () => present(!isPresenting()));
  root.addEventListener("fullscreenchange", () => present(document.fullscreenElement === root));
  root.addEventListener("click", ({ target }) => {
    if (findAll(root, "a[href]").some((link) => link.contains(/** @type {Node} */ (target)))) {
      present(false);
    }
  });
  addEventListener("keydown", (event) => {
    const listening = isPresenting() || root.classList.contains("alone");
    if (!listening || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey)
      return;
    const inField = event.target instanceof Element && event.target.matches("input, select");
    if (event.key === "Escape") present(false);
    else if (inField && !event.key.startsWith("Page")) return;
    else if (event.key in CLICKER_STEPS) actions()?.step(CLICKER_STEPS[event.key]);
    else if (CLICKER_PLAY.includes(event.key)) actions()?.toggle?.();
    else return;
    event.preventDefault();
  });
}
