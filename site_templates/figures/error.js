// One point's loss against its score, and how steep that is, under two kinds of loss.

import { slide } from "../scripts/controls/sliding.js";
import { fill, find, input, part } from "../scripts/dom.js";
import { DASHED, curveOf, drawDisc, drawLines, drawNote } from "../scripts/draw/marks.js";
import { Surface } from "../scripts/draw/surface.js";
import { PROBABILITY_TICKS, drawChartAxes } from "../scripts/draw/ticks.js";
import { decimal } from "../scripts/format.js";
import { ACTIVATIONS, sigmoid } from "../scripts/model/activations.js";
import { loneNeuron } from "../scripts/model/networks.js";
import { pointLoss } from "../scripts/model/numerics.js";
import { pullOf } from "../scripts/model/pulls.js";
import { word } from "../scripts/words.js";

const SCORES = [-6, 6];

/** Of a class-1 point. @param {number} z */
const loss = (z) => pointLoss(z, 1);
/** The size of dℓ/dz. @param {number} z */
const steepness = (z) => pullOf(loneNeuron([z, 0, 0]), [{ x1: 0, x2: 0, y: 1 }])[0];
/** The same for ℓ = (ŷ − y)². @param {number} z */
const squaredSteepness = (z) => 2 * (1 - sigmoid(z)) * ACTIVATIONS.sigmoid.slope(z, sigmoid(z));

/** @param {import("../scripts/figure.js").Figure} figure */
export function errorFigure(figure) {
  const { root } = figure;
  const slider = input(root, "score");
  const charts = Object.entries({ loss: drawTangent, curve: drawSteepness }).map(([name, draw]) => {
    const canvas = find(part(root, name), "canvas", HTMLCanvasElement);
    /** @type {Surface} */
    const chart = new Surface(canvas, () => draw(chart, slider.valueAsNumber));
    return chart;
  });
  const { to, step, rewind } = slide(slider, -1, (z) => {
    const p = Number(sigmoid(z).toFixed(3));
    fill(root, { score: decimal(z, 1), p: decimal(p, 3), slope: decimal(p - 1, 3) });
    charts.forEach((chart) => chart.redraw());
  });
  figure.offer({ step, rewind, set: ({ z }) => to(z) });
}

/** @param {Surface} chart @param {number} z */
function drawTangent(chart, z) {
  const { ink, accent } = chart.colours;
  drawChartAxes(chart, SCORES, [0, 6.2]);
  drawLines(chart, [curveOf(chart, loss)], { colour: ink, width: 2 });
  const tangent = [-1.8, 1.8].map((run) => [z + run, loss(z) - run * steepness(z)]);
  chart.inside(() => drawLines(chart, [tangent], { colour: accent, width: 2.5 }));
  drawDisc(chart, [z, loss(z)], 0.45 * chart.em, { colour: accent });
  const text = word("slope.slope", { slope: decimal(-steepness(z), 3) });
  drawNote(chart, text, [z + 3, loss(z) + 1.5], { towards: [z, loss(z)], colour: accent });
}

/** @param {Surface} chart @param {number} z */
function drawSteepness(chart, z) {
  const { ink, muted, accent } = chart.colours;
  drawChartAxes(chart, SCORES, [0, 1], { up: PROBABILITY_TICKS });
  drawLines(chart, [curveOf(chart, squaredSteepness)], { colour: muted, width: 2, dash: DASHED });
  drawLines(chart, [curveOf(chart, steepness)], { colour: ink, width: 2 });
  const towards = [-4.7, squaredSteepness(-4.7)];
  drawNote(chart, word("slope.gives_up"), [-4.2, 0.38], { towards, colour: muted });
  drawNote(chart, word("slope.slack"), [4, 0.38], { towards: [4.7, steepness(4.7)] });
  drawDisc(chart, [z, squaredSteepness(z)], 0.35 * chart.em, { colour: muted });
  drawDisc(chart, [z, steepness(z)], 0.45 * chart.em, { colour: accent });
}
