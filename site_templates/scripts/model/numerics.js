// The forward and backward pass: the twin of jaxboundary/core, which a browser test holds it to.
// As there, points run along the last axis. They pass through in blocks, so that even the
// largest network can stop between two blocks and let the page draw.

import { ACTIVATIONS, activate, applySlope, sigmoid } from "./activations.js";
import { FEATURES, PLAIN_FEATURES } from "./features.js";
import { addProduct, viewOf } from "./products.js";

/**
 * @typedef {object} Net
 * @property {number[]} sizes The features, each hidden layer's units, and the outputs: one for
 *   two classes, and otherwise one for each.
 * @property {string} activation
 * @property {Float64Array} weights Layer by layer; for each unit its bias, then its weights.
 * @property {string[]} [features] Names in `FEATURES`. Without them it reads x₁ and x₂.
 */
/**
 * @typedef {object} Batch
 * @property {Float64Array} x1
 * @property {Float64Array} x2
 * @property {Float64Array} y
 */

export const BLOCK = 64;

// One row of BLOCK numbers for each feature and unit: its sum, what it outputs, and its dℓ/dz.
let sumRows = new Float64Array(0);
let outputRows = new Float64Array(0);
let errorRows = new Float64Array(0);

/** One of two classes' cross-entropy, softplus(z) − y·z. @param {number} z @param {number} y */
export function pointLoss(z, y) {
  return Math.max(z, 0) - y * z + Math.log1p(Math.exp(-Math.abs(z)));
}

/** Each class's probability. @param {number[]} scores */
export function softmax(scores) {
  const top = Math.max(...scores);
  const odds = scores.map((z) => Math.exp(z - top));
  const total = odds.reduce((sum, odd) => sum + odd);
  return odds.map((odd) => odd / total);
}

/** The rows that come before a layer's own. @param {number[]} sizes @param {number} layer */
export function firstRow(sizes, layer) {
  let rows = 0;
  for (let i = 0; i < layer; i++) rows += sizes[i];
  return rows;
}

/** The weights that come before a layer's own. @param {number[]} sizes @param {number} layer */
export function firstWeight(sizes, layer) {
  let count = 0;
  for (let i = 1; i < layer; i++) count += sizes[i] * (sizes[i - 1] + 1);
  return count;
}

/**
 * Starting weights, dealt as `scatter_weights` deals them.
 * @param {number[]} sizes
 * @param {number} spread Of the first hidden layer's weights, given two features.
 * @param {() => number} normal Gives the next standard normal number.
 * @param {number} scale Multiplies them all.
 */
export function scatterWeights(sizes, spread, normal, scale = 1) {
  const weights = new Float64Array(firstWeight(sizes, sizes.length));
  for (let layer = 1, at = 0; layer < sizes.length; layer++) {
    const fanIn = sizes[layer - 1];
    const wide = layer === 1 && sizes.length > 2;
    const reach = wide ? spread * Math.sqrt(2 / fanIn) : fanIn ** -0.5;
    for (let unit = 0; unit < sizes[layer]; unit++) {
      weights[at++] = scale * normal() * (wide ? spread / 2 : 0);
      for (let k = 0; k < fanIn; k++) weights[at++] = scale * normal() * reach;
    }
  }
  return weights;
}

/**
 * Pass the block of points that starts at `from` through the network.
 * @param {Net} net @param {Batch} batch @param {number} from
 * @returns {Float64Array} Each feature's and unit's row, then the scores. The next call reuses it.
 */
export function forward({ sizes, activation, weights, features = PLAIN_FEATURES }, batch, from) {
  const needed = firstRow(sizes, sizes.length) * BLOCK;
  if (outputRows.length < needed)
    [sumRows, outputRows, errorRows] = [0, 1, 2].map(() => new Float64Array(needed));
  const h = outputRows;
  const count = Math.min(BLOCK, batch.y.length - from);
  features.forEach((name, row) => readFeature(name, batch, from, count, row * BLOCK));
  for (let layer = 1, at = 0, below = 0; layer < sizes.length; layer++) {
    const [fanIn, units] = [sizes[layer - 1], sizes[layer]];
    const own = below + fanIn * BLOCK;
    const a = layer < sizes.length - 1 ? sumRows : h;
    for (let unit = 0, row = own; unit < units; unit++, row += BLOCK)
      a.fill(weights[at + unit * (fanIn + 1)], row, row + count);
    const w = viewOf(weights, at + 1, fanIn + 1, 1);
    addProduct(viewOf(a, own, BLOCK, 1), w, viewOf(h, below, BLOCK, 1), units, fanIn, count);
    for (let row = own; a !== h && row < own + units * BLOCK; row += BLOCK)
      activate(ACTIVATIONS[activation], a, h, row, row + count);
    at += units * (fanIn + 1);
    below = own;
  }
  return h;
}

/**
 * @param {string} name @param {Batch} batch @param {number} from @param {number} count
 * @param {number} row
 */
function readFeature(name, batch, from, count, row) {
  const [h, feature, { x1, x2 }] = [outputRows, FEATURES[name], batch];
  const plain = name === "x1" ? x1 : name === "x2" ? x2 : null;
  if (plain) for (let p = 0; p < count; p++) h[row + p] = plain[from + p];
  else for (let p = 0; p < count; p++) h[row + p] = feature(x1[from + p], x2[from + p]);
}

/** φ′ at one entry of the rows that `forward` last gave. @param {Net} net @param {number} at */
export function slopeAfterForward({ activation }, at) {
  return ACTIVATIONS[activation].slope(sumRows[at], outputRows[at]);
}

/**
 * Add one block's share of the loss's gradient to `slopes`, carrying ŷ − y back through the layers.
 * @param {Net} net @param {Batch} batch @param {number} from @param {Float64Array} slopes
 * @param {ArrayLike<number>} counts What a point of each class counts for.
 */
export function backpropagate(net, batch, from, slopes, counts) {
  const { sizes, activation, weights } = net;
  const h = forward(net, batch, from);
  const errors = errorRows;
  const count = Math.min(BLOCK, batch.y.length - from);
  let own = firstRow(sizes, sizes.length - 1) * BLOCK;
  errors.fill(0, sizes[0] * BLOCK, own);
  for (let p = 0; p < count; p++) {
    const y = batch.y[from + p];
    writeError(own + p, sizes[sizes.length - 1], y, counts[y]);
  }
  for (let layer = sizes.length - 1; layer > 0; layer--) {
    const [fanIn, units] = [sizes[layer - 1], sizes[layer]];
    const below = own - fanIn * BLOCK;
    const at = firstWeight(sizes, layer);
    for (let unit = 0, row = own; unit < units; unit++, row += BLOCK) {
      if (layer < sizes.length - 1)
        applySlope(ACTIVATIONS[activation], sumRows, h, errors, row, row + count);
      let sum = 0;
      for (let p = row; p < row + count; p++) sum += errors[p];
      slopes[at + unit * (fanIn + 1)] += sum;
    }
    const error = viewOf(errors, own, BLOCK, 1);
    const received = viewOf(h, below, 1, BLOCK);
    addProduct(viewOf(slopes, at + 1, fanIn + 1, 1), error, received, units, count, fanIn);
    const back = viewOf(weights, at + 1, 1, fanIn + 1);
    if (layer > 1) addProduct(viewOf(errors, below, BLOCK, 1), back, error, fanIn, units, count);
    own = below;
  }
}

/**
 * One point's ŷ − y for each output, by the sigmoid or by softmax.
 * @param {number} at @param {number} outputs @param {number} y @param {number} weight
 */
function writeError(at, outputs, y, weight) {
  const [z, errors, end] = [outputRows, errorRows, at + outputs * BLOCK];
  if (outputs === 1) return void (errors[at] = weight * (sigmoid(z[at]) - y));
  let [top, total] = [-Infinity, 0];
  for (let i = at; i < end; i += BLOCK) top = Math.max(top, z[i]);
  for (let i = at; i < end; i += BLOCK) total += errors[i] = Math.exp(z[i] - top);
  for (let i = at; i < end; i += BLOCK) errors[i] *= weight / total;
  errors[at + y * BLOCK] -= weight;
}
