// The one shape in which figures read a run, whether it was baked or is training now.

import { readDataset } from "./datasets.js";
import { layerSizes, measure } from "./networks.js";

/**
 * @typedef {object} Frame A score that does not apply is NaN.
 * @property {number} step
 * @property {import("./numerics.js").Net} net
 * @property {number} loss
 * @property {number} accuracy
 * @property {number} balanced The mean of the classes' accuracies.
 * @property {number} [hopping] The share of points that hop, where that is known.
 * @property {number} testLoss
 * @property {number} testAccuracy
 * @property {import("./datasets.js").Dataset} data What the scores were measured on.
 */
/**
 * @typedef {object} Run
 * @property {import("./datasets.js").Dataset} data
 * @property {Record<string, any>} settings Under Python's names.
 * @property {Frame[]} frames Those that are finite.
 * @property {Frame} origin Since this frame, nothing but descent has changed.
 * @property {boolean} [edited] Whether the reader changed the weights or points at the origin.
 * @property {number | null} divergedAt
 */

/** @param {any} packed @param {import("./datasets.js").Dataset} data @returns {Run} */
export function readRun(packed, data) {
  const { hidden, activation, settings, outcome, divergedAt, gaps, weights, metrics, scores } =
    packed;
  const features = packed.features ?? undefined;
  const sizes = layerSizes(features, hidden, data.classes.length);
  const count = gaps.length;
  /** @type {Frame[]} */
  const frames = [];
  for (let i = 0, step = 0; i < count; i++) {
    const own = new Float64Array(weights.length / count);
    for (let k = 0; k < own.length; k++) own[k] = weights[k * count + i];
    const score = (/** @type {string} */ name) => scores[metrics.indexOf(name) * count + i] ?? NaN;
    step += gaps[i];
    const net = { sizes, activation, weights: own, features };
    frames.push({
      step,
      net,
      data,
      loss: score("loss"),
      accuracy: score("accuracy"),
      // A run that version 0.1.0 saved has only its plain accuracy.
      balanced: score(metrics.includes("balanced_accuracy") ? "balanced_accuracy" : "accuracy"),
      // Python looked for hopping at the end, and kept only its verdict.
      hopping: +(i === count - 1 && outcome === "unstable"),
      testLoss: score("test_loss"),
      testAccuracy: score("test_accuracy"),
    });
  }
  return { data, settings, frames, origin: frames[0], divergedAt };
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

/** The frame that a run shows at a step. @template {Run} R @param {R} run @param {number} step @returns {R["frames"][number]} */
export function frameAt(run, step) {
  return run.frames[indexAtStep(stepsOf(run), step)];
}

/** Every step at which any of these runs has a frame, rising. @param {Run[]} runs */
export function allSteps(runs) {
  return [...new Set(runs.flatMap(stepsOf))].sort((a, b) => a - b);
}

/** The step that an option or a phrase names. Anything but a number is the last. @param {unknown} step */
export function asStep(step) {
  return typeof step === "number" ? step : Infinity;
}

/**
 * A network's frame, scored on `data`. It yields after each block of points.
 * @param {number} step @param {import("./numerics.js").Net} net
 * @param {import("./datasets.js").Dataset} data @returns {Generator<void, Frame>}
 */
export function* scoreFrame(step, net, data) {
  const scores = yield* measure(net, data.points);
  const test = yield* measure(net, data.test);
  return { step, net, ...scores, testLoss: test.loss, testAccuracy: test.accuracy, data };
}
