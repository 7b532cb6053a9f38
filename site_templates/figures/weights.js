// The weight arrow, the points projected onto it, and the sigmoid along it.

import { fill, find, input, onNumber, part, showValue } from "../scripts/dom.js";
import { cycle } from "../scripts/figure.js";
import { decimal } from "../scripts/format.js";
import { loneNeuron } from "../scripts/model/networks.js";
import { sigmoid } from "../scripts/model/activations.js";
import { addNeuronHandles } from "../scripts/draw/arrow.js";
import { classColour, curveOf, drawLabel, drawLines, drawPoints } from "../scripts/draw/marks.js";
import { Plane } from "../scripts/draw/plane.js";
import { Surface } from "../scripts/draw/surface.js";
import { PROBABILITY_TICKS, drawChartAxes } from "../scripts/draw/ticks.js";

/** @param {import("../scripts/figure.js").Figure} figure */
export function weightsFigure(figure) {
  void figure.requestRuns(([{ data, origin }]) => {
    const { root } = figure;
    /** @type {number[]} (b, w₁, w₂) */
    let weights = [...origin.net.weights];
    const length = () => Math.hypot(weights[1], weights[2]);
    const direction = () => (length() ? [weights[1] / length(), weights[2] / length()] : [1, 0]);
    /** @param {import("../scripts/model/datasets.js").Place} place */
    const along = ({ x1, x2 }) => direction()[0] * x1 + direction()[1] * x2;

    const plane = new Plane(part(root, "plane"));
    plane.under = () => {
      const { surface } = plane;
      if (!length()) return;
      const foot = (/** @type {number} */ distance) => direction().map((unit) => unit * distance);
      drawLines(surface, [[foot(-2), foot(2)]], { colour: surface.colours.accent, alpha: 0.7 });
      for (const point of data.points) {
        const drop = [[point.x1, point.x2], foot(along(point))];
        drawLines(surface, [drop], { colour: classColour(surface, point.y), alpha: 0.5 });
      }
    };
    const chart = new Surface(find(part(root, "curve"), "canvas", HTMLCanvasElement), () => {
      const output = (/** @type {number} */ distance) => sigmoid(length() * distance + weights[0]);
      const line = -weights[0] / length();
      drawChartAxes(chart, [-1.4, 1.4], [0, 1], { up: PROBABILITY_TICKS });
      if (Math.abs(line) < 1.4) {
        drawLines(
          chart,
          [
            [
              [line, 0],
              [line, 1],
            ],
          ],
          { colour: chart.colours.ink, width: 1.5 },
        );
        const [align, side] = line > 0.7 ? ["right", -1] : ["left", 1];
        drawLabel(chart, "the line", [line, 0.12], {
          align: /** @type {CanvasTextAlign} */ (align),
          shift: [0.4 * side, 0],
        });
      }
      drawLines(chart, [curveOf(chart, output)], { colour: chart.colours.accent, width: 2 });
      const projected = data.points.map((point) => ({
        ...point,
        x1: along(point),
        x2: output(along(point)),
      }));
      drawPoints(chart, projected, 0.36 * chart.em);
    });

    const fields = ["b", "w1", "w2"].map((name) => input(root, name));
    const confidence = input(root, "confidence");
    /** @param {number[]} chosen */
    const set = (chosen) => {
      weights = chosen;
      fields.forEach((field, i) => showValue(field, weights[i].toFixed(2)));
      confidence.value = String(length());
      confidence.disabled = length() === 0;
      fill(root, { length: decimal(length()), offset: decimal(-weights[0] / length()) });
      plane.show(loneNeuron(weights));
      chart.redraw();
    };
    fields.forEach((field, i) => onNumber(field, (value) => set(weights.with(i, value))));
    confidence.addEventListener("input", () => {
      const scale = confidence.valueAsNumber / length();
      set(weights.map((weight) => scale * weight));
    });
    addNeuronHandles(plane, () => weights, set);
    plane.setData(data);
    set(weights);
    const [b, w1, w2] = weights;
    const tour = [weights, [b, -w2, w1], [b + 2.5, w1, w2], weights.map((weight) => 4 * weight)];
    figure.offer({ set, step: cycle(tour, set) });
  });
}
