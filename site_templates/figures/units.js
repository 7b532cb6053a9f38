// Four hidden units, each one a soft half-plane, adding up to a boundary.

import { fill, find, findAll } from "../scripts/dom.js";
import { finish } from "../scripts/scheduler.js";
import { sampleField } from "../scripts/model/field.js";
import { signed } from "../scripts/format.js";
import { biasIndex, outputsAt, upToUnit } from "../scripts/model/networks.js";
import { drawUnit, sampleUnits } from "../scripts/draw/heatmap.js";
import { DASHED, drawLines } from "../scripts/draw/marks.js";
import { Picture } from "../scripts/draw/picture.js";
import { Player } from "../scripts/controls/player.js";
import { scoreFrame } from "../scripts/model/runs.js";

/** @param {import("../scripts/figure.js").Figure} figure */
export function unitsFigure(figure) {
  void figure.requestRuns((runs) => {
    const player = new Player(figure);
    /** @type {import("../scripts/draw/heatmap.js").Sheet} */
    let sheet = finish(sampleUnits(runs[0].frames[0].net, 48));
    const units = findAll(figure.root, '[data-part="unit"]').map((root, unit) => {
      const picture = new Picture(find(root, "canvas", HTMLCanvasElement));
      const own = {
        root,
        picture,
        on: find(root, "input", HTMLInputElement),
        lines: /** @type {number[][][]} */ ([]),
      };
      const { surface } = picture;
      picture.under = () => drawUnit(surface, sheet, 2 + unit, surface.box);
      picture.over = () =>
        drawLines(surface, own.lines, { colour: surface.colours.ink, dash: DASHED });
      own.on.addEventListener("change", () => player.draw());
      return own;
    });
    player.plane.under = () => {
      const { surface } = player.plane;
      const lines = units.flatMap(({ on, lines }) => (on.checked ? lines : []));
      drawLines(surface, lines, { colour: surface.colours.ink, dash: DASHED, alpha: 0.6 });
    };

    player.alter = (frame) => {
      const { net } = frame;
      const output = biasIndex(net, 2, 0);
      units.forEach(({ root }, unit) =>
        fill(root, { weight: signed(net.weights[output + 1 + unit], 1) }),
      );
      // A unit that is switched off is held at its output in the centre, which joins the bias.
      const weights = net.weights.slice();
      const centre = outputsAt(net, { x1: 0, x2: 0 }).slice(2);
      units.forEach(({ on }, unit) => {
        if (on.checked) return;
        weights[output] += weights[output + 1 + unit] * centre[unit];
        weights[output + 1 + unit] = 0;
      });
      fill(figure.root, { bias: signed(weights[output], 1) });
      if (units.every(({ on }) => on.checked)) return frame;
      return finish(scoreFrame(frame.step, { ...net, weights }, frame.data));
    };
    player.onFrame = ({ net }) => {
      sheet = finish(sampleUnits(net, 48));
      units.forEach((own, unit) => {
        own.lines = finish(sampleField(upToUnit(net, 1, unit), 8)).lines;
        own.picture.surface.redraw();
      });
    };

    const chosenRun = () =>
      runs.find(({ origin }) => origin.net.activation === activation.get()) ?? runs[0];
    /** @param {number} [step] */
    const show = (step) => player.show(chosenRun(), step);
    const activation = figure.choice("activation", () => show());
    show(Infinity);
    /** The `count` units with the largest weights stay on. */
    const set = (/** @type {{activation: string, count: number}} */ chosen) => {
      activation.set(chosen.activation);
      const { net } = chosenRun().frames[chosenRun().frames.length - 1];
      const sizes = [...net.weights.subarray(biasIndex(net, 2, 0) + 1)].map(Math.abs);
      units.forEach(
        ({ on }, unit) =>
          (on.checked = sizes.filter((size) => size > sizes[unit]).length < chosen.count),
      );
      show(Infinity);
    };
    figure.offer({ ...player.timeline.actions, set });
  });
}
