// How hard one point pulls under cross-entropy, and under squared error.

import { fill, input, part } from "../dom.js";
import { decimal, nats } from "../format.js";
import { sigmoid } from "../numerics.js";
import { DASHED } from "../parts/marks.js";
import { addScoreChart, scoreActions } from "../parts/scored.js";

/** |dℓ/dz| for a point of class 1. @param {number} z */
const entropyPull = (z) => 1 - sigmoid(z);
/** The same for ℓ = (ŷ − y)². @param {number} z */
const squaredPull = (z) => 2 * (1 - sigmoid(z)) ** 2 * sigmoid(z);

/** @param {import("../figure.js").Figure} figure */
export function errorFigure(figure) {
  const slider = input(figure.root, "score");
  addScoreChart(
    part(figure.root, "curve"),
    slider,
    [0, 1],
    [{ of: entropyPull }, { of: squaredPull, dash: DASHED }],
  );
  const tell = (/** @type {number} */ z) =>
    fill(figure.root, {
      z: decimal(z, 1),
      p: nats(sigmoid(z)),
      entropy: nats(entropyPull(z)),
      squared: nats(squaredPull(z)),
    });
  figure.offer(scoreActions(slider, tell));
}
