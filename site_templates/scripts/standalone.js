// The page that `jaxboundary.explore` makes: one figure, in a frame that fits itself to it.

document.querySelector("figure")?.classList.add("alone");

// Only a frame that was made from the notebook's own page can be reached from inside.
new ResizeObserver(() => {
  frameElement?.setAttribute("height", String(document.documentElement.offsetHeight + 1));
}).observe(document.documentElement);
