// Trains off the main thread. It keeps no run of its own: each job is a short slice of one, so the
// lab can change its mind between any two.

import { isSolved } from "../model/outcomes.js";
import { RULES } from "../model/rules.js";
import { scoreFrame } from "../model/runs.js";
import { Trainer } from "../model/training.js";
import { finish } from "../scheduler.js";
import { frameGap } from "./pace.js";

/** @typedef {import("./history.js").Frame} Frame */
/**
 * @typedef {object} Job
 * @property {import("../model/training.js").State & {hopping?: number}} from
 * @property {import("../model/training.js").Recipe} recipe
 * @property {number} until The step to stop at, if the slice lasts that long.
 * @property {import("./data.js").Data} [data] Sent only when it changes.
 * @property {typeof RULES} [rules] Sent with it.
 */
/** @typedef {{frames: Omit<Frame, "data">[], divergedAt: number | null}} Slice */

const SLICE_MS = 90;
/** Looking for hopping costs three steps, so it is done once in this many. */
const HOPPING_EVERY = 100;

/** @type {import("./data.js").Data} */
let data;

/** @param {Job} job @returns {Slice} */
function trainSlice({ from, recipe, until }) {
  const deadline = performance.now() + SLICE_MS;
  const trainer = new Trainer(from, data.points, recipe);
  const frames = [];
  for (let last = from, late = false; !late && last.step < until;) {
    const goal = Math.min(until, last.step + frameGap(last.step));
    // A frame that ends early still ends after an odd number of steps.
    while (trainer.step < goal && !(late && (trainer.step - last.step) % 2)) {
      if (!trainer.advance()) return { frames, divergedAt: trainer.step };
      late = performance.now() > deadline;
    }
    const { step, net, memory } = trainer.state();
    const scored = finish(scoreFrame(step, net, data));
    if (!Number.isFinite(Math.fround(scored.loss))) return { frames, divergedAt: step };
    const due = Math.floor(step / HOPPING_EVERY) > Math.floor(last.step / HOPPING_EVERY);
    const frame = {
      ...scored,
      data: undefined,
      memory: recipe.optimizer === "gd" ? undefined : memory,
      hopping: isSolved(scored.balanced) ? 0 : due ? trainer.hopping() : last.hopping,
    };
    frames.push((last = frame));
  }
  return { frames, divergedAt: null };
}

addEventListener("message", (/** @type {MessageEvent<Job>} */ { data: job }) => {
  Object.assign(RULES, job.rules);
  data = job.data ?? data;
  postMessage(trainSlice(job));
});
