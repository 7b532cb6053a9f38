// One step on four points, as a table that can be checked by hand.

import { Player } from "../scripts/controls/player.js";
import { fill, findAll } from "../scripts/dom.js";
import { drawLabel, drawNote } from "../scripts/draw/marks.js";
import { lineOf } from "../scripts/draw/arrow.js";
import { decimal } from "../scripts/format.js";
import { asStep, readLesson } from "../scripts/model/runs.js";
import { word } from "../scripts/words.js";

/** @param {import("../scripts/figure.js").Figure} figure */
export function tableFigure(figure) {
  const { form } = figure;
  void figure.request(["run-0", "cells"], (chunk, /** @type {{steps: number[][]}} */ { steps }) => {
    const [run] = readLesson(chunk);
    const { points } = run.data;
    const rows = findAll(form, "tbody tr");
    const cells = findAll(form, "[data-cell]");
    const player = new Player(figure);
    const { surface } = player.plane;
    // The ghost is always one step ahead, so its dashed line is where the table's step leads.
    const ahead = run.frames.slice(1).map((frame) => ({ ...frame, step: frame.step - 1 }));
    player.ghost = { ...run, frames: ahead };
    player.plane.over = () => {
      points.forEach(({ x1, x2 }, i) => {
        const letter = rows[i].firstElementChild?.textContent ?? "";
        drawLabel(surface, letter, [x1, x2], { shift: [x1 > 0 ? -1.4 : 1.4, 0], bold: true });
      });
      const next = lineOf([...ahead[player.timeline.index].net.weights]);
      const towards = next?.at(next.offset, next.u1 > 0 ? 0.8 : -0.8);
      if (towards)
        drawNote(surface, word("worked.next"), [towards[0] + 0.6, towards[1] - 0.4], { towards });
    };

    player.onFrame = ({ step }) => {
      cells.forEach((cell, i) => (cell.textContent = decimal(steps[step][i])));
      fill(form, { now: String(step), next: String(step + 1) });
    };
    const shown = { ...run, frames: run.frames.slice(0, -1) };
    player.timeline.clicks = ahead.length;
    player.show(shown);
    figure.offer({
      ...player.timeline.actions,
      set: ({ step }) => player.show(shown, asStep(step)),
    });
  });
}
