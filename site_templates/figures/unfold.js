// The plane as a sheet that two hidden units bend, until one line splits XOR.

import { part } from "../scripts/dom.js";
import { finish } from "../scripts/scheduler.js";
import { word } from "../scripts/words.js";
import { withPoints } from "../scripts/model/datasets.js";
import { coordinate, sampleField } from "../scripts/model/field.js";
import { biasIndex, loneNeuron, outputsAt } from "../scripts/model/networks.js";
import { asStep, readLesson, scoreFrame } from "../scripts/model/runs.js";
import { drawHeat } from "../scripts/draw/heatmap.js";
import { drawLines, drawNote, drawPoints } from "../scripts/draw/marks.js";
import { Plane } from "../scripts/draw/plane.js";
import { Player } from "../scripts/controls/player.js";

/** @typedef {import("../scripts/model/field.js").Line} Line */
/** @typedef {import("../scripts/draw/surface.js").Surface} Surface */

/** @param {number} count */
function spread(count) {
  return Array.from({ length: count }, (_, i) => coordinate(i, count));
}

/** Graph paper, as lines with enough corners to bend. */
function graphPaper() {
  return spread(11).flatMap((fixed) => [
    spread(41).map((t) => [fixed, t]),
    spread(41).map((t) => [t, fixed]),
  ]);
}

/** Its four outer lines, joined into one. @param {Line[]} paper */
function rimOf(paper) {
  const [left, bottom, right, top] = [...paper.slice(0, 2), ...paper.slice(-2)];
  return [...bottom, ...right, ...[...left, ...top].reverse()];
}

/** @param {Surface} surface @param {Line[]} paper */
function drawPaper(surface, paper) {
  drawLines(surface, paper, { colour: surface.colours.muted, width: 0.8, alpha: 0.5 });
}

/** The heatmap, within a rim. @param {Surface} surface @param {import("../scripts/model/field.js").Field} field @param {Line} rim */
function drawSheet(surface, field, rim) {
  const { context } = surface;
  context.save();
  context.beginPath();
  for (const [across, up] of rim) context.lineTo(surface.x(across), surface.y(up));
  context.clip();
  drawHeat(surface, field);
  context.restore();
}

/** @param {import("../scripts/figure.js").Figure} figure */
export function unfoldFigure(figure) {
  void figure.request(["run-0", "clouds"], (chunk, clouds) => {
    const [trained] = readLesson(chunk);
    const run = { ...trained, data: withPoints(trained.data, clouds.points, []) };
    const player = new Player(figure);
    player.alter = ({ step, net }) => finish(scoreFrame(step, net, run.data));
    const paper = graphPaper();
    const space = new Plane(part(figure.root, "space"));
    space.setData({ ...run.data, points: [], features: ["h₁", "h₂"] });
    const parted = () => player.frame?.accuracy === 1;

    const { plane } = player;
    plane.under = () => drawPaper(plane.surface, paper);
    plane.over = () => parted() && drawNote(plane.surface, word("unfold.curve"), [0, 0]);
    space.over = () => {
      if (!player.frame) return;
      const { surface } = space;
      const { net } = player.frame;
      const carry = (/** @type {number[]} */ [x1, x2]) => outputsAt(net, { x1, x2 }).slice(2, 4);
      const bent = paper.map((line) => line.map(carry));
      const output = loneNeuron(net.weights.subarray(biasIndex(net, 2, 0)));
      const field = finish(sampleField(output, 72));
      drawSheet(surface, field, rimOf(bent));
      drawPaper(surface, bent);
      const points = run.data.points.map(({ x1, x2, y }) => {
        [x1, x2] = carry([x1, x2]);
        return { x1, x2, y };
      });
      drawPoints(surface, points, space.radiusFor(points));
      drawLines(surface, field.lines, { colour: surface.colours.ink, width: 1.9 });
      const line = field.lines[0] ?? [];
      const towards = parted() ? line[line.length >> 1] : undefined;
      const note = word(parted() ? "unfold.line" : "unfold.not_yet");
      drawNote(surface, note, parted() ? [0.6, -0.6] : [1.2, -1.2], { towards });
    };
    player.onFrame = () => space.surface.redraw();
    player.show(run, Infinity);
    figure.offer({ ...player.timeline.actions, set: ({ step }) => player.show(run, asStep(step)) });
  });
}
