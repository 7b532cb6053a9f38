// One step of training, with each optimiser: the twin of the step in jaxboundary/core.

import { batchIndices } from "./batches.js";
import { asBatch } from "./datasets.js";
import { classCount, predictions } from "./networks.js";
import { BLOCK, backpropagate } from "./numerics.js";
import { RULES } from "./rules.js";

/** @typedef {import("./numerics.js").Net} Net */
/** @typedef {import("./datasets.js").Point} Point */
/**
 * @typedef {object} Recipe How to train, under Python's names for the settings.
 * @property {string} optimizer "gd", "momentum" or "adam".
 * @property {number} learning_rate
 * @property {number} [weight_decay]
 * @property {number} [l1]
 * @property {number | null} [batch_size] Without it, every step sees every point.
 * @property {number} [seed] Orders the minibatches.
 * @property {string | null} [class_weight] With "balanced", every class counts the same.
 */
/**
 * @typedef {object} Memory What an optimiser keeps from its last `count` steps.
 * @property {number} count
 * @property {Float64Array} mean Momentum's velocity, or Adam's mean slope.
 * @property {Float64Array} square Adam's mean squared slope.
 */
/** @typedef {{net: Net, step: number, memory?: Memory}} State */

/**
 * Each turns slopes into the direction to step against, in place.
 * @type {Record<string, (slopes: Float64Array, memory: Memory) => void>}
 */
const OPTIMIZERS = {
  gd() {},
  momentum(slopes, { mean }) {
    const { momentum } = RULES;
    for (let i = 0; i < slopes.length; i++) slopes[i] = mean[i] = momentum * mean[i] + slopes[i];
  },
  adam(slopes, { count, mean, square }) {
    const { b1, b2, eps } = RULES.adam;
    const [meanScale, squareScale] = [1 / (1 - b1 ** count), 1 / (1 - b2 ** count)];
    for (let i = 0; i < slopes.length; i++) {
      mean[i] = b1 * mean[i] + (1 - b1) * slopes[i];
      square[i] = b2 * square[i] + (1 - b2) * slopes[i] * slopes[i];
      slopes[i] = (meanScale * mean[i]) / (Math.sqrt(squareScale * square[i]) + eps);
    }
  },
};

export class Trainer {
  /**
   * It trains a copy of `state`. Its `recipe` may be replaced between steps.
   * @param {State} state @param {Point[]} points @param {Recipe} recipe
   */
  constructor({ net, step, memory }, points, recipe) {
    const blank = () => new Float64Array(net.weights.length);
    this.net = { ...net, weights: Float64Array.from(net.weights) };
    this.step = step;
    /** @type {Memory} */
    this.memory = memory ? copyMemory(memory) : { count: 0, mean: blank(), square: blank() };
    this.points = points;
    this.recipe = recipe;
    this.slopes = blank();
    this.classSizes = Array(classCount(net)).fill(0);
    for (const { y } of points) this.classSizes[y]++;
    const all = asBatch(points);
    /** Room for a minibatch. */
    this.spare = { x1: all.x1.slice(), x2: all.x2.slice(), y: all.y.slice() };
  }

  /** A copy of all that is needed to carry on from here. @returns {Required<State>} */
  state() {
    const net = { ...this.net, weights: this.net.weights.slice() };
    return { net, step: this.step, memory: copyMemory(this.memory) };
  }

  /** How many steps make an epoch. */
  get batches() {
    return Math.ceil(this.points.length / (this.recipe.batch_size || this.points.length));
  }

  /** Take some steps. It stops, and returns false, once a weight is too large for JAX's float32. */
  advance(steps = 1) {
    for (let i = 0; i < steps; i++) {
      this.findSlopes();
      this.memory.count++;
      this.step++;
      OPTIMIZERS[this.recipe.optimizer](this.slopes, this.memory);
      if (!stepAgainst(this.net.weights, this.slopes, this.recipe.learning_rate)) return false;
    }
    return true;
  }

  /** The gradient of this step's loss, with decay and L1, which spare the biases. */
  findSlopes() {
    const { net, slopes, classSizes, batches } = this;
    const { weight_decay: decay = 0, l1 = 0, class_weight: weighting } = this.recipe;
    const present = classSizes.filter(Boolean).length;
    const counts = Float64Array.from(
      classSizes,
      (size) => batches / (weighting === "balanced" ? present * size : this.points.length),
    );
    const batch = batches > 1 ? this.minibatch() : asBatch(this.points);
    slopes.fill(0);
    for (let from = 0; from < batch.y.length; from += BLOCK)
      backpropagate(net, batch, from, slopes, counts);
    const { sizes, weights } = net;
    for (let layer = 1, at = 0; (decay || l1) && layer < sizes.length; layer++) {
      for (let unit = 0; unit < sizes[layer]; unit++) {
        const end = ++at + sizes[layer - 1];
        for (; at < end; at++) slopes[at] += decay * weights[at] + l1 * Math.sign(weights[at]);
      }
    }
  }

  minibatch() {
    const { points, spare, recipe } = this;
    const chosen = batchIndices(this.step, points.length, recipe.batch_size ?? 1, recipe.seed ?? 0);
    const all = asBatch(points);
    chosen.forEach((i, p) => {
      spare.x1[p] = all.x1[i];
      spare.x2[p] = all.x2[i];
      spare.y[p] = all.y[i];
    });
    return { x1: spare.x1, x2: spare.x2, y: spare.y.subarray(0, chosen.length) };
  }

  /** The share of points that the next full-batch step moves to another class, and the one after moves back. */
  hopping() {
    if (this.batches !== 1) return 0;
    const ahead = new Trainer(this, this.points, this.recipe);
    const [now, next, after] = [0, 1, 1].map((steps) => {
      ahead.advance(steps);
      return predictions(ahead.net, this.points);
    });
    const hops = now.filter(
      (own, i) => own === after[i] && own !== next[i] && Math.min(own, next[i]) >= 0,
    );
    return hops.length / now.length;
  }
}

/** @param {Memory} memory */
function copyMemory({ count, mean, square }) {
  return { count, mean: Float64Array.from(mean), square: Float64Array.from(square) };
}

/**
 * False if a weight is no longer finite in float32.
 * @param {Float64Array} weights @param {Float64Array} direction @param {number} rate
 */
function stepAgainst(weights, direction, rate) {
  let finite = true;
  for (let i = 0; i < weights.length; i++) {
    weights[i] -= rate * direction[i];
    if (!Number.isFinite(Math.fround(weights[i]))) finite = false;
  }
  return finite;
}
