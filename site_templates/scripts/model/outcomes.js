// How a run is doing at a frame: its measures, put to the `TESTS` of experiments/outcomes.py.

import { RULES } from "./rules.js";

/** @typedef {import("./runs.js").Run} Run */
/** @typedef {import("./runs.js").Frame} Frame */
/** @typedef {Pick<Frame, "step" | "loss" | "testLoss">} Losses */
/** @typedef {"solved" | "unsolved" | "unstable" | "diverged"} Outcome */

/** An outcome, and the measure that decided it. @param {Record<string, number>} measures */
function judge(measures) {
  const test = RULES.outcomes.find(([, measure, least]) => measures[measure] >= least);
  return { outcome: test?.[0] ?? "unsolved", cause: test?.[1] };
}

/** @param {number} balanced The mean of the classes' accuracies. */
export function isSolved(balanced) {
  return judge({ balanced }).outcome === "solved";
}

/** A run that the reader edited may rise as far as where that edit left it. @param {Run} run @param {Frame} frame */
export function verdictAt({ data, frames, origin, edited, divergedAt }, frame) {
  const guess = Math.log(data.classes.length);
  return judge({
    overflow: +(divergedAt !== null && frame.step >= frames[frames.length - 1].step),
    balanced: frame.balanced,
    rise: frame.loss - Math.max(frames[0].loss || 0, edited ? origin.loss : 0, guess),
    hopping: frame.hopping ?? 0,
  });
}

/**
 * The frame with the lowest test loss up to a step: where early stopping would stop.
 * @template {Losses} T @param {{frames: T[]}} run @returns {T | undefined}
 */
export function bestFrame({ frames }, step = Infinity) {
  const tested = frames.filter((frame) => frame.step <= step && frame.testLoss >= 0);
  return tested.reduce((best, frame) => (frame.testLoss < best.testLoss ? frame : best), tested[0]);
}

/**
 * Whether the test loss has risen well past its lowest, while the training loss went on falling.
 * @param {{frames: Losses[]}} run @param {Losses} frame
 */
export function overfits(run, frame) {
  const best = bestFrame(run, frame.step);
  if (!best || frame.loss >= best.loss) return false;
  const { times, nats } = RULES.overfitting;
  return frame.testLoss > Math.max(times * best.testLoss, best.testLoss + nats);
}
