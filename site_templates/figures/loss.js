// The loss of one guess, against the probability that it gave the true class.

import { slide } from "../scripts/controls/sliding.js";
import { fill, find, input, part } from "../scripts/dom.js";
import { DOTTED, drawDisc, drawLines, drawNote } from "../scripts/draw/marks.js";
import { Surface } from "../scripts/draw/surface.js";
import { drawChartAxes, roundTicks } from "../scripts/draw/ticks.js";
import { decimal } from "../scripts/format.js";
import { sigmoid } from "../scripts/model/activations.js";
import { pointLoss } from "../scripts/model/numerics.js";
import { word } from "../scripts/words.js";

const TOP = 5;

/** @param {number} chance */
const lossOf = (chance) => pointLoss(Math.log(chance / (1 - chance)), 1);

/** @param {import("../scripts/figure.js").Figure} figure */
export function lossFigure(figure) {
  const { root } = figure;
  const slider = input(root, "chance");
  // Even steps of the score crowd the samples where the curve is steep.
  const scores = Array.from({ length: 140 }, (_, i) => i / 10 - 6);
  const curve = scores.map((z) => [sigmoid(z), pointLoss(z, 1)]);
  const chart = new Surface(find(part(root, "curve"), "canvas", HTMLCanvasElement), () => {
    const { ink, accent } = chart.colours;
    const chance = slider.valueAsNumber;
    drawChartAxes(chart, [0, 1], [0, TOP], { up: roundTicks(0, TOP) });
    chart.inside(() => drawLines(chart, [curve], { colour: ink, width: 2 }));
    const notes = { wrong: [0.02, 0.32, 4.5], unsure: [0.5, 0.5, 2.5], right: [0.97, 0.9, 1.5] };
    for (const [name, [at, ...place]] of Object.entries(notes)) {
      const text = word(`slope.${name}`, { loss: decimal(lossOf(at)) });
      drawNote(chart, text, place, { towards: [at, lossOf(at)] });
    }
    const guide = [chance, chance, 0].map((x, i) => [x, i && lossOf(chance)]);
    drawLines(chart, [guide], { colour: accent, width: 1.8, dash: DOTTED });
    drawDisc(chart, guide[1], 0.5 * chart.em, { colour: accent });
  });
  const { to, step, rewind } = slide(slider, 0.2, (chance) => {
    fill(root, { chance: decimal(chance), loss: decimal(lossOf(chance)) });
    chart.redraw();
  });
  figure.offer({ step, rewind, set: ({ chance }) => to(chance) });
}
