// A probe on the plane, and its way through one neuron with every number worked out.

import { addHandle } from "../scripts/controls/handle.js";
import { clamp, fill, find, part } from "../scripts/dom.js";
import { inHundredths, lineOf } from "../scripts/draw/arrow.js";
import { DOTTED, curveOf, drawDisc, drawLines, drawNote } from "../scripts/draw/marks.js";
import { Plane } from "../scripts/draw/plane.js";
import { Surface } from "../scripts/draw/surface.js";
import { PROBABILITY_TICKS, drawChartAxes } from "../scripts/draw/ticks.js";
import { cycle } from "../scripts/figure.js";
import { decimal, factor, grouped } from "../scripts/format.js";
import { sigmoid } from "../scripts/model/activations.js";
import { loneNeuron, scoreAt } from "../scripts/model/networks.js";
import { verdictOn } from "../scripts/model/pulls.js";
import { RULES } from "../scripts/model/rules.js";
import { word } from "../scripts/words.js";

/** @param {import("../scripts/figure.js").Figure} figure */
export function neuronFigure(figure) {
  const { root } = figure;
  void figure.requestRuns(([{ data, origin }]) => {
    const weights = inHundredths([...origin.net.weights]);
    const net = loneNeuron(weights);
    const [b, w1, w2] = weights.map((weight) => grouped(weight).replace(/^−.*/, "($&)"));
    fill(root, { w1, w2, b, bias: grouped(weights[0]) });
    for (const i of [1, 2])
      tint(root, `wire-${i}`, weights[i]).strokeWidth = String(
        clamp(1.3 * Math.abs(weights[i]), 1, 8),
      );
    let probe = { x1: figure.options.probe[0], x2: figure.options.probe[1] };

    const plane = new Plane(part(root, "plane"));
    plane.over = () => {
      const { surface } = plane;
      const line = lineOf(weights);
      if (line) {
        const towards = line.at(line.offset, -0.95);
        drawNote(surface, word("neuron.boundary"), line.at(line.offset - 0.5, -0.8), { towards });
        drawNote(surface, word("neuron.above"), line.at(2));
        drawNote(surface, word("neuron.below"), line.at(-2));
      }
      const said = word(`neuron.${verdictOn(net, { ...probe, y: 1 })}`);
      const place = [probe.x1, probe.x2 + (probe.x2 < -0.9 ? 0.2 : -0.2)];
      drawNote(surface, said, place, { colour: surface.colours.accent });
    };
    const chart = new Surface(find(part(root, "curve"), "canvas", HTMLCanvasElement), () => {
      const z = scoreAt(net, probe);
      const { ink, accent } = chart.colours;
      drawChartAxes(chart, [-6.6, 6.6], [0, 1], { up: PROBABILITY_TICKS });
      drawLines(chart, [curveOf(chart, sigmoid)], { colour: ink, width: 2 });
      const guide = [z, z, chart.across[0]].map((x, i) => [x, i && sigmoid(z)]);
      drawLines(chart, [guide], { colour: accent, width: 1.8, dash: DOTTED });
      drawDisc(chart, guide[1], 0.5 * chart.em, { colour: accent });
    });

    /** Rounded, so that the sum on show is exact. @param {import("../scripts/model/datasets.js").Place} to */
    const move = (to) => {
      const [x1, x2] = inHundredths([to.x1, to.x2]);
      probe = { x1, x2 };
      const z = scoreAt(net, probe);
      tint(root, "output", z).fillOpacity = String(1.4 * RULES.wash * Math.abs(2 * sigmoid(z) - 1));
      fill(root, { in1: decimal(x1), in2: decimal(x2), x1: factor(x1), x2: factor(x2) });
      fill(root, { z: decimal(z), p: decimal(sigmoid(z)) });
      plane.surface.redraw();
      chart.redraw();
    };
    addHandle(plane, "probe", () => probe, move);
    plane.setData(data);
    plane.show(net);
    move(probe);
    const tour = [probe, { x1: 0.9, x2: 0.6 }, { x1: 0.5, x2: -0.5 }, { x1: -0.7, x2: -0.1 }];
    figure.offer({ set: move, ...cycle(tour, move) });
  });
}

/** Give a part of the diagram the colour of a sign. @param {HTMLElement} root @param {string} name @param {number} value */
function tint(root, name, value) {
  const { style } = find(root, `[data-part="${name}"]`, SVGElement);
  style.setProperty("--class", `var(--class-${+(value > 0)})`);
  return style;
}
