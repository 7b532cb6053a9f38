// One score, read by a neuron, a support-vector machine and a thermostat.

import { fill, input, part } from "../scripts/dom.js";
import { decimal, percent, signed } from "../scripts/format.js";
import { sigmoid } from "../scripts/model/activations.js";
import { addScoreChart, scoreActions } from "../scripts/draw/scored.js";

/** @param {number} z */
const coolingPower = (z) => sigmoid(3 * z);

/** @param {import("../scripts/figure.js").Figure} figure */
export function switchesFigure(figure) {
  const { root } = figure;
  const slider = input(root, "score");
  addScoreChart(part(root, "neuron"), slider, [0, 1], [{ of: sigmoid }]);
  addScoreChart(part(root, "machine"), slider, [-1, 1], [{ of: Math.sign }]);
  addScoreChart(part(root, "thermostat"), slider, [0, 1], [{ of: coolingPower }]);
  const tell = (/** @type {number} */ z) =>
    fill(root, {
      z: decimal(z, 1),
      neuron: decimal(sigmoid(z)),
      machine: z === 0 ? "a tie" : signed(Math.sign(z), 0),
      thermostat: percent(coolingPower(z)),
    });
  figure.offer(scoreActions(slider, tell));
}
