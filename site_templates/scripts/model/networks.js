// Questions that figures ask of a network.

import { asBatch } from "./datasets.js";
import { BLOCK, firstRow, firstWeight, forward, pointLoss } from "./numerics.js";

/** @typedef {import("./numerics.js").Net} Net */
/** @typedef {import("./datasets.js").Place} Place */

/** @param {ArrayLike<number>} weights (b, w₁, w₂) @returns {Net} */
export function loneNeuron(weights) {
  return { sizes: [2, 1], activation: "linear", weights: Float64Array.from(weights) };
}

/**
 * What each input and unit outputs at one place, ending with z.
 * @param {Net} net @param {Place} place
 */
export function outputsAt(net, place) {
  const rows = forward(net, asBatch([place]), 0);
  return Array.from(
    { length: firstRow(net.sizes, net.sizes.length) },
    (_, row) => rows[row * BLOCK],
  );
}

/** @param {Net} net @param {Place} place */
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
 * Mean loss and accuracy, which are NaN without points. It yields after each block.
 * @param {Net} net @param {import("./datasets.js").Point[]} points
 * @returns {Generator<void, number[]>}
 */
export function* measure(net, points) {
  const batch = asBatch(points);
  const last = firstRow(net.sizes, net.sizes.length - 1) * BLOCK;
  let loss = 0;
  let right = 0;
  for (let from = 0; from < points.length; from += BLOCK) {
    const rows = forward(net, batch, from);
    for (let p = 0; p < Math.min(BLOCK, points.length - from); p++) {
      loss += pointLoss(rows[last + p], batch.y[from + p]);
      right += +(+(rows[last + p] > 0) === batch.y[from + p]);
    }
    yield;
  }
  return [loss / points.length, right / points.length];
}
