// One step on four points, as a table that can be checked by hand.

import { fill, findAll } from "../scripts/dom.js";
import { decimal } from "../scripts/format.js";
import { scoreAt } from "../scripts/model/networks.js";
import { sigmoid } from "../scripts/model/activations.js";
import { drawLabel } from "../scripts/draw/marks.js";
import { Player } from "../scripts/controls/player.js";
import { meanPull, pullsAt } from "./pulls.js";

/** @param {import("../scripts/figure.js").Figure} figure */
export function tableFigure(figure) {
  void figure.requestRuns(([run]) => {
    const { root } = figure;
    const player = new Player(figure);
    const { plane } = player;
    // The ghost is always one step ahead, so its dashed line is where the table's step leads.
    const ahead = run.frames.slice(1).map((frame) => ({ ...frame, step: frame.step - 1 }));
    player.ghost = { ...run, frames: ahead };
    plane.over = () =>
      run.data.points.forEach(({ x1, x2 }, i) => {
        drawLabel(plane.surface, "ABCD"[i], [x1, x2], {
          shift: [x1 > 0 ? -1.4 : 1.4, 0],
          bold: true,
        });
      });

    /** @param {Element} row @param {number[]} values */
    const write = (row, values) =>
      findAll(row, "[data-cell]").forEach((cell, i) => (cell.textContent = decimal(values[i])));
    player.onFrame = (frame) => {
      const pulls = pullsAt(frame);
      findAll(root, "tbody tr").forEach((row, i) => {
        const z = scoreAt(frame.net, run.data.points[i]);
        write(row, [z, sigmoid(z), -pulls[i].x1, -pulls[i].x2, -pulls[i].b]);
      });
      const [mean, now, next] = findAll(root, "tfoot tr");
      const { x1, x2, b } = meanPull(pulls);
      const inTableOrder = (/** @type {Float64Array} */ w) => [w[1], w[2], w[0]];
      write(mean, [-x1, -x2, -b]);
      write(now, inTableOrder(frame.net.weights));
      write(next, inTableOrder(ahead[frame.step].net.weights));
      fill(root, { now: String(frame.step), next: String(frame.step + 1) });
    };
    player.show({ ...run, frames: run.frames.slice(0, -1) });
    figure.offer(player.timeline.actions);
  });
}
