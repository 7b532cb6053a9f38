// The page carries only the letters of its opening. `supported.js` holds the whole fonts back, and
// this lets them load once the reader does anything, or can see past the opening.

import { findAll } from "../dom.js";

export function loadLaterFonts() {
  const load = () => document.getElementById("later-fonts")?.removeAttribute("media");
  for (const type of ["scroll", "pointerdown", "keydown"]) {
    addEventListener(type, load, { once: true });
  }
  addEventListener("beforeprint", () => {
    load();
    document.body.getBoundingClientRect(); // Laying the page out is what asks for the fonts.
  });
  const seen = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    load();
    seen.disconnect();
  });
  findAll(document, ".contents, section, .alone, math").forEach((one) => seen.observe(one));
}
