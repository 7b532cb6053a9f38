// The reader's own try at the corners of XOR, with one line.

import { fill, find, part } from "../scripts/dom.js";
import { addNeuronHandles, inHundredths } from "../scripts/draw/arrow.js";
import { countRight, drawVerdicts, tally } from "../scripts/draw/corners.js";
import { DOTTED, classColour, drawLabel, drawLines, drawNote } from "../scripts/draw/marks.js";
import { Plane } from "../scripts/draw/plane.js";
import { Surface } from "../scripts/draw/surface.js";
import { drawChartAxes } from "../scripts/draw/ticks.js";
import { cycle } from "../scripts/figure.js";
import { decimal } from "../scripts/format.js";
import { guessingLoss } from "../scripts/model/datasets.js";
import { loneNeuron, measure, scoreAt } from "../scripts/model/networks.js";
import { pointLoss } from "../scripts/model/numerics.js";
import { verdictOn } from "../scripts/model/pulls.js";
import { finish } from "../scripts/scheduler.js";
import { word } from "../scripts/words.js";

/** @typedef {import("../scripts/model/numerics.js").Net} Net */

/** @param {Net} net @param {import("../scripts/model/datasets.js").Point} point */
const lossAt = (net, point) => pointLoss(scoreAt(net, point), point.y);

/** @param {import("../scripts/figure.js").Figure} figure */
export function challengeFigure(figure) {
  const { root } = figure;
  void figure.requestRuns(([{ data, origin }]) => {
    const { points } = data;
    let { net } = origin;
    let [best, proving] = [0, false];
    const plane = new Plane(part(root, "plane"));
    plane.under = () => proving && drawDiagonals(plane);
    plane.over = () => {
      drawVerdicts(plane, net, (point) =>
        word("corners.loss", { loss: decimal(lossAt(net, point)) }),
      );
      if (proving) drawNote(plane.surface, word("corners.centre"), [0.1, -1], { towards: [0, 0] });
    };
    const canvas = find(part(root, "bars"), "canvas", HTMLCanvasElement);
    const chart = new Surface(canvas, () => drawBars(chart, net, data));

    /** Weights, or "proof". @param {number[] | "proof"} chosen @param {boolean} own Whether the reader found it. */
    const set = (chosen, own = false) => {
      proving = chosen === "proof";
      if (chosen !== "proof") net = loneNeuron(chosen);
      const right = countRight(net, points);
      if (own) best = Math.max(best, right ?? 0);
      const touches = points.some((point) => verdictOn(net, point) === "undecided");
      const state =
        right === null ? "blank" : right === 3 ? "found" : touches ? "touching" : "hint";
      const reading = word(`corners.${state}`);
      fill(root, { right: tally(right, points), best: tally(best, points), reading });
      plane.show(net);
      chart.redraw();
    };
    addNeuronHandles(
      plane,
      () => [...net.weights],
      (chosen) => set(chosen, true),
    );
    plane.setData(data);
    const start = inHundredths([...net.weights]);
    set(start, true);
    const tour = [start, figure.facts.three, "proof", [0, 0, 0]];
    figure.offer({ set, ...cycle(tour, set) });
  });
}

/** A line through the points of each class. @param {Plane} plane */
function drawDiagonals({ surface, points }) {
  for (const y of [0, 1]) {
    const line = points.filter((point) => point.y === y).map(({ x1, x2 }) => [x1, x2]);
    drawLines(surface, [line], { colour: classColour(surface, y), width: 2.5 });
  }
}

/** Each point's loss, and their mean. @param {Surface} chart @param {Net} net @param {import("../scripts/model/datasets.js").Dataset} data */
function drawBars(chart, net, data) {
  const { context, colours } = chart;
  const bars = data.points.map((point) => ({
    loss: lossAt(net, point),
    colour: classColour(chart, point.y),
    text: "↙↘↖↗"[+(point.x1 > 0) + 2 * +(point.x2 > 0)],
  }));
  const { loss } = finish(measure(net, data.points));
  bars.push({ loss, colour: colours.ink, text: word("corners.mean") });
  const top = Math.max(3, 1.15 * Math.max(...bars.map((bar) => bar.loss)));
  const across = bars.map(({ text }, at) => ({ at, text }));
  drawChartAxes(chart, [-0.5, bars.length + 0.8], [0, top], { across });
  const guess = guessingLoss(data);
  const level = [-0.5, bars.length - 0.5].map((x) => [x, guess]);
  drawLines(chart, [level], { colour: colours.muted, width: 1.5, dash: DOTTED });
  const text = word("corners.guessing", { loss: decimal(guess) });
  drawNote(chart, text, [Infinity, guess], { colour: colours.muted });
  bars.forEach(({ loss: height, colour }, i) => {
    const [left, right] = [chart.x(i - 0.3), chart.x(i + 0.3)];
    context.fillStyle = colour;
    context.fillRect(left, chart.y(height), right - left, chart.y(0) - chart.y(height));
    drawLabel(chart, decimal(height), [i, height], { shift: [0, -0.7] });
  });
}
