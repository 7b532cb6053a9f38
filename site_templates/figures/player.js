// One run: its boundary, its numbers and its loss, and on request its network.

import { PlaneCursor } from "../scripts/controls/cursor.js";
import { Player } from "../scripts/controls/player.js";
import { Diagram } from "../scripts/draw/diagram.js";
import { asStep } from "../scripts/model/runs.js";

/** @param {import("../scripts/figure.js").Figure} figure */
export function playerFigure(figure) {
  const { root, options } = figure;
  void figure.requestRuns(([run]) => {
    const player = new Player(figure);
    if (options.network) {
      const diagram = new Diagram(root, player.plane);
      new PlaneCursor(player.plane, { move: (place) => diagram.follow(place) });
      player.onFrame = ({ net, data }) => diagram.show(net, data);
    }
    /** A phrase gives a `step`, and whether to show the `test` points. */
    const set = (/** @type {{step?: unknown, test?: boolean}} */ { step, test }) => {
      if (player.testSwitch && test !== undefined) player.testSwitch.checked = test;
      player.show(run, asStep(step));
    };
    set({ step: options.step });
    if (options.play) player.timeline.begin();
    figure.offer({ ...player.timeline.actions, set });
  });
}
