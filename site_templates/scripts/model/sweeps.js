// The runs of a map, which `site/figures/map.py` packs as arrays. One is unpacked when asked for.

import { readDataset } from "./datasets.js";
import { layerSizes } from "./networks.js";

/** @typedef {import("./outcomes.js").Losses} Losses */
/**
 * @typedef {object} Ended A run of which the page has the last weights, and the losses on the way.
 * @property {import("./datasets.js").Dataset} data
 * @property {import("./numerics.js").Net} net
 * @property {number} steps How many it was given.
 * @property {Losses[]} frames Those before any overflow.
 * @property {number} accuracy
 * @property {import("./outcomes.js").Outcome} outcome
 * @property {string | null} link The lab's address for a run like it.
 */

/** A loss that is not finite is packed as the largest number that can be. */
const OVERFLOW = 3e38;

/** Each run's outcome. @param {any} chunk @returns {import("./outcomes.js").Outcome[]} */
export function outcomesOf({ stacks, outcomes }) {
  return stacks
    .flatMap((/** @type {{outcomes: number[]}} */ stack) => stack.outcomes)
    .map((/** @type {number} */ index) => outcomes[index]);
}

/** @param {any} chunk @param {number} row Among the runs of all the stacks. @returns {Ended} */
export function endedRun(chunk, row) {
  let [index, lane] = [0, row];
  while (lane >= chunk.stacks[index].outcomes.length) lane -= chunk.stacks[index++].outcomes.length;
  const { hidden, activation, steps, weights, curves, ends, ...stack } = chunk.stacks[index];
  const count = stack.outcomes.length;
  const data = readDataset(chunk.data[stack.data]);
  const features = stack.features ?? undefined;
  const outcome = chunk.outcomes[stack.outcomes[lane]];
  /** A curve keeps two digits, and its end keeps five. @param {string} name @param {number} i */
  const score = (name, i) =>
    (i === steps.length - 1 && outcome !== "diverged"
      ? ends[name]?.[lane]
      : curves[name]?.[i * count + lane]) ?? NaN;
  /** @type {Losses[]} */
  const frames = steps.map((/** @type {number} */ step, /** @type {number} */ i) => ({
    step,
    loss: score("loss", i),
    testLoss: score("test_loss", i),
  }));
  return {
    data,
    net: {
      sizes: layerSizes(features, hidden, data.classes.length),
      activation,
      features,
      weights: Float64Array.from(
        { length: weights.length / count },
        (_, k) => weights[k * count + lane],
      ),
    },
    steps: steps[steps.length - 1],
    frames: frames.filter(({ step, loss }) => step === 0 || loss < OVERFLOW),
    accuracy: ends.accuracy[lane],
    outcome,
    link: stack.link,
  };
}
