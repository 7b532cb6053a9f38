// The names of features and classes, and the key that pairs classes with their markers.

import { find } from "../dom.js";
import { word } from "../words.js";

/** @typedef {Pick<import("../model/datasets.js").Dataset, "classes" | "label">} Dataset */

/** As maths writes it: "x1*x2" is x₁x₂. @param {string} feature */
export function featureName(feature) {
  return word(`axes.values.${feature}`);
}

/**
 * A bare number reads better after the label's name: "Purchased 1".
 * @param {Dataset} data @param {number} y
 */
export function className({ classes, label }, y) {
  const name = classes[y];
  if (Number.isNaN(Number(name))) return name;
  return word("plane.numbered_class", { label: label || word("plane.class"), name });
}

/** Fill the first `.key` in `root`. @param {HTMLElement} root @param {Dataset} data */
export function showClasses(root, data) {
  const entries = data.classes.map((name, y) => {
    const entry = document.createElement("span");
    entry.dataset.show = ["negative", "positive"][y] ?? `class-${y}`;
    entry.classList.add(entry.dataset.show, "marked");
    // Many numbered classes fit on one line if only the first says what the numbers are.
    entry.textContent = y > 0 && data.classes.length > 3 ? name : className(data, y);
    return entry;
  });
  find(root, ".key", HTMLElement).replaceChildren(...entries);
}

/**
 * The key for several runs at once. Where their classes' names differ it shows none, and is false.
 * @param {HTMLElement} root @param {import("../model/runs.js").Run[]} runs
 */
export function showSharedClasses(root, runs) {
  const sets = runs.map(({ data }) => data).sort((a, b) => b.classes.length - a.classes.length);
  const agree = sets.every((data) =>
    data.classes.every((_, y) => className(data, y) === className(sets[0], y)),
  );
  showClasses(root, agree && sets[0] ? sets[0] : { classes: [], label: "" });
  return agree;
}
