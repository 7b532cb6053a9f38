// A run that is trained in the page, in slices, and keeps a bounded history.

import { classesPresent } from "../model/datasets.js";
import { advance, finish } from "../scheduler.js";
import { Trainer } from "../model/training.js";
import { scoreFrame } from "../model/runs.js";

/** @typedef {import("../model/runs.js").Frame} Frame */

const MOST_FRAMES = 240;
const RECENT_FRAMES = 40;
const TRAINING_SLICE_MS = 4;
/** A frame ends early after this long, so that a slow network still moves on screen. */
const LONGEST_FRAME_MS = 60;

export class LiveRun {
  /** @type {number | null} */
  divergedAt = null;
  /** @type {Generator | null} The frame that is being trained. */
  job = null;

  /**
   * Carry on from a network, which takes the place of any frames from its step on.
   * @param {Frame[]} history @param {number} step @param {import("../model/numerics.js").Net} net
   * @param {import("../model/datasets.js").Dataset} data @param {{rate: number, decay: number}} settings
   */
  constructor(history, step, net, data, { rate, decay }) {
    this.data = data;
    this.rate = rate;
    this.decay = decay;
    this.settings = { optimizer: "gd", learning_rate: rate, weight_decay: decay };
    const same = history.find((frame) => frame.net === net && frame.data === data);
    this.origin = same ?? finish(scoreFrame(step, net, data));
    this.frames = [...history.filter((frame) => frame.step < step), this.origin];
    this.edited = !same;
  }

  /** It needs both classes, and stops for good at the first number that is not finite. */
  get canTrain() {
    return classesPresent(this.data) > 1 && this.divergedAt === null;
  }

  /** Work for a slice of an animation frame. True if the run has changed. */
  train() {
    const { step } = this.frames[this.frames.length - 1];
    // Frames start a step apart and widen. Their gaps are odd, or they would hide overshoot.
    this.job ??= this.nextFrame(Math.min(31, 1 + 2 * Math.floor(step / 40)));
    if (!advance(this.job, TRAINING_SLICE_MS)) return false;
    this.job = null;
    return true;
  }

  step() {
    this.job = null;
    finish(this.nextFrame(1));
  }

  /** @param {number} gap @returns {Generator<void, void>} */
  *nextFrame(gap) {
    const last = this.frames[this.frames.length - 1];
    const trainer = new Trainer(last, this.data.points, this.settings);
    const { net } = trainer;
    const deadline = performance.now() + LONGEST_FRAME_MS;
    let step = last.step;
    let late = false;
    do {
      trainer.advance();
      yield;
      late = performance.now() > deadline;
      step++;
      if (!allFit(net.weights)) return void (this.divergedAt = step);
    } while (step - last.step < gap && !(late && (step - last.step) % 2 === 1));
    const frame = yield* scoreFrame(step, net, this.data);
    if (!allFit([frame.loss])) return void (this.divergedAt = step);
    this.frames.push(frame);
    if (this.frames.length > MOST_FRAMES) thin(this.frames);
  }
}

/** Whether each is finite in float32, as it must be in JAX. @param {ArrayLike<number>} values */
function allFit(values) {
  for (let i = 0; i < values.length; i++)
    if (!Number.isFinite(Math.fround(values[i]))) return false;
  return true;
}

/**
 * Drop the two neighbours that the chart would miss least. Two, so that gaps stay odd.
 * @param {Frame[]} frames
 */
function thin(frames) {
  const span = (/** @type {number} */ i) => (frames[i + 2].step + 10) / (frames[i - 1].step + 10);
  let closest = 1;
  for (let i = 2; i < frames.length - RECENT_FRAMES; i++) if (span(i) < span(closest)) closest = i;
  frames.splice(closest, 2);
}
