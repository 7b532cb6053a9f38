// The guide at the edge of the screen: it says which section is being read, and lists the others.

import { fill, find, findAll } from "../dom.js";

/** A section is being read once its top is this far up the screen. */
const READING_LINE = 0.4;
/** Pixels of scrolling that count as a change of direction. */
const TURNING = 24;

export function followContents() {
  const guide = document.querySelector(".guide");
  if (!guide) return;
  const menu = find(guide, "details", HTMLDetailsElement);
  const sections = findAll(document, "main > section");
  const [ticks, links] = [".ticks i", ".sheet a"].map((selector) => findAll(guide, selector));
  let [current, turnedAt] = [-1, scrollY];

  const update = () => {
    if (document.querySelector(".presenting")) return; // The page is a figure short just now.
    if (Math.abs(scrollY - turnedAt) > TURNING) {
      guide.classList.toggle("going-back", scrollY < turnedAt);
      turnedAt = scrollY;
    }
    const line = READING_LINE * innerHeight;
    const index = sections.filter((one) => one.getBoundingClientRect().top < line).length - 1;
    if (index === current) return;
    for (const marks of [ticks, links]) {
      marks[current]?.removeAttribute("aria-current");
      marks[index]?.setAttribute("aria-current", "location");
    }
    current = index;
    guide.classList.toggle("under-way", index >= 0);
    if (index >= 0) fill(guide, { here: links[index].lastElementChild?.textContent ?? "" });
  };
  addEventListener("scroll", update, { passive: true });
  update();

  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest(".guide summary"))) menu.open = false;
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && (menu.open = false));
}
