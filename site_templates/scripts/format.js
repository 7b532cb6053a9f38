// Numbers as the page prints them. One that is not finite is a dash, so NaN never shows.

/** The page's language, in the digits that its maths and its fonts have. */
export const LOCALE = `${document.documentElement.lang || "en"}-u-nu-latn`;
const POINT = (0.5).toLocaleString(LOCALE)[1];
const PERCENT = new Intl.NumberFormat(LOCALE, { style: "percent", maximumFractionDigits: 1 });
const GROUPED = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 20 });

/** A number's text, with the language's decimal mark and a true minus sign. @param {string | number} text */
function local(text) {
  return String(text).replace(".", POINT).replace(/^-/, "−");
}

/** With a true minus sign. @param {number} value */
export function decimal(value, places = 2) {
  if (!Number.isFinite(value)) return "–";
  const text = Math.abs(value) >= 1e6 ? value.toExponential(1) : value.toFixed(places);
  return local(text.replace(/^-(?=[0.]*$)/, ""));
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
  if (loss > 0 && loss < 0.01)
    return local(loss < 1e-4 ? loss.toExponential(1) : loss.toPrecision(2));
  return decimal(loss, 3);
}

/** To a tenth, since 97.7% is not solved and 99.6% is not all. @param {number} share */
export function percent(share) {
  return Number.isFinite(share) ? PERCENT.format(share) : "–";
}

/** @param {number} count */
export function grouped(count) {
  return GROUPED.format(count).replace("-", "−");
}
