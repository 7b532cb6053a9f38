// The loss of one guess, against the probability that it gave the true class.

import { slide } from "../scripts/controls/sliding.js";
import { fill, find, input, part } from "../scripts/dom.js";
import { DOTTED, drawDisc, drawLines, drawNote } from "../scripts/draw/marks.js";
import { Surface } from "../scripts/draw/surface.js";
import { drawChartAxes, roundTicks } from "../scripts/draw/ticks.js";
import { decimal } from "../scripts/format.js";
import { word } from "../scripts/words.js";

const TOP = 5;

/** @param {import("../scripts/figure.js").Figure} figure */
export function lossFigure(figure) {
  const { root } = figure;
  const slider = input(root, "chance");
  /** @type {{curve: number[][], notes: Record<string, number[][]>}} */
  const { curve, notes } = figure.facts;
  const lossOf = (/** @type {number} */ chance) => curve.find(([at]) => at === chance)?.[1] ?? NaN;
  const chart = new Surface(find(part(root, "curve"), "canvas", HTMLCanvasElement), () => {
    const { ink, accent } = chart.colours;
    const chance = slider.valueAsNumber;
    drawChartAxes(chart, [0, 1], [0, TOP], { up: roundTicks(0, TOP) });
    chart.inside(() => drawLines(chart, [curve], { colour: ink, width: 2 }));
    for (const [name, [towards, place]] of Object.entries(notes))
      drawNote(chart, word(`slope.${name}`, { loss: decimal(towards[1]) }), place, { towards });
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
