// The lab's random numbers. A link names a seed, so these must never change.

import { withPoints } from "./datasets.js";
import { scatterWeights } from "./numerics.js";
import { RULES } from "./rules.js";
import { sizesOf } from "../lab/settings.js";

/**
 * Standard normal numbers: a hashed counter, through Box and Muller's transform.
 * @param {number} seed
 */
function normalStream(seed) {
  const mix = (/** @type {number} */ bits) => {
    for (let round = 0; round < 2; round++) bits = Math.imul(bits ^ (bits >>> 16), 0x45d9f3b);
    return (bits ^ (bits >>> 16)) >>> 0;
  };
  let counter = mix(seed + 1);
  const uniform = () => (mix((counter += 0x9e3779b9)) + 0.5) / 2 ** 32;
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

/** @param {import("../lab/settings.js").Settings} settings @returns {import("./numerics.js").Net} */
export function drawStart(settings) {
  const { activation, start } = settings;
  const sizes = sizesOf(settings);
  return {
    sizes,
    activation,
    weights: scatterWeights(sizes, RULES.spreads[activation], normalStream(start)),
  };
}

/**
 * The dataset with the reader's points and noise. Edited points have no test set to go with them.
 * @param {import("./datasets.js").Dataset} data @param {import("../lab/settings.js").Settings} settings
 */
export function alteredData(data, { points, noise }) {
  const chosen = points ? { ...withPoints(data, points, []), note: "" } : data;
  if (!noise) return chosen;
  const normal = normalStream(2 ** 31);
  /** @param {import("./datasets.js").Point} point */
  const jitter = ({ x1, x2, y }) => ({ x1: x1 + noise * normal(), x2: x2 + noise * normal(), y });
  return withPoints(chosen, chosen.points.map(jitter), chosen.test.map(jitter));
}
