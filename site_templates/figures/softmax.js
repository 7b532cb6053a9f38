// A probe among three classes' arrows, with softmax worked out.

import { fill, findAll, part } from "../scripts/dom.js";
import { cycle } from "../scripts/figure.js";
import { decimal } from "../scripts/format.js";
import { finish } from "../scripts/scheduler.js";
import { word } from "../scripts/words.js";
import { readDataset } from "../scripts/model/datasets.js";
import { chancesAt, measure, scoresAt } from "../scripts/model/networks.js";
import { addHandle } from "../scripts/controls/handle.js";
import { drawArrow, drawNote, drawPoints } from "../scripts/draw/marks.js";
import { Plane } from "../scripts/draw/plane.js";

/** @typedef {import("../scripts/model/datasets.js").Place} Place */

/** @param {import("../scripts/draw/surface.js").Surface} surface @param {number[][]} tips */
function drawArrows(surface, tips) {
  tips.forEach((tip, y) => {
    drawArrow(surface, [0, 0], tip, { colour: surface.colours.classes[y], width: 3 });
    const [x1, x2] = tip.map((part) => part * (1 + 0.13 / Math.hypot(...tip)));
    drawPoints(surface, [{ x1, x2, y }], 0.45 * surface.em);
    drawNote(surface, word("softmax.wins", { name: y }), [x1, x2 + 0.2 * Math.sign(x2)]);
  });
}

/** @param {import("../scripts/figure.js").Figure} figure */
export function softmaxFigure(figure) {
  void figure.request(["plane"], (chunk) => {
    const { root } = figure;
    /** @type {number[][]} */
    const arrows = figure.options.arrows;
    const weights = Float64Array.from(arrows.flatMap((arrow) => [0, ...arrow]));
    const net = { sizes: [2, arrows.length], activation: "linear", weights };
    const plane = new Plane(part(root, "plane"));
    const [x1, x2] = figure.options.probe;
    let probe = { x1, x2 };

    const show = () => {
      const y = Number(truth.get());
      const [scores, chances] = [scoresAt(net, probe), chancesAt(net, probe)];
      const powers = scores.map((z) => decimal(Math.exp(z)));
      findAll(root, '[data-part="class"]').forEach((row, c) => {
        const label = +(c === y);
        row.style.setProperty("--share", `${100 * chances[c]}%`);
        fill(row, { score: decimal(scores[c]), power: powers[c], chance: decimal(chances[c]) });
        fill(row, { label: String(label), error: decimal(chances[c] - label) });
      });
      // Of the numbers as shown, so that the column adds up.
      const total = scores.reduce((sum, z) => sum + Number(Math.exp(z).toFixed(2)), 0);
      const loss = decimal(finish(measure(net, [{ ...probe, y }])).loss);
      fill(root, { total: decimal(total), truth: String(y), loss });
      fill(part(root, "working"), { power: powers[y], chance: decimal(chances[y]) });
      plane.surface.redraw();
    };
    /** Rounded, so that the scores on show are exact. @param {Place & {truth?: number}} to */
    const move = (to) => {
      probe = { x1: Number(to.x1.toFixed(2)), x2: Number(to.x2.toFixed(2)) };
      if (to.truth !== undefined) truth.set(String(to.truth));
      show();
    };
    const truth = figure.choice("truth", show);
    plane.over = () => drawArrows(plane.surface, figure.facts.tips);
    addHandle(plane, "probe", () => probe, move);
    plane.setData({ ...readDataset(chunk), points: [] });
    plane.show(net);
    move({ ...probe, truth: 1 });
    const along = arrows.map(([w1, w2]) => ({ x1: w1 / 10, x2: w2 / 10 }));
    figure.offer({ set: move, ...cycle([probe, ...along.reverse(), { x1: 0, x2: 0 }], move) });
  });
}
