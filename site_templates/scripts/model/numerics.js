// The network's arithmetic: the twin of jaxboundary/core, which a browser test holds it to.
// As there, points run along the last axis. They pass through in blocks, so that even the
// largest network can stop between two blocks and let the page draw. Nothing here allocates
// during a step.

/**
 * @typedef {object} Net
 * @property {number[]} sizes Units in each layer, from the 2 inputs to the 1 output.
 * @property {string} activation
 * @property {Float64Array} weights Layer by layer; for each unit its bias, then its weights.
 */
/** @typedef {{x1: Float64Array, x2: Float64Array, y: Float64Array}} Batch */

export const BLOCK = 64;

// One row of BLOCK numbers for each input and unit: what it outputs, and its dℓ/dz.
let outputRows = new Float64Array(0);
let errorRows = new Float64Array(0);

// Math.tanh would take most of a step. Between these entries a line is right to 1e-7.
const TANH_REACH = 10;
const TANH_DENSITY = 1024;
const TANH_TABLE = Float64Array.from({ length: 2 * TANH_REACH * TANH_DENSITY + 2 }, (_, i) =>
  Math.tanh(i / TANH_DENSITY - TANH_REACH),
);

/** @param {number} a */
export function tanh(a) {
  if (a >= TANH_REACH) return 1;
  if (a <= -TANH_REACH) return -1;
  const place = (a + TANH_REACH) * TANH_DENSITY;
  const i = place | 0;
  return TANH_TABLE[i] + (place - i) * (TANH_TABLE[i + 1] - TANH_TABLE[i]);
}

/** @param {number} z */
export function sigmoid(z) {
  return 0.5 + 0.5 * tanh(0.5 * z);
}

/** One point's cross-entropy, softplus(z) − y·z. @param {number} z @param {number} y */
export function pointLoss(z, y) {
  return Math.max(z, 0) - y * z + Math.log1p(Math.exp(-Math.abs(z)));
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
 * @param {number} spread Of the first hidden layer's weights.
 * @param {() => number} normal Gives the next standard normal number.
 */
export function scatterWeights(sizes, spread, normal) {
  const weights = new Float64Array(firstWeight(sizes, sizes.length));
  for (let layer = 1, at = 0; layer < sizes.length; layer++) {
    const wide = layer === 1 && sizes.length > 2;
    for (let unit = 0; unit < sizes[layer]; unit++) {
      weights[at++] = normal() * (wide ? spread / 2 : 0);
      for (let k = 0; k < sizes[layer - 1]; k++) {
        weights[at++] = normal() * (wide ? spread : sizes[layer - 1] ** -0.5);
      }
    }
  }
  return weights;
}

/**
 * Pass the block of points that starts at `from` through the network.
 * @param {Net} net @param {Batch} batch @param {number} from
 * @returns {Float64Array} Each input's and unit's row, ending with z. The next call reuses it.
 */
export function forward({ sizes, activation, weights }, batch, from) {
  const needed = firstRow(sizes, sizes.length) * BLOCK;
  if (outputRows.length < needed) {
    outputRows = new Float64Array(needed);
    errorRows = new Float64Array(needed);
  }
  const h = outputRows;
  const count = Math.min(BLOCK, batch.y.length - from);
  for (let p = 0; p < count; p++) {
    h[p] = batch.x1[from + p];
    h[BLOCK + p] = batch.x2[from + p];
  }
  for (let layer = 1, at = 0, below = 0; layer < sizes.length; layer++) {
    const fanIn = sizes[layer - 1];
    const own = below + fanIn * BLOCK;
    for (let unit = 0; unit < sizes[layer]; unit++, at += fanIn + 1) {
      weigh(h, own + unit * BLOCK, below, fanIn, weights, at, count);
      if (layer < sizes.length - 1) activate(activation, h, own + unit * BLOCK, count);
    }
    below = own;
  }
  return h;
}

/**
 * Add one block's share of the loss's gradient to `slopes`, carrying ŷ − y back through the layers.
 * @param {Net} net @param {Batch} batch @param {number} from @param {Float64Array} slopes
 */
export function backpropagate(net, batch, from, slopes) {
  const { sizes, activation, weights } = net;
  const h = forward(net, batch, from);
  const errors = errorRows;
  const count = Math.min(BLOCK, batch.y.length - from);
  let own = firstRow(sizes, sizes.length - 1) * BLOCK;
  errors.fill(0, 2 * BLOCK, own);
  for (let p = 0; p < count; p++) errors[own + p] = sigmoid(h[own + p]) - batch.y[from + p];
  for (let layer = sizes.length - 1; layer > 0; layer--) {
    const fanIn = sizes[layer - 1];
    const below = own - fanIn * BLOCK;
    let at = firstWeight(sizes, layer);
    for (let unit = 0; unit < sizes[layer]; unit++, at += fanIn + 1) {
      const row = own + unit * BLOCK;
      slopes[at] += applySlope(layer < sizes.length - 1 ? activation : "", h, errors, row, count);
      // Two inputs at a time, as in `weigh`.
      for (let k = 0; k < fanIn; k += 2) {
        const paired = k + 1 < fanIn;
        const a = below + k * BLOCK;
        const b = paired ? a + BLOCK : a;
        const wa = weights[at + 1 + k];
        const wb = paired ? weights[at + 2 + k] : 0;
        let slopeA = 0;
        let slopeB = 0;
        for (let p = 0; p < count; p++) {
          const error = errors[row + p];
          slopeA += error * h[a + p];
          slopeB += error * h[b + p];
          if (layer > 1) {
            errors[a + p] += wa * error;
            errors[b + p] += wb * error;
          }
        }
        slopes[at + 1 + k] += slopeA;
        if (paired) slopes[at + 2 + k] += slopeB;
      }
    }
    own = below;
  }
}

/**
 * Step against the `slopes` summed over `n` points, and clear them. Biases never decay.
 * @param {Net} net @param {Float64Array} slopes @param {number} n
 * @param {number} rate @param {number} decay
 */
export function descend({ sizes, weights }, slopes, n, rate, decay) {
  for (let layer = 1, at = 0; layer < sizes.length; layer++) {
    for (let unit = 0; unit < sizes[layer]; unit++) {
      for (let k = 0; k <= sizes[layer - 1]; k++, at++) {
        weights[at] -= rate * (slopes[at] / n + (k > 0 ? decay * weights[at] : 0));
        slopes[at] = 0;
      }
    }
  }
}

/**
 * One unit's sum w·h + b. Taking two inputs at a time halves the passes over its row.
 * @param {Float64Array} h @param {number} row @param {number} below @param {number} fanIn
 * @param {Float64Array} weights @param {number} at @param {number} count
 */
function weigh(h, row, below, fanIn, weights, at, count) {
  const bias = weights[at];
  for (let k = 0; k < fanIn; k += 2) {
    const paired = k + 1 < fanIn;
    const a = below + k * BLOCK;
    const b = paired ? a + BLOCK : a;
    const wa = weights[at + 1 + k];
    const wb = paired ? weights[at + 2 + k] : 0;
    if (k === 0) for (let p = 0; p < count; p++) h[row + p] = bias + wa * h[a + p] + wb * h[b + p];
    else for (let p = 0; p < count; p++) h[row + p] += wa * h[a + p] + wb * h[b + p];
  }
}

/** h = φ(a). @param {string} name @param {Float64Array} h @param {number} row @param {number} n */
function activate(name, h, row, n) {
  const end = row + n;
  if (name === "tanh") for (let p = row; p < end; p++) h[p] = tanh(h[p]);
  else if (name === "sigmoid") for (let p = row; p < end; p++) h[p] = sigmoid(h[p]);
  else if (name === "relu") for (let p = row; p < end; p++) h[p] = 0.5 * (h[p] + Math.abs(h[p]));
}

/**
 * Multiply a row of errors by φ′, and return their sum, which is the bias's slope.
 * @param {string} name @param {Float64Array} h @param {Float64Array} errors
 * @param {number} row @param {number} n
 */
function applySlope(name, h, errors, row, n) {
  const end = row + n;
  let sum = 0;
  if (name === "tanh") for (let p = row; p < end; p++) sum += errors[p] *= 1 - h[p] * h[p];
  else if (name === "sigmoid")
    for (let p = row; p < end; p++) sum += errors[p] *= h[p] * (1 - h[p]);
  else if (name === "relu") for (let p = row; p < end; p++) sum += errors[p] *= +(h[p] > 0);
  else for (let p = row; p < end; p++) sum += errors[p];
  return sum;
}
