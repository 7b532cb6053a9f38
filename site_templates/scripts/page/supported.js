// Runs before anything is drawn, in any browser however old. Stills show until it says otherwise.

if (
  window.DecompressionStream &&
  window.MathMLElement &&
  CSS.supports("selector(:has(*))") &&
  CSS.supports("grid-template-columns", "subgrid")
) {
  document.documentElement.classList.add("live");
  document
    .querySelectorAll("#later-fonts")
    .forEach((style) => style.setAttribute("media", "print"));
}
