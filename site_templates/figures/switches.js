// One score, read by a neuron, a support-vector machine and a thermostat.

import { slide } from "../scripts/controls/sliding.js";
import { fill, find, input, part } from "../scripts/dom.js";
import { DOTTED, curveOf, drawDisc, drawLabel, drawLines } from "../scripts/draw/marks.js";
import { Surface } from "../scripts/draw/surface.js";
import { PROBABILITY_TICKS, drawChartAxes } from "../scripts/draw/ticks.js";
import { decimal, percent, signed } from "../scripts/format.js";
import { sigmoid } from "../scripts/model/activations.js";
import { word } from "../scripts/words.js";

/** @param {import("../scripts/figure.js").Figure} figure */
export function switchesFigure(figure) {
  const { root, options } = figure;
  const slider = input(root, "score");
  const answer = (/** @type {number} */ sign) => (sign ? signed(sign, 0) : word("switches.tie"));
  const readers = [
    { name: "neuron", of: sigmoid, say: decimal, ticks: PROBABILITY_TICKS },
    {
      name: "machine",
      of: Math.sign,
      say: answer,
      ticks: [-1, 1].map((at) => ({ at, text: answer(at) })),
    },
    {
      name: "thermostat",
      of: (/** @type {number} */ z) => sigmoid(options.steepness * z),
      say: percent,
      ticks: [0, 0.5, 1].map((at) => ({ at, text: percent(at) })),
    },
  ];

  const charts = readers.map(({ name, of, ticks }) => {
    const chart = new Surface(find(part(root, name), "canvas", HTMLCanvasElement), () => {
      const z = slider.valueAsNumber;
      const { ink, muted, accent } = chart.colours;
      const [left, right, low] = [Number(slider.min), Number(slider.max), ticks[0].at];
      drawChartAxes(chart, [left, right], [low, 1], { up: ticks });
      const [below, above] = ["low", "high"].map((end) => word(`switches.${name}.${end}`));
      drawLabel(chart, below, [left, low], { colour: muted, align: "left", shift: [0, -1.1] });
      drawLabel(chart, above, [right, 1], { colour: muted, align: "right", shift: [0, 1.2] });
      drawLines(chart, [chart.up.map((y) => [z, y])], { colour: accent, width: 1.8, dash: DOTTED });
      drawLines(chart, [curveOf(chart, of)], { colour: ink, width: 2 });
      drawDisc(chart, [z, of(z)], 0.45 * chart.em, { colour: accent });
    });
    return chart;
  });

  const { to, step } = slide(slider, 1, (z) => {
    fill(root, { score: decimal(z, 1) });
    for (const { name, of, say } of readers) fill(root, { [name]: say(of(z)) });
    for (const chart of charts) chart.redraw();
  });
  figure.offer({ step, set: ({ z }) => to(z), rewind: () => to(-3.5) });
}
