// The points that settings name: a toy set, one of the site's files, or the reader's own.

import { edgeFor, withPoints } from "../model/datasets.js";
import { normalStream } from "../model/random.js";
import { RULES } from "../model/rules.js";
import { toyPoints } from "../model/toys.js";
import { OWN, isToy } from "./settings.js";

/** @typedef {import("./settings.js").Settings} Settings */
/**
 * @typedef {import("../model/datasets.js").Dataset & {private?: boolean}} Data It is private if
 *   its rows are from the reader's table.
 */
/** @typedef {Map<string, Data>} Files The site's own datasets, by name. */

const JITTER_SEED = 2 ** 31;

/** Whether its axes and classes have no names of their own. @param {Data} data */
export function isNameless({ label, classes, features }) {
  const plain = emptyPlane(classes.length);
  return !label && String([classes, features]) === String([plain.classes, plain.features]);
}

/** @param {number} count Of classes. @returns {Data} */
export function emptyPlane(count) {
  return {
    name: OWN,
    note: "",
    features: ["x₁", "x₂"],
    label: "",
    classes: Array.from({ length: count }, (_, y) => String(y)),
    shares: Array(count).fill(0),
    center: [0, 0],
    spread: [1, 1],
    points: [],
    test: [],
  };
}

/** With a plane wide enough to reach every point. @param {Data} data @returns {Data} */
function widened(data) {
  return { ...data, edge: edgeFor([...data.points, ...data.test]) };
}

/** @param {Settings} settings @param {Data | null} own @param {Files} files @returns {Data} */
export function makeData(settings, own, files) {
  const { dataset: name, noise } = settings;
  if (isToy(name)) {
    const { points, test } = toyPoints(name, settings);
    return widened(withPoints({ ...emptyPlane(settings.classes), name }, points, test));
  }
  const plain = files.get(name) ?? own ?? emptyPlane(settings.classes);
  if (!noise) return plain;
  const normal = normalStream(JITTER_SEED);
  /** @param {import("../model/datasets.js").Point} point */
  const jitter = ({ x1, x2, y }) => ({ x1: x1 + noise * normal(), x2: x2 + noise * normal(), y });
  return widened(withPoints(plain, plain.points.map(jitter), plain.test.map(jitter)));
}

/**
 * The fewest and the most classes that these points can be given.
 * @param {string} name @param {Data | null | undefined} data Unless the name is a toy set's.
 */
export function classRange(name, data) {
  const { least, most } = RULES.knobs.classes;
  if (isToy(name)) return [least, RULES.toys[name].mostClasses];
  if (!data) return [least, most];
  if (!isNameless(data)) return [data.classes.length, data.classes.length];
  return [Math.max(least, ...[...data.points, ...data.test].map(({ y }) => y + 1)), most];
}

/** A drawing with room for this many classes. @param {Data} data @param {number} count */
export function withClasses(data, count) {
  if (count === data.classes.length) return data;
  return withPoints({ ...data, classes: emptyPlane(count).classes }, data.points, data.test);
}

/** Whether a setting has any effect on this dataset. @param {string} setting @param {string} name */
export function applies(setting, name) {
  if (setting === "n") return isToy(name) && name !== "xor_corners";
  return setting !== "data_seed" || isToy(name);
}
