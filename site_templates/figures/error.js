// How hard one point pulls under cross-entropy, and under squared error.

import { fill, input, part } from "../scripts/dom.js";
import { decimal, nats } from "../scripts/format.js";
import { sigmoid } from "../scripts/model/activations.js";
import { DASHED } from "../scripts/draw/marks.js";
import { addScoreChart, scoreActions } from "../scripts/draw/scored.js";

/** |dℓ/dz| for a point of class 1. @param {number} z */
const entropyPull = (z) => 1 - sigmoid(z);
/** The same for ℓ = (ŷ − y)². @param {number} z */
const squaredPull = (z) => 2 * (1 - sigmoid(z)) ** 2 * sigmoid(z);

/** @param {import("../scripts/figure.js").Figure} figure */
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
