// The tug of war: each class's pulls laid end to end, and what is left over, which makes the step.

import { Player } from "../scripts/controls/player.js";
import { fill, find, part } from "../scripts/dom.js";
import { drawPull, drawWeightArrow } from "../scripts/draw/arrow.js";
import { classColour, drawArrow, drawDisc, drawLabel, drawLines } from "../scripts/draw/marks.js";
import { Surface } from "../scripts/draw/surface.js";
import { decimal, factor } from "../scripts/format.js";
import { pullOf } from "../scripts/model/pulls.js";
import { asStep, readLesson } from "../scripts/model/runs.js";
import { word } from "../scripts/words.js";

/** @typedef {number[][]} Rope Its knots: the sum of the pulls so far, on b, w₁ and w₂. */
/** @typedef {{ropes: Rope[], balanced: boolean}} Tug Each class's rope, at one frame. */

/** @param {Rope} rope */
function endOf(rope) {
  return rope[rope.length - 1];
}

/** @param {import("../scripts/figure.js").Figure} figure */
export function pullsFigure(figure) {
  const { root } = figure;
  void figure.request(["run-0", "ropes"], (chunk, /** @type {{frames: Tug[]}} */ { frames }) => {
    const [run] = readLesson(chunk);
    const player = new Player(figure);
    const { plane } = player;
    const frame = () => player.frame ?? run.origin;
    const tug = () => frames[player.timeline.index];
    plane.under = () =>
      run.data.points.forEach((point) => {
        const { x1, x2, y } = point;
        const [error] = pullOf(frame().net, [point]);
        const colour = classColour(plane.surface, y);
        const radius = plane.radius * (1 + 2.2 * Math.abs(error));
        drawDisc(plane.surface, [x1, x2], radius, { colour, alpha: 0.35 });
      });
    plane.over = () => {
      const { weights } = frame().net;
      drawWeightArrow(plane.surface, weights);
      tug().ropes.forEach((rope, y) => {
        const colour = classColour(plane.surface, y);
        drawPull(plane.surface, weights, endOf(rope), { colour, width: 2.5 });
      });
    };

    // One scale for the whole run, so that a rope which shortens is seen to.
    const knots = frames.flatMap(({ ropes }) => ropes.flat());
    const ranges = [0, 1, 2].map((i) => {
      const values = knots.map((knot) => knot[i]);
      return [Math.min(...values), Math.max(...values)];
    });
    const charts = Object.entries({ "on-w": drawOnW, "on-b": drawOnB }).map(([name, draw]) => {
      const canvas = find(part(root, name), "canvas", HTMLCanvasElement);
      /** @type {Surface} */
      const chart = new Surface(canvas, () => draw(chart, tug(), ranges));
      return chart;
    });
    player.onFrame = ({ net, data }) => {
      const [b, w1, w2] = Array.from(net.weights, (weight) => decimal(weight));
      const [db, dw1, dw2] = pullOf(net, data.points).map(
        (own) => run.settings.learning_rate * own,
      );
      fill(root, { w1, w2, b, dw1: decimal(dw1), dw2: decimal(dw2), db: factor(db) });
      charts.forEach((chart) => chart.redraw());
    };
    player.show(run);
    figure.offer({ ...player.timeline.actions, set: ({ step }) => player.show(run, asStep(step)) });
  });
}

/** @param {Surface} surface @param {number[][]} knots @param {number} y */
function drawRope(surface, knots, y) {
  const stroke = { colour: classColour(surface, y), width: 2 };
  knots.slice(1).forEach((knot, i) => drawArrow(surface, knots[i], knot, stroke));
}

/** On equal scales, so that directions are those of the plane. @param {Surface} surface @param {Tug} tug @param {number[][]} ranges */
function drawOnW(surface, { ropes, balanced }, [, ...ranges]) {
  const { colours, em, width, height } = surface;
  const unit = Math.min(
    (width - 9 * em) / (ranges[0][1] - ranges[0][0]),
    (height - 2 * em) / (ranges[1][1] - ranges[1][0]),
  );
  const [across, up] = [width, height].map((side, i) =>
    [-1, 1].map((sign) => (ranges[i][0] + ranges[i][1] + (sign * side) / unit) / 2),
  );
  surface.map(across, up);
  const ends = ropes.map((rope) => endOf(rope).slice(1));
  const left = ends[0].map((own, axis) => own + ends[1][axis]);
  const sides = [[ends[0], left, ends[1]]];
  if (!balanced) drawLines(surface, sides, { colour: colours.rule });
  ropes.forEach((rope, y) => {
    const knots = rope.map((knot) => knot.slice(1));
    drawRope(surface, knots, y);
    const side = ends[y][0] > ends[1 - y][0] ? 1 : -1;
    const style = { shift: [0.6 * side, 0], bold: true, colour: classColour(surface, y) };
    drawLabel(surface, word(`pull.team_${y}`), ends[y], {
      ...style,
      align: side > 0 ? "left" : "right",
    });
  });
  drawDisc(surface, [0, 0], 0.35 * em, { colour: colours.accent });
  drawLabel(surface, word("pull.tip"), [0, 0], {
    colour: colours.accent,
    align: "right",
    shift: [-0.6, -0.8],
  });
  drawArrow(surface, [0, 0], left, { colour: colours.ink, width: 3 });
  const text = word(balanced ? "pull.balanced" : "pull.left_over");
  drawLabel(surface, text, left, { align: "left", shift: [0.6, 0.6], bold: true });
}

/** @param {Surface} surface @param {Tug} tug @param {number[][]} ranges */
function drawOnB(surface, { ropes }, [range]) {
  const { colours, em } = surface;
  const reach = Math.max(...range.map(Math.abs));
  surface.map([-reach, reach], [-2, 1], [4, 0, 4, 0]);
  ropes.forEach((rope, y) => {
    const knots = rope.map(([b]) => [b, 0]);
    drawRope(surface, knots, y);
    const style = { shift: [y ? 0.5 : -0.5, 0], colour: colours.muted };
    drawLabel(surface, word(`pull.bias_${y}`), endOf(knots), {
      ...style,
      align: y ? "left" : "right",
    });
  });
  drawDisc(surface, [0, 0], 0.35 * em, { colour: colours.accent });
  const left = endOf(ropes[0])[0] + endOf(ropes[1])[0];
  drawArrow(surface, [0, -1], [left, -1], { colour: colours.ink, width: 3 });
}
