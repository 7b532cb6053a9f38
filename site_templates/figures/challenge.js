// The reader's own try at XOR, with one line.

import { fill, findAll, part } from "../scripts/dom.js";
import { finish } from "../scripts/scheduler.js";
import { isUndecided } from "../scripts/model/field.js";
import { cycle } from "../scripts/figure.js";
import { decimal, nats } from "../scripts/format.js";
import { loneNeuron, measure, scoreAt } from "../scripts/model/networks.js";
import { pointLoss } from "../scripts/model/numerics.js";
import { addNeuronHandles } from "../scripts/draw/arrow.js";
import { drawDisc, drawLabel } from "../scripts/draw/marks.js";
import { Plane } from "../scripts/draw/plane.js";

/** @param {import("../scripts/figure.js").Figure} figure */
export function challengeFigure(figure) {
  void figure.requestRuns(([{ data, origin }]) => {
    const { root } = figure;
    /** @type {number[]} */
    let weights = [...origin.net.weights];
    let best = 0;
    const scores = () => data.points.map((point) => scoreAt(loneNeuron(weights), point));
    const plane = new Plane(part(root, "plane"));
    plane.over = () =>
      scores().forEach((z, i, all) => {
        const { x1, x2, y } = data.points[i];
        const right = +(z > 0) === y;
        const verdict = isUndecided(Float32Array.from(all))
          ? "undecided"
          : right
            ? "right"
            : "wrong";
        if (verdict === "wrong")
          drawDisc(plane.surface, [x1, x2], 1.9 * plane.radius, {
            colour: plane.surface.colours.ink,
            width: 1.5,
          });
        const side = -Math.sign(x2);
        drawLabel(plane.surface, verdict, [x1, x2], { shift: [0, 2.7 * side - 0.6], bold: true });
        drawLabel(plane.surface, `loss ${decimal(pointLoss(z, y))}`, [x1, x2], {
          shift: [0, 2.7 * side + 0.6],
        });
      });

    /** @param {number[]} chosen @param {boolean} own Whether the reader found it. */
    const set = (chosen, own = false) => {
      weights = chosen;
      const { loss, accuracy } = finish(measure(loneNeuron(weights), data.points));
      const right = isUndecided(Float32Array.from(scores())) ? null : accuracy * data.points.length;
      if (own) best = Math.max(best, right ?? 0);
      fill(root, {
        right: right === null ? "undecided" : `${right} of 4`,
        best: `${best} of 4`,
        loss: nats(loss),
      });
      part(root, "found").hidden = right !== 3;
      part(root, "hint").hidden = right === 3;
      plane.show(loneNeuron(weights));
    };
    addNeuronHandles(
      plane,
      () => weights,
      (chosen) => set(chosen, true),
    );
    plane.setData(data);
    set(weights, true);
    const shown = findAll(root, "[data-case]").map(({ dataset }) => JSON.parse(dataset.case ?? ""));
    figure.offer({ set, step: cycle([weights, ...shown], set) });
  });
}
