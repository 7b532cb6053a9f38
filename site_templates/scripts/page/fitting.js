// Fits a figure to the window. Figures are laid out in ems, so its font size is all that changes.

/** In pixels. Under a finger, a figure scrolls rather than shrink as far. */
const LEAST_FONT = { fine: 6, coarse: 10 };
const FITTING_MARGIN_EMS = 3;
const FITTING_HALVINGS = 7;

/** @param {HTMLElement} root */
function overflows({ scrollHeight, clientHeight, scrollWidth, clientWidth }) {
  return scrollHeight > clientHeight || scrollWidth > clientWidth;
}

/** Choose the largest font at which all of the figure shows. @param {HTMLElement} root */
function fitFont(root) {
  root.style.fontSize = "";
  const style = getComputedStyle(root);
  const ems = parseFloat(style.getPropertyValue("--width")) + FITTING_MARGIN_EMS;
  let high = Math.max(parseFloat(style.fontSize), root.offsetWidth / ems);
  let low = LEAST_FONT[matchMedia("(pointer: coarse)").matches ? "coarse" : "fine"];
  /** @param {number} size */
  const fitsAt = (size) => {
    root.style.fontSize = `${size}px`;
    return !overflows(root);
  };
  if (fitsAt(high)) return;
  if (!fitsAt(low)) return void (root.style.fontSize = "");
  for (let i = 0; i < FITTING_HALVINGS; i++) {
    const middle = (low + high) / 2;
    if (fitsAt(middle)) low = middle;
    else high = middle;
  }
  fitsAt(low);
}

/**
 * Make a figure cover the window, and keep it fitted as either changes.
 * @param {HTMLElement} root @returns {() => void} Puts it back.
 */
export function fitToWindow(root) {
  const measure = () => ({
    window: `${root.offsetWidth} ${root.offsetHeight}`,
    content: [...root.children].reduce((sum, child) => sum + child.clientHeight, 0),
  });
  let fitted = measure();
  let request = 0;
  const fit = () => {
    fitFont(root);
    fitted = measure();
  };
  // A line of text that comes and goes must not make the whole figure swell and shrink.
  const refit = () => {
    const now = measure();
    const changed = overflows(root)
      ? now.content !== fitted.content
      : now.content < 0.88 * fitted.content;
    if (changed || now.window !== fitted.window) fit();
  };
  const observer = new ResizeObserver(() => {
    cancelAnimationFrame(request);
    request = requestAnimationFrame(refit);
  });
  root.classList.add("fitted");
  fit();
  [root, ...root.children].forEach((element) => observer.observe(element, { box: "border-box" }));
  return () => {
    observer.disconnect();
    cancelAnimationFrame(request);
    root.classList.remove("fitted");
    root.style.fontSize = "";
  };
}
