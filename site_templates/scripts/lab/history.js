// A run's frames, of which only so many are kept. A run is never changed in place.

import { finish } from "../scheduler.js";
import { classesPresent } from "../model/datasets.js";
import { bestFrame } from "../model/outcomes.js";
import { RULES } from "../model/rules.js";
import { frameAt, scoreFrame, stepsOf } from "../model/runs.js";

/** @typedef {import("../model/numerics.js").Net} Net */
/** @typedef {import("./data.js").Data} Data */
/** @typedef {import("./settings.js").Settings} Settings */
/**
 * @typedef {import("../model/runs.js").Frame &
 *   {memory?: import("../model/training.js").Memory, baked?: boolean}} Frame
 */
/**
 * @typedef {object} Run A run as figures read it, and what the lab needs to train it again.
 * @property {Data} data
 * @property {Settings} settings
 * @property {Net | null} start Its weights at step 0, where they are not the seed's.
 * @property {Frame[]} frames
 * @property {Frame[]} past Earlier frames of which a link gave the scores but not the weights.
 * @property {Frame} origin Since this frame, nothing but descent has changed.
 * @property {boolean} [edited] Whether the reader changed the weights or points at the origin.
 * @property {number} changedAt The step of the last change in mid-run, or 0.
 * @property {boolean} [rash] Whether it had more than its usual rate before some change.
 * @property {number | null} divergedAt
 */

const MOST_FRAMES = 240;
const LEAST_FRAMES = 60;
/** In one run's frames. A large network keeps fewer. */
const MOST_WEIGHTS = 1_000_000;

/**
 * A run of one frame.
 * @param {Settings} settings @param {Data} data @param {import("../model/training.js").State} from
 * @param {Net | null} start @returns {Run}
 */
export function beginRun(settings, data, { step, net, memory }, start) {
  const origin = { ...finish(scoreFrame(step, net, data)), memory };
  const frames = [origin];
  return { settings, data, start, frames, past: [], origin, changedAt: 0, divergedAt: null };
}

/**
 * The run up to a frame, going on from there with other settings, points or weights.
 * @param {Run} run @param {Frame} frame
 * @param {{settings?: Settings, data?: Data, net?: Net}} change @returns {Run}
 */
export function branchRun(run, frame, { settings = run.settings, data = run.data, net }) {
  const { step } = frame;
  const memory = settings.optimizer === run.settings.optimizer ? frame.memory : undefined;
  const start = step === 0 && net ? net : run.start;
  const next = beginRun(settings, data, { step, net: net ?? frame.net, memory }, start);
  return {
    ...next,
    frames: [...run.frames.filter((earlier) => earlier.step < step), next.origin],
    past: run.past.filter((earlier) => earlier.step < step),
    edited: Boolean(net) || data !== run.data || (run.edited && run.origin.step === step),
    changedAt: step,
    rash: step > 0 && (run.rash || isRash(run.settings)),
  };
}

/** Whether the rate is above its optimiser's usual one. @param {Settings} settings */
export function isRash({ learning_rate, optimizer }) {
  return learning_rate > RULES.usualRates[optimizer];
}

/** @param {Run} run @param {Frame[]} added @param {number | null} divergedAt @returns {Run} */
export function withFrames(run, added, divergedAt) {
  const known = new Set(stepsOf(run));
  const frames = [...run.frames, ...added.filter(({ step }) => !known.has(step))];
  frames.sort((a, b) => a.step - b.step);
  const room = Math.floor(MOST_WEIGHTS / frames[0].net.weights.length);
  const longer = { ...run, frames, divergedAt: divergedAt ?? run.divergedAt };
  const most = Math.max(LEAST_FRAMES, Math.min(MOST_FRAMES, room));
  return {
    ...longer,
    frames: thinned(frames, most, [bestFrame(longer), run.origin, added.at(-1)]),
  };
}

/**
 * Drop the neighbours that the chart would miss least: two at a time, so that gaps stay odd and
 * overshoot still shows. The latest sixth is kept whole.
 * @param {Frame[]} frames @param {number} most @param {(Frame | undefined)[]} spared
 */
export function thinned(frames, most, spared) {
  const kept = [...frames];
  const span = (/** @type {number} */ i) =>
    spared.includes(kept[i]) || spared.includes(kept[i + 1])
      ? Infinity
      : (kept[i + 2].step + 10) / (kept[i - 1].step + 10);
  while (kept.length > most) {
    let closest = 1;
    for (let i = 2; i < kept.length - most / 6; i++) if (span(i) < span(closest)) closest = i;
    kept.splice(closest, 2);
  }
  return kept;
}

/** For questions about its scores alone. @param {Run} run @returns {Run} */
export function withPast(run) {
  const frames = [...run.past, ...run.frames].sort((a, b) => a.step - b.step);
  return run.past.length ? { ...run, frames } : run;
}

/** Its network at a step, unless a link gave only the scores there. @param {Run} run @param {number} step */
export function netAt(run, step) {
  const frame = frameAt(withPast(run), step);
  return run.past.includes(frame) ? undefined : frame.net;
}

/** The steps of its frames, and of those in its past that it can be trained to again. @param {Run} run */
export function stepsInReach(run) {
  return stepsOf(withPast(run)).filter((step) => step >= run.frames[0].step);
}

/**
 * With the frames that training on from a step gave, in place of its past there.
 * @param {Run} run @param {number} from @param {Frame[]} added @param {number | null} divergedAt
 */
export function withTrained(run, from, added, divergedAt) {
  const end = divergedAt === null ? (added.at(-1)?.step ?? from) : Infinity;
  const past = run.past.filter(({ step }) => step < from || step > end);
  const frames = run.frames.filter(({ step }) => divergedAt === null || step <= from);
  return withFrames({ ...run, frames, past }, added, divergedAt);
}

/** It needs two classes, and stops for good at a number too large for float32. @param {Run} run @param {Frame} from */
export function canTrain(run, from) {
  const stopped = run.divergedAt !== null && from === run.frames.at(-1);
  return classesPresent(run.data) > 1 && !stopped;
}
