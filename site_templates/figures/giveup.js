// One neuron trained on XOR: its weights shrink to nothing.

import { fill } from "../scripts/dom.js";
import { decimal } from "../scripts/format.js";
import { drawWeightArrow } from "../scripts/draw/arrow.js";
import { Player } from "../scripts/controls/player.js";

/** @param {import("../scripts/figure.js").Figure} figure */
export function giveupFigure(figure) {
  void figure.requestRuns(([run]) => {
    const player = new Player(figure);
    player.plane.over = () =>
      player.frame && drawWeightArrow(player.plane.surface, player.frame.net.weights);
    player.onFrame = ({ net }) => {
      const [b, w1, w2] = [...net.weights].map((weight) => decimal(weight));
      fill(figure.root, { w1, w2, b });
    };
    player.show(run);
    figure.offer({ ...player.timeline.actions, set: ({ step }) => player.show(run, step) });
  });
}
