// Points, in the scaled units that networks see, and the names and units to show them in.

import { RULES } from "./rules.js";

/**
 * @typedef {object} Point
 * @property {number} x1
 * @property {number} x2
 * @property {number} y Its class, counted from 0.
 * @property {number[]} [values] As the user's file has them.
 */
/**
 * @typedef {object} Dataset
 * @property {string} name
 * @property {string} note What the reader should know about these rows.
 * @property {string[]} features
 * @property {string} label
 * @property {string[]} classes Of two, the negative and then the positive.
 * @property {number[]} shares Of the training points, in each class.
 * @property {number[]} center
 * @property {number[]} spread
 * @property {boolean[]} [log] Whether each feature was scaled from its log₁₀.
 * @property {number} [count] How many training points there are, if `points` holds only some.
 * @property {number} [edge] How far its plane reaches, if further than usual.
 * @property {Point[]} points
 * @property {Point[]} test
 */
/** @typedef {{x1: number, x2: number}} Place */

/** @type {WeakMap<Place[], import("./numerics.js").Batch>} */
const batchOfPoints = new WeakMap();

/** @type {WeakMap<object, Dataset>} */
const datasetOfChunk = new WeakMap();

/** The same chunk always gives the same object. @param {any} chunk @returns {Dataset} */
export function readDataset(chunk) {
  const known = datasetOfChunk.get(chunk);
  if (known) return known;
  /** @type {(part: {x: Float32Array, y: number[], values?: number[][]}) => Point[]} */
  const read = ({ x, y, values }) =>
    y.map((label, i) => ({ x1: x[i], x2: x[y.length + i], y: label, values: values?.[i] }));
  const points = read(chunk.points);
  // Scaled points already fill the plane, and only their outliers lie beyond it.
  const edge = chunk.scaled ? RULES.edge : edgeFor(points);
  const data = { ...chunk, edge, points, test: chunk.test ? read(chunk.test) : [] };
  datasetOfChunk.set(chunk, data);
  return data;
}

/** How far a plane must reach to hold these points. @param {Place[]} points */
export function edgeFor(points) {
  const reach = points.reduce((most, { x1, x2 }) => Math.max(most, Math.abs(x1), Math.abs(x2)), 0);
  return reach <= RULES.edge ? RULES.edge : 1.04 * reach;
}

/**
 * The same names and units, for other points.
 * @param {Dataset} data @param {Point[]} points @param {Point[]} test
 */
export function withPoints(data, points, test) {
  const counts = data.classes.map(() => 0);
  for (const { y } of points) counts[y]++;
  return { ...data, points, test, shares: counts.map((count) => count / (points.length || 1)) };
}

/** How many classes have a training point. @param {Dataset} data */
export function classesPresent({ shares }) {
  return shares.filter(Boolean).length;
}

/**
 * Points as typed arrays. A list of points is never changed in place.
 * @param {(Place & {y?: number})[]} points
 */
export function asBatch(points) {
  const batch = batchOfPoints.get(points) ?? {
    x1: Float64Array.from(points, ({ x1 }) => x1),
    x2: Float64Array.from(points, ({ x2 }) => x2),
    y: Float64Array.from(points, ({ y }) => y ?? 0),
  };
  batchOfPoints.set(points, batch);
  return batch;
}

/**
 * A place in the data's own units, to `digits` digits of each feature's spread.
 * @param {Dataset} data @param {Place} place @param {number} digits
 */
export function inOwnUnits({ center, spread, log }, { x1, x2 }, digits) {
  return [x1, x2].map((scaled, axis) => {
    const value = center[axis] + spread[axis] * scaled;
    const logDigits = Math.max(1, digits - 1 - Math.floor(Math.log10(spread[axis])));
    if (log?.[axis]) return Number((10 ** value).toPrecision(Math.min(logDigits, 17)));
    const magnitude = Math.floor(Math.log10(Math.abs(value) || 1));
    const precision = magnitude - Math.floor(Math.log10(spread[axis])) + digits;
    return precision < 1 ? 0 : Number(value.toPrecision(Math.min(precision, 17)));
  });
}

/** The loss of giving every point each class's share. @param {Dataset} data */
export function guessingLoss({ shares }) {
  return shares.reduce((loss, share) => loss - share * Math.log(share || 1), 0);
}
