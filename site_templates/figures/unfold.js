// The plane carried into a two-unit hidden space, where one line splits XOR.

import { fill, input, part, prefersStillness } from "../scripts/dom.js";
import { finish } from "../scripts/scheduler.js";
import { coordinate, sampleField } from "../scripts/model/field.js";
import { biasIndex, loneNeuron, outputsAt } from "../scripts/model/networks.js";
import { drawHeat } from "../scripts/draw/heatmap.js";
import { drawLabel, drawLines, drawPoints } from "../scripts/draw/marks.js";
import { Plane } from "../scripts/draw/plane.js";
import { Player } from "../scripts/controls/player.js";

const UNFOLD_MS = 1400;

/** Graph paper, as lines with enough corners to bend. */
function graphPaper() {
  const spread = (/** @type {number} */ count) =>
    Array.from({ length: count }, (_, i) => coordinate(i, count));
  return spread(11).flatMap((fixed) => [
    spread(61).map((t) => [fixed, t]),
    spread(61).map((t) => [t, fixed]),
  ]);
}

/** @param {import("../scripts/figure.js").Figure} figure */
export function unfoldFigure(figure) {
  void figure.requestRuns(([run]) => {
    const { root } = figure;
    const player = new Player(figure);
    const slider = input(root, "unfold");
    const paper = graphPaper();
    const space = new Plane(part(root, "space"));
    space.setData({ ...run.data, points: [] });

    /** @param {Plane} plane @param {import("../scripts/model/datasets.js").Point[]} points */
    const letter = ({ surface }, points) =>
      points.forEach(({ x1, x2 }, i) => {
        // Two corners may land on one spot, so their letters go on different sides.
        drawLabel(surface, "ABCD"[i], [x1, x2], {
          shift: i < 2 ? [-1.5 * Math.sign(x1), 0] : [0, 1.5 * Math.sign(x2)],
          bold: true,
        });
      });
    player.plane.under = () => {
      drawLines(player.plane.surface, paper, {
        colour: player.plane.surface.colours.muted,
        alpha: 0.3,
      });
    };
    player.plane.over = () => letter(player.plane, run.data.points);
    space.over = () => {
      if (!player.frame) return;
      const { surface } = space;
      const { net } = player.frame;
      const t = slider.valueAsNumber;
      /** @param {number[]} place */
      const carry = ([x1, x2]) => {
        const [, , h1, h2] = outputsAt(net, { x1, x2 });
        return [x1 + t * (h1 - x1), x2 + t * (h2 - x2)];
      };
      // Each space's own heatmap is true only at its own end of the slider.
      const field = finish(sampleField(net, 72));
      const split = finish(sampleField(loneNeuron(net.weights.subarray(biasIndex(net, 2, 0))), 72));
      surface.context.globalAlpha = Math.max(0, 4 * Math.abs(t - 0.5) - 1) ** 2;
      drawHeat(surface, t < 0.5 ? field : split);
      surface.context.globalAlpha = 1;
      const { ink, muted } = surface.colours;
      drawLines(
        surface,
        paper.map((line) => line.map(carry)),
        { colour: muted, alpha: 0.4 - 0.33 * t ** 4 },
      );
      drawLines(surface, t < 1 ? field.lines.map((line) => line.map(carry)) : split.lines, {
        colour: ink,
        width: 1.9,
      });
      const points = run.data.points.map(({ x1, x2, y }) => {
        [x1, x2] = carry([x1, x2]);
        return { x1, x2, y };
      });
      drawPoints(surface, points, space.radius);
      letter(space, points);
    };

    const draw = () => {
      const t = slider.valueAsNumber;
      const [across, up] = ["₁", "₂"].map((i) =>
        t === 0 ? `x${i}` : t === 1 ? `h${i}` : `x${i} → h${i}`,
      );
      fill(space.root, { across, up });
      space.surface.redraw();
    };
    let glide = 0;
    slider.addEventListener("input", () => {
      cancelAnimationFrame(glide);
      draw();
    });
    /** @param {number} to */
    const slide = (to, from = slider.valueAsNumber, start = performance.now()) => {
      cancelAnimationFrame(glide);
      const done = prefersStillness() ? 1 : Math.min(1, (performance.now() - start) / UNFOLD_MS);
      slider.value = String(from + done * (to - from));
      draw();
      if (done < 1) glide = requestAnimationFrame(() => slide(to, from, start));
    };
    player.onFrame = draw;
    player.show(run, Infinity);
    figure.offer({
      ...player.timeline.actions,
      // A clicker unfolds the trained network; before the end, it steps through training.
      step: (direction) => {
        const sliding = player.timeline.atEnd && slider.valueAsNumber !== +(direction > 0);
        if (sliding) slide(+(direction > 0));
        else player.timeline.actions.step(direction);
      },
      set: () => {
        player.show(run, Infinity);
        slide(1, 0);
      },
    });
  });
}
