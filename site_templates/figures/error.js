// One point's loss against its score, and how steep that is, under two kinds of loss.

import { slide } from "../scripts/controls/sliding.js";
import { fill, find, input, nearest, part } from "../scripts/dom.js";
import { DASHED, drawDisc, drawLines, drawNote } from "../scripts/draw/marks.js";
import { Surface } from "../scripts/draw/surface.js";
import { PROBABILITY_TICKS, drawChartAxes } from "../scripts/draw/ticks.js";
import { decimal } from "../scripts/format.js";
import { word } from "../scripts/words.js";

/** @typedef {Record<"loss" | "steepness" | "squared", number[][]>} Curves From site/figures/error.py. */

const SCORES = [-6, 6];

/** A curve's corner at a score. @param {number[][]} curve @param {number} z */
function at(curve, z) {
  const scores = curve.map(([score]) => score);
  return curve[nearest(scores, z)];
}

/** @param {import("../scripts/figure.js").Figure} figure */
export function errorFigure(figure) {
  const { root } = figure;
  void figure.request(["curves"], (/** @type {Curves} */ curves) => {
    const slider = input(root, "score");
    const painters = { loss: drawTangent, curve: drawSteepness };
    const charts = Object.entries(painters).map(([name, draw]) => {
      const canvas = find(part(root, name), "canvas", HTMLCanvasElement);
      /** @type {Surface} */
      const chart = new Surface(canvas, () => draw(chart, curves, slider.valueAsNumber));
      return chart;
    });
    const { to, step, rewind } = slide(slider, -1, (z) => {
      const slope = -at(curves.steepness, z)[1].toFixed(3);
      fill(root, { score: decimal(z, 1), p: decimal(1 + slope, 3), slope: decimal(slope, 3) });
      charts.forEach((chart) => chart.redraw());
    });
    figure.offer({ step, rewind, set: ({ z }) => to(z) });
  });
}

/** @param {Surface} chart @param {Curves} curves @param {number} z */
function drawTangent(chart, curves, z) {
  const { ink, accent } = chart.colours;
  const [loss, slope] = [at(curves.loss, z)[1], -at(curves.steepness, z)[1]];
  drawChartAxes(chart, SCORES, [0, 6.2]);
  drawLines(chart, [curves.loss], { colour: ink, width: 2 });
  const tangent = [-1.8, 1.8].map((run) => [z + run, loss + run * slope]);
  chart.inside(() => drawLines(chart, [tangent], { colour: accent, width: 2.5 }));
  drawDisc(chart, [z, loss], 0.45 * chart.em, { colour: accent });
  const text = word("slope.slope", { slope: decimal(slope, 3) });
  drawNote(chart, text, [z + 3, loss + 1.5], { towards: [z, loss], colour: accent });
}

/** @param {Surface} chart @param {Curves} curves @param {number} z */
function drawSteepness(chart, { steepness, squared }, z) {
  const { ink, muted, accent } = chart.colours;
  drawChartAxes(chart, SCORES, [0, 1], { up: PROBABILITY_TICKS });
  drawLines(chart, [squared], { colour: muted, width: 2, dash: DASHED });
  drawLines(chart, [steepness], { colour: ink, width: 2 });
  const towards = at(squared, -4.7);
  drawNote(chart, word("slope.gives_up"), [-4.2, 0.38], { towards, colour: muted });
  drawNote(chart, word("slope.slack"), [4, 0.38], { towards: at(steepness, 4.7) });
  drawDisc(chart, at(squared, z), 0.35 * chart.em, { colour: muted });
  drawDisc(chart, at(steepness, z), 0.45 * chart.em, { colour: accent });
}
