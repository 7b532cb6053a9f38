// How a run is doing at a frame: the twin of experiments/outcomes.py, with its numbers.

import { RULES } from "./rules.js";

/** @typedef {import("./runs.js").Run} Run */
/** @typedef {import("./runs.js").Frame} Frame */
/** @typedef {Pick<Frame, "step" | "loss" | "testLoss">} Losses */
/** @typedef {"solved" | "unsolved" | "unstable" | "diverged"} Outcome */

/** @param {number} balanced The mean of the classes' accuracies. */
export function isSolved(balanced) {
  return balanced >= RULES.solved - RULES.rounding;
}

/**
 * Whether the loss is above that of a guess, and above where the run, and any change to it, began.
 * @param {Run} run @param {Frame} frame
 */
export function lossRose({ data, frames, origin, edited }, frame) {
  const start = Math.max(
    frames[0].loss || 0,
    edited ? origin.loss : 0,
    Math.log(data.classes.length),
  );
  return frame.loss > start + RULES.rounding;
}

/** @param {Run} run @param {Frame} frame @returns {Outcome} */
export function outcomeAt(run, frame) {
  const last = run.frames[run.frames.length - 1];
  if (run.divergedAt !== null && frame.step >= last.step) return "diverged";
  if (run.outcome && frame === last) return run.outcome;
  if (isSolved(frame.balanced)) return "solved";
  return lossRose(run, frame) || (frame.hopping ?? 0) >= RULES.hopping - RULES.rounding
    ? "unstable"
    : "unsolved";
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
