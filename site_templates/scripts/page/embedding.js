// With ?figure=NAME, as in a slide's frame, the page is that figure and nothing else.

import { fill, findAll, part, stamp } from "../dom.js";
import { fitToWindow } from "./fitting.js";

const FIGURE_ID = "figure-";

/** Says that there is no such figure, and offers those that there are. @param {string} name */
function unknownFigure(name) {
  const message = stamp(document, "unknown");
  fill(message, { name });
  for (const { id } of findAll(document, `figure[id^="${FIGURE_ID}"]`)) {
    const textContent = id.slice(FIGURE_ID.length);
    const href = `?${new URLSearchParams({ figure: textContent })}`;
    part(message, "names").append(
      Object.assign(document.createElement("a"), { href, textContent }),
      " ",
    );
  }
  return message;
}

/** What a link leads to is not in the frame, so it opens the whole article. @param {Event} event */
function linkOutwards({ target }) {
  const link = target instanceof Element && target.closest("a[href]:not(.case)");
  if (!(link instanceof HTMLAnchorElement)) return;
  if (link.getAttribute("href")?.startsWith("#")) link.search = "";
  link.target = "_blank";
}

export function embedFigure() {
  const name = new URLSearchParams(location.search).get("figure");
  if (name === null) return;
  const root = document.getElementById(FIGURE_ID + name);
  const main = document.createElement("main");
  const title = findAll(document, "h1");
  title.forEach((heading) => heading.classList.add("unseen"));
  main.append(...title, root ?? unknownFigure(name));
  document.body.replaceChildren(main, ...findAll(document, "body > script"));
  if (!root) return;
  root.classList.add("alone");
  root.addEventListener("click", linkOutwards);
  fitToWindow(root);
}
