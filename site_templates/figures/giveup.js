// One neuron trained on the corners of XOR: its weights shrink to nothing.

import { Player } from "../scripts/controls/player.js";
import { fill } from "../scripts/dom.js";
import { drawPull, drawWeightArrow } from "../scripts/draw/arrow.js";
import { countRight, drawVerdicts, tally } from "../scripts/draw/corners.js";
import { classColour, drawNote } from "../scripts/draw/marks.js";
import { decimal } from "../scripts/format.js";
import { chancesAt } from "../scripts/model/networks.js";
import { pullOf, verdictOn } from "../scripts/model/pulls.js";
import { asStep } from "../scripts/model/runs.js";
import { word } from "../scripts/words.js";

/** @param {import("../scripts/figure.js").Figure} figure */
export function giveupFigure(figure) {
  void figure.requestRuns(([run]) => {
    const player = new Player(figure);
    const { plane } = player;
    const { points } = run.data;
    plane.over = () => {
      const { net } = player.frame ?? run.origin;
      drawVerdicts(plane, net, (point) =>
        word("corners.guess", { guess: decimal(chancesAt(net, point)[1]) }),
      );
      drawWeightArrow(plane.surface, net.weights);
      for (const point of points) {
        const stroke = { colour: classColour(plane.surface, point.y), width: 3 };
        const towards = drawPull(plane.surface, net.weights, pullOf(net, [point]), stroke);
        if (verdictOn(net, point) === "wrong")
          drawNote(plane.surface, word("corners.hardest"), [-0.4, 1.05], { towards });
      }
      if (countRight(net, points) === null)
        drawNote(plane.surface, word("corners.cancel"), [0, -0.25]);
    };
    player.onFrame = ({ net }) => {
      const [b, w1, w2] = Array.from(net.weights, (weight) => decimal(weight));
      fill(figure.root, { w1, w2, b, right: tally(countRight(net, points), points) });
    };
    player.show(run);
    figure.offer({ ...player.timeline.actions, set: ({ step }) => player.show(run, asStep(step)) });
  });
}
