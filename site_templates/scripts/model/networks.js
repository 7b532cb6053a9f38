// Questions that figures ask of a network.

import { asBatch } from "./datasets.js";
import { PLAIN_FEATURES } from "./features.js";
import {
  BLOCK,
  backpropagate,
  firstRow,
  firstWeight,
  forward,
  pointLoss,
  slopeAfterForward,
  softmax,
} from "./numerics.js";
import { RULES } from "./rules.js";

/** @typedef {import("./numerics.js").Net} Net */
/** @typedef {import("./datasets.js").Place} Place */
/** @typedef {import("./datasets.js").Point} Point */

/** A unit whose slope is under this at every point has all but stopped learning. */
const SATURATED_SLOPE = 0.01;

/** @param {string[] | null | undefined} features @param {number[]} hidden @param {number} classes */
export function layerSizes(features, hidden, classes) {
  return [(features ?? PLAIN_FEATURES).length, ...hidden, classes > 2 ? classes : 1];
}

/** @param {Net} net */
export function classCount({ sizes }) {
  return Math.max(2, sizes[sizes.length - 1]);
}

/** @param {ArrayLike<number>} weights (b, w₁, w₂) @returns {Net} */
export function loneNeuron(weights) {
  return { sizes: [2, 1], activation: "linear", weights: Float64Array.from(weights) };
}

/**
 * What each feature and unit outputs at one place, ending with the scores.
 * @param {Net} net @param {Place} place
 */
export function outputsAt(net, place) {
  const rows = forward(net, asBatch([place]), 0);
  return Array.from(
    { length: firstRow(net.sizes, net.sizes.length) },
    (_, row) => rows[row * BLOCK],
  );
}

/** Each class's score. Of two classes, the first always scores 0. @param {Net} net @param {Place} place */
export function scoresAt(net, place) {
  const scores = outputsAt(net, place).slice(firstRow(net.sizes, net.sizes.length - 1));
  return scores.length > 1 ? scores : [0, ...scores];
}

/** Each class's probability. @param {Net} net @param {Place} place */
export function chancesAt(net, place) {
  return softmax(scoresAt(net, place));
}

/** The one score z of a network for two classes. @param {Net} net @param {Place} place */
export function scoreAt(net, place) {
  return outputsAt(net, place)[firstRow(net.sizes, net.sizes.length - 1)];
}

/**
 * Where a unit's bias lies among the weights.
 * @param {Net} net @param {number} layer @param {number} unit
 */
export function biasIndex({ sizes }, layer, unit) {
  return firstWeight(sizes, layer) + unit * (sizes[layer - 1] + 1);
}

/**
 * The network whose score is one unit's sum, so that its boundary is that unit's line.
 * @param {Net} net @param {number} layer @param {number} unit @returns {Net}
 */
export function upToUnit(net, layer, unit) {
  const at = biasIndex(net, layer, unit);
  const below = net.weights.subarray(0, firstWeight(net.sizes, layer));
  const weights = Float64Array.of(
    ...below,
    ...net.weights.subarray(at, at + net.sizes[layer - 1] + 1),
  );
  return { ...net, sizes: [...net.sizes.slice(0, layer), 1], weights };
}

/**
 * The class that scores highest for the point whose first score is at `at`.
 * @param {Float64Array} rows @param {number} at @param {number} outputs
 */
function winner(rows, at, outputs) {
  if (outputs === 1) return +(rows[at] > 0);
  let best = 0;
  for (let c = 1; c < outputs; c++) if (rows[at + c * BLOCK] > rows[at + best * BLOCK]) best = c;
  return best;
}

/** @param {Float64Array} rows @param {number} at @param {number} outputs @param {number} y */
function crossEntropy(rows, at, outputs, y) {
  if (outputs === 1) return pointLoss(rows[at], y);
  const top = rows[at + winner(rows, at, outputs) * BLOCK];
  let total = 0;
  for (let c = 0; c < outputs; c++) total += Math.exp(rows[at + c * BLOCK] - top);
  return Math.log(total) + top - rows[at + y * BLOCK];
}

/** How far apart a point's scores are. @param {Float64Array} rows @param {number} at @param {number} outputs */
function scoreRange(rows, at, outputs) {
  if (outputs === 1) return Math.abs(rows[at]);
  const scores = Array.from({ length: outputs }, (_, c) => rows[at + c * BLOCK]);
  return Math.max(...scores) - Math.min(...scores);
}

/** The likeliest class at each place, or −1 where the scores are too close to tell. @param {Net} net @param {Place[]} places */
export function predictions(net, places) {
  const { sizes } = net;
  const last = firstRow(sizes, sizes.length - 1) * BLOCK;
  const outputs = sizes[sizes.length - 1];
  const classes = new Int8Array(places.length);
  for (let from = 0; from < places.length; from += BLOCK) {
    const rows = forward(net, asBatch(places), from);
    for (let p = 0; p < Math.min(BLOCK, places.length - from); p++) {
      const decided = scoreRange(rows, last + p, outputs) > RULES.tie;
      classes[from + p] = decided ? winner(rows, last + p, outputs) : -1;
    }
  }
  return classes;
}

/**
 * Mean loss, accuracy, and the mean of the classes' accuracies. All are NaN without points. It
 * yields after each block.
 * @param {Net} net @param {Point[]} points
 * @returns {Generator<void, {loss: number, accuracy: number, balanced: number}>}
 */
export function* measure(net, points) {
  const batch = asBatch(points);
  const outputs = net.sizes[net.sizes.length - 1];
  const last = firstRow(net.sizes, net.sizes.length - 1) * BLOCK;
  const [seen, right] = [0, 1].map(() => new Float64Array(classCount(net)));
  let loss = 0;
  for (let from = 0; from < points.length; from += BLOCK) {
    const rows = forward(net, batch, from);
    for (let p = 0; p < Math.min(BLOCK, points.length - from); p++) {
      const y = batch.y[from + p];
      loss += crossEntropy(rows, last + p, outputs, y);
      right[y] += +(winner(rows, last + p, outputs) === y);
      seen[y]++;
    }
    yield;
  }
  const recalls = right.map((count, y) => count / seen[y]).filter((_, y) => seen[y]);
  const total = (/** @type {Float64Array} */ values) => values.reduce((sum, v) => sum + v, 0);
  return {
    loss: loss / points.length,
    accuracy: total(right) / points.length,
    balanced: total(recalls) / recalls.length,
  };
}

/** The slope of the mean loss along each weight. @param {Net} net @param {Point[]} points */
export function gradient(net, points) {
  const slopes = new Float64Array(net.weights.length);
  const counts = new Float64Array(classCount(net)).fill(1 / points.length);
  for (let from = 0; from < points.length; from += BLOCK)
    backpropagate(net, asBatch(points), from, slopes, counts);
  return slopes;
}

/**
 * Each hidden unit's steepest slope φ′ over the points, layer after layer.
 * @param {Net} net @param {Place[]} points
 */
function steepestSlopes(net, points) {
  const { sizes } = net;
  const steepest = new Float64Array(firstRow(sizes, sizes.length - 1) - sizes[0]);
  for (let from = 0; from < points.length; from += BLOCK) {
    forward(net, asBatch(points), from);
    for (let unit = 0; unit < steepest.length; unit++) {
      for (let p = 0; p < Math.min(BLOCK, points.length - from); p++) {
        const slope = slopeAfterForward(net, (sizes[0] + unit) * BLOCK + p);
        steepest[unit] = Math.max(steepest[unit], Math.abs(slope));
      }
    }
  }
  return steepest;
}

/** Whether each hidden unit is flat at every point. @param {Net} net @param {Place[]} points */
export function deadUnits(net, points) {
  return Array.from(steepestSlopes(net, points), (slope) => slope === 0);
}

/** The share of hidden units that are flat at every point. @param {Net} net @param {Place[]} points */
export function deadShare(net, points, limit = 0) {
  const slopes = steepestSlopes(net, points);
  return slopes.filter((slope) => slope <= limit).length / Math.max(1, slopes.length);
}

/** The share that are nearly flat at every point. @param {Net} net @param {Place[]} points */
export function saturatedShare(net, points) {
  return deadShare(net, points, SATURATED_SLOPE);
}
