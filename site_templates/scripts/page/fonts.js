// The first screen has no italics or maths, so `supported.js` holds their fonts back until needed.

import { findAll } from "../dom.js";

export function loadLaterFonts() {
  const load = () => document.getElementById("later-fonts")?.removeAttribute("media");
  addEventListener("scroll", load, { once: true });
  const seen = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    load();
    seen.disconnect();
  });
  findAll(document, "math, em, dfn").forEach((element) => seen.observe(element));
}
