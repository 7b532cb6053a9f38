// The weight arrow, the points projected onto it, and the sigmoid along it.

import { fill, find, input, onNumber, part, showValue } from "../scripts/dom.js";
import { addNeuronHandles, inHundredths, lineOf } from "../scripts/draw/arrow.js";
import { classColour, curveOf, drawLines, drawNote, drawPoints } from "../scripts/draw/marks.js";
import { Plane } from "../scripts/draw/plane.js";
import { Surface } from "../scripts/draw/surface.js";
import { PROBABILITY_TICKS, drawChartAxes } from "../scripts/draw/ticks.js";
import { cycle } from "../scripts/figure.js";
import { decimal } from "../scripts/format.js";
import { chancesAt, loneNeuron } from "../scripts/model/networks.js";
import { word } from "../scripts/words.js";

/** @typedef {import("../scripts/model/datasets.js").Point} Point */

const CHART_REACH = 1.4;
/** The side of the square that marks a right angle. */
const SQUARE = 0.09;

/** @param {import("../scripts/figure.js").Figure} figure */
export function weightsFigure(figure) {
  const { root } = figure;
  void figure.requestRuns(([{ data, origin }]) => {
    /** (b, w₁, w₂), exactly as the fields show them. */
    let weights = inHundredths([...origin.net.weights]);
    /** What the slider scales, so that its rounding never adds up and turns the line. */
    let unscaled = weights;
    const plane = new Plane(part(root, "plane"));
    plane.under = () => drawProjection(plane, weights);
    const canvas = find(part(root, "curve"), "canvas", HTMLCanvasElement);
    const chart = new Surface(canvas, () => drawRamp(chart, weights, data.points));

    const fields = ["b", "w1", "w2"].map((name) => input(root, name));
    const confidence = input(root, "confidence");
    /** @param {number[]} chosen */
    const show = (chosen) => {
      weights = chosen;
      fields.forEach((field, i) => showValue(field, String(weights[i])));
      const length = lineOf(weights)?.length ?? 0;
      confidence.disabled = length === 0;
      fill(root, { confidence: decimal(length), offset: whereabouts(weights, plane.edge) });
      plane.show(loneNeuron(weights));
      chart.redraw();
    };
    /** @param {number[]} chosen */
    const set = (chosen) => {
      show((unscaled = chosen));
      confidence.value = String(lineOf(chosen)?.length ?? 0);
    };
    fields.forEach((field, i) => onNumber(field, (value) => set(weights.with(i, value))));
    confidence.addEventListener("input", () => {
      const scale = confidence.valueAsNumber / (lineOf(unscaled)?.length ?? 1);
      show(inHundredths(unscaled.map((weight) => scale * weight)));
    });
    addNeuronHandles(plane, () => weights, set);
    plane.setData(data);
    set(weights);
    const [b, w1, w2] = weights;
    const tour = [weights, [b, -w2, w1], [b + 2.5, w1, w2], weights.map((weight) => 4 * weight)];
    figure.offer({ set, ...cycle(tour.map(inHundredths), set) });
  });
}

/** A sentence on where the line is. @param {number[]} weights @param {number} edge */
function whereabouts(weights, edge) {
  const line = lineOf(weights);
  if (!line) return word("weights.no_line");
  if (Math.abs(line.offset) > edge * (Math.abs(line.u1) + Math.abs(line.u2)))
    return word("weights.out_of_sight");
  return word("weights.offset", { offset: decimal(line.offset) });
}

/** The arrow's axis, each point's way to it, and the right angle. @param {Plane} plane @param {number[]} weights */
function drawProjection({ surface, points }, weights) {
  const line = lineOf(weights);
  if (!line) return;
  const { at, offset, u1, u2 } = line;
  drawLines(surface, [[at(-2), at(2)]], { colour: surface.colours.accent, alpha: 0.7 });
  for (const { x1, x2, y } of points) {
    const drop = [[x1, x2], at(u1 * x1 + u2 * x2)];
    drawLines(surface, [drop], { colour: classColour(surface, y), alpha: 0.5 });
  }
  if (Math.abs(offset) > 1) return;
  const square = [at(offset, SQUARE), at(offset + SQUARE, SQUARE), at(offset + SQUARE)];
  drawLines(surface, [square], { colour: surface.colours.ink });
  drawNote(surface, word("weights.square"), at(offset + 0.45, 0.8), { towards: square[1] });
}

/** ŷ along the arrow, with every point on it. @param {Surface} chart @param {number[]} weights @param {Point[]} points */
function drawRamp(chart, weights, points) {
  const { u1, u2, offset } = lineOf(weights) ?? { u1: 1, u2: 0, offset: Infinity };
  const net = loneNeuron(weights);
  const output = (/** @type {number} */ far) => chancesAt(net, { x1: far * u1, x2: far * u2 })[1];
  drawChartAxes(chart, [-CHART_REACH, CHART_REACH], [0, 1], { up: PROBABILITY_TICKS });
  if (Math.abs(offset) < CHART_REACH) {
    drawLines(chart, [[0, 1].map((y) => [offset, y])], { colour: chart.colours.ink, width: 1.5 });
    const beside = offset + (offset > 0.6 ? -0.55 : 0.55);
    drawNote(chart, word("weights.line"), [beside, 0.25], { towards: [offset, 0.25] });
  }
  drawLines(chart, [curveOf(chart, output)], { colour: chart.colours.accent, width: 2 });
  const projected = points.map(({ x1, x2, y }) => {
    const far = u1 * x1 + u2 * x2;
    return { x1: far, x2: output(far), y };
  });
  drawPoints(chart, projected, 0.36 * chart.em);
}
