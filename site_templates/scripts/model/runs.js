// The one shape in which figures read a run, whether it was baked or is training now.

import { readDataset } from "./datasets.js";
import { RULES } from "./rules.js";

/**
 * @typedef {object} Frame A score that does not apply is NaN.
 * @property {number} step
 * @property {import("./numerics.js").Net} net
 * @property {number} loss
 * @property {number} accuracy
 * @property {number} testLoss
 * @property {number} testAccuracy
 * @property {import("./datasets.js").Dataset} data What the scores were measured on.
 */
/**
 * @typedef {object} Run
 * @property {import("./datasets.js").Dataset} data
 * @property {number} rate
 * @property {number} decay
 * @property {Frame[]} frames Those that are finite.
 * @property {Frame} origin Since this frame, nothing but descent has changed.
 * @property {boolean} [edited] Whether the reader changed the weights or points at the origin.
 * @property {number | null} divergedAt
 */

/** @param {any} packed @param {import("./datasets.js").Dataset} data @returns {Run} */
export function readRun(
  { hidden, activation, rate, decay, divergedAt, gaps, weights, scores },
  data,
) {
  const sizes = [2, ...hidden, 1];
  const count = gaps.length;
  /** @type {Frame[]} */
  const frames = [];
  for (let i = 0, step = 0; i < count; i++) {
    const own = new Float64Array(weights.length / count);
    for (let k = 0; k < own.length; k++) own[k] = weights[k * count + i];
    const [loss, accuracy, testLoss, testAccuracy] = [0, 1, 2, 3].map(
      (series) => scores[series * count + i] ?? NaN,
    );
    step += gaps[i];
    const net = { sizes, activation, weights: own };
    frames.push({ step, net, loss, accuracy, testLoss, testAccuracy, data });
  }
  return { data, rate, decay, frames, origin: frames[0], divergedAt };
}

/** The runs of a lesson's chunk. @param {any} chunk @returns {Run[]} */
export function readLesson(chunk) {
  const data = readDataset(chunk.data);
  return chunk.runs.map((/** @type {unknown} */ run) => readRun(run, data));
}

/**
 * The last of these rising steps that is no later than `step`.
 * @param {number[]} steps @param {number} step
 */
export function indexAtStep(steps, step) {
  return Math.max(
    0,
    steps.findLastIndex((own) => own <= step),
  );
}

/** @param {Run} run */
export function stepsOf(run) {
  return run.frames.map(({ step }) => step);
}

/** @param {number} accuracy */
export function isSolved(accuracy) {
  return accuracy >= RULES.solved - RULES.rounding;
}

/**
 * Whether the loss is above where the run, and any change to it, began.
 * @param {Run} run @param {Frame} frame
 */
export function isUnstable({ frames, origin, edited }, frame) {
  const start = Math.max(frames[0].loss || 0, edited ? origin.loss : 0);
  return frame.loss > start + RULES.rounding;
}
