// A probe on the plane, with its score and probability worked out.

import { fill, find, part } from "../scripts/dom.js";
import { cycle } from "../scripts/figure.js";
import { decimal, factor } from "../scripts/format.js";
import { loneNeuron, scoreAt } from "../scripts/model/networks.js";
import { sigmoid } from "../scripts/model/activations.js";
import { addHandle } from "../scripts/controls/handle.js";
import { DOTTED, curveOf, drawDisc, drawLines } from "../scripts/draw/marks.js";
import { Plane } from "../scripts/draw/plane.js";
import { Surface } from "../scripts/draw/surface.js";
import { PROBABILITY_TICKS, drawChartAxes } from "../scripts/draw/ticks.js";

/** @param {import("../scripts/figure.js").Figure} figure */
export function neuronFigure(figure) {
  void figure.requestRuns(([{ data, origin }]) => {
    const weights = [...origin.net.weights];
    const [x1, x2] = figure.options.probe;
    const net = loneNeuron(weights);
    const [b, w1, w2] = weights;
    let probe = { x1, x2 };
    const plane = new Plane(part(figure.root, "plane"));
    const chart = new Surface(find(part(figure.root, "curve"), "canvas", HTMLCanvasElement), () => {
      const z = scoreAt(net, probe);
      const { ink, accent } = chart.colours;
      drawChartAxes(chart, [-6.5, 6.5], [0, 1], { up: PROBABILITY_TICKS });
      drawLines(chart, [curveOf(chart, sigmoid)], { colour: ink, width: 2 });
      const guide = [
        [z, 0],
        [z, sigmoid(z)],
        [chart.across[0], sigmoid(z)],
      ];
      drawLines(chart, [guide], { colour: accent, width: 1.8, dash: DOTTED });
      drawDisc(chart, guide[1], 0.5 * chart.em, { colour: accent });
    });

    /** Rounded, so that the sum on show is exact. @param {import("../scripts/model/datasets.js").Place} to */
    const move = (to) => {
      probe = { x1: Number(to.x1.toFixed(2)), x2: Number(to.x2.toFixed(2)) };
      const z = scoreAt(net, probe);
      const side = Math.abs(z) < 1e-9 ? "neither" : z > 0 ? "positive" : "negative";
      part(figure.root, "side").dataset.side = side;
      fill(figure.root, {
        w1: decimal(w1, 0),
        w2: decimal(w2, 0),
        b: decimal(-b, 1),
        x1: factor(probe.x1),
        x2: factor(probe.x2),
        z: decimal(z),
        p: decimal(sigmoid(z)),
      });
      plane.surface.redraw();
      chart.redraw();
    };
    addHandle(plane, "probe", () => probe, move);
    plane.setData(data);
    plane.show(net);
    move(probe);
    const tour = [probe, { x1: 0.9, x2: 0.8 }, { x1: 0.5, x2: -0.5 }, { x1: -0.7, x2: -0.1 }];
    figure.offer({ set: move, step: cycle(tour, move) });
  });
}
