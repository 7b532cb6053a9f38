// Numbers as the page prints them. One that is not finite is a dash, so NaN never shows.

/** With a true minus sign. @param {number} value */
export function decimal(value, places = 2) {
  if (!Number.isFinite(value)) return "–";
  const text = Math.abs(value) >= 1e6 ? value.toExponential(1) : value.toFixed(places);
  return text.replace(/^-(?=[0.]*$)/, "").replace(/^-/, "−");
}

/** With its sign, as a term of a sum. @param {number} value */
export function signed(value, places = 2) {
  return decimal(value, places).replace(/^(?=\d)/, "+");
}

/** In brackets if negative, as a factor. @param {number} value */
export function factor(value) {
  return decimal(value).replace(/^−.*/, "($&)");
}

/** A loss, which keeps two digits however small it gets. @param {number} loss */
export function nats(loss) {
  if (loss > 0 && loss < 0.01) return loss < 1e-4 ? loss.toExponential(1) : loss.toPrecision(2);
  return decimal(loss, 3);
}

/** To a tenth, since 97.7% is not solved and 99.6% is not all. @param {number} share */
export function percent(share) {
  return Number.isFinite(share) ? `${decimal(100 * share, 1).replace(/\.0$/, "")}%` : "–";
}

/** @param {number} count */
export function grouped(count) {
  return count.toLocaleString("en");
}

/** @param {number} width */
export function widthName(width) {
  return width === 0 ? "neuron" : `${width} unit${width === 1 ? "" : "s"}`;
}
