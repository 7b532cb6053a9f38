// The tug of war: each point's pull on w and on b, and their mean, which is the next step.

import { fill, find, part } from "../scripts/dom.js";
import { decimal, signed } from "../scripts/format.js";
import { scoreAt } from "../scripts/model/networks.js";
import { sigmoid } from "../scripts/model/activations.js";
import { drawWeightArrow } from "../scripts/draw/arrow.js";
import {
  classColour,
  drawArrow,
  drawDisc,
  drawLabel,
  drawLines,
  drawPoints,
} from "../scripts/draw/marks.js";
import { Player } from "../scripts/controls/player.js";
import { Surface } from "../scripts/draw/surface.js";
import { drawTicks, roundTicks } from "../scripts/draw/ticks.js";

/** @typedef {import("../scripts/model/datasets.js").Point & {b: number}} Pull On w₁, on w₂ and on b. */

/**
 * −(ŷ − y) times each point's input.
 * @param {import("../scripts/model/runs.js").Frame} frame @returns {Pull[]}
 */
export function pullsAt({ net, data }) {
  return data.points.map((point) => {
    const b = point.y - sigmoid(scoreAt(net, point));
    return { x1: b * point.x1, x2: b * point.x2, b, y: point.y };
  });
}

/** @param {Pull[]} pulls */
export function meanPull(pulls) {
  const mean = (/** @type {"x1" | "x2" | "b"} */ of) =>
    pulls.reduce((sum, pull) => sum + pull[of], 0) / pulls.length;
  return { x1: mean("x1"), x2: mean("x2"), b: mean("b") };
}

/** @param {import("../scripts/figure.js").Figure} figure */
export function pullsFigure(figure) {
  void figure.requestRuns(([run]) => {
    const { root } = figure;
    const player = new Player(figure);
    const { plane } = player;
    let pulls = pullsAt(run.frames[0]);
    plane.under = () =>
      run.data.points.forEach(({ x1, x2, y }, i) => {
        const radius = plane.radius * (1 + 3 * Math.abs(pulls[i].b));
        drawDisc(plane.surface, [x1, x2], radius, {
          colour: classColour(plane.surface, y),
          alpha: 0.35,
        });
      });
    plane.over = () => player.frame && drawWeightArrow(plane.surface, player.frame.net.weights);

    const canvasOf = (/** @type {string} */ name) =>
      find(part(root, name), "canvas", HTMLCanvasElement);
    const onW = new Surface(canvasOf("on-w"), () => drawPullsOnW(onW, pulls));
    const onB = new Surface(canvasOf("on-b"), () => drawPullsOnB(onB, pulls));
    player.onFrame = (frame) => {
      pulls = pullsAt(frame);
      const mean = meanPull(pulls);
      const [b, w1, w2] = [...frame.net.weights].map((weight) => decimal(weight));
      fill(root, { w1, w2, b, dw1: signed(mean.x1), dw2: signed(mean.x2), db: signed(mean.b) });
      onW.redraw();
      onB.redraw();
    };
    player.show(run);
    figure.offer({ ...player.timeline.actions, set: ({ step }) => player.show(run, step) });
  });
}

/** All from one origin, on equal scales. @param {Surface} surface @param {Pull[]} pulls */
function drawPullsOnW(surface, pulls) {
  const { colours, em } = surface;
  const [across, up] = [
    [-0.2, 1],
    [-0.3, 0.9],
  ];
  surface.map(across, up, [2.6, 0.9, 0, 1.7]);
  drawLines(surface, [across.map((x) => [x, 0]), up.map((y) => [0, y])], { colour: colours.rule });
  drawTicks(surface, roundTicks(across[0], across[1], 3), roundTicks(up[0], up[1], 3));
  for (const { x1, x2, y } of pulls) {
    drawLines(
      surface,
      [
        [
          [0, 0],
          [x1, x2],
        ],
      ],
      { colour: classColour(surface, y), alpha: 0.55 },
    );
  }
  drawPoints(surface, pulls, 0.27 * em);
  const { x1, x2 } = meanPull(pulls);
  drawArrow(surface, [0, 0], [x1, x2], { colour: colours.ink, width: 3 });
  drawLabel(surface, "mean", [0, 0], { shift: [-0.6, 1.1], bold: true });
}

/** Each point is a row. @param {Surface} surface @param {Pull[]} pulls */
function drawPullsOnB(surface, pulls) {
  const { colours, em } = surface;
  surface.map([-1, 1], [-4, pulls.length], [0.8, 0.9, 0.8, 1.7]);
  drawLines(surface, [surface.up.map((y) => [0, y])], { colour: colours.rule });
  drawTicks(surface, roundTicks(-1, 1, 2), []);
  const rows = pulls
    .toSorted((p, q) => p.y - q.y)
    .map(({ b, y }, row) => ({ x1: b, x2: row + 0.5, y }));
  for (const { x1, x2, y } of rows) {
    drawLines(
      surface,
      [
        [
          [0, x2],
          [x1, x2],
        ],
      ],
      { colour: classColour(surface, y), alpha: 0.55 },
    );
  }
  drawPoints(surface, rows, 0.22 * em);
  const { b } = meanPull(pulls);
  drawArrow(surface, [0, -2.3], [b, -2.3], { colour: colours.ink, width: 3 });
  drawLabel(surface, "mean", [Math.max(b, 0), -2.3], {
    align: "left",
    shift: [0.5, 0],
    bold: true,
  });
}
