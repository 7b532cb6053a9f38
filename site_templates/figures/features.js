// One neuron on several datasets, trained afresh on whichever features are switched on.

import { fill, find, findAll, part } from "../scripts/dom.js";
import { decimal, percent } from "../scripts/format.js";
import { Errand, finish } from "../scripts/scheduler.js";
import { word } from "../scripts/words.js";
import { sampleField } from "../scripts/model/field.js";
import { measure } from "../scripts/model/networks.js";
import { isSolved } from "../scripts/model/outcomes.js";
import { Trainer } from "../scripts/model/training.js";
import { drawUnit, sampleUnits } from "../scripts/draw/heatmap.js";
import { featureName } from "../scripts/draw/legend.js";
import { Picture } from "../scripts/draw/picture.js";

/** @typedef {import("../scripts/model/runs.js").Run} Run */

/** Of the largest weight. A smaller term is left out of the sum on show. */
const LEAST_SHARE = 0.1;
/** What a clicker goes through, before it switches everything on. */
const TOUR = [
  ["x1", "x2"],
  ["x1", "x2", "x1*x2"],
  ["x1", "x2", "x1*x2", "x1^2", "x2^2"],
];

/** The score as a sum, without its small terms. @param {Float64Array} weights @param {string[]} features */
function asSum(weights, features) {
  const names = ["", ...features.map((name) => `\u00a0${featureName(name)}`)];
  const least = Math.max(0.05, LEAST_SHARE * Math.max(...weights.map(Math.abs)));
  const terms = names.flatMap((name, i) => {
    const [sign, size] = [weights[i] < 0 ? "−" : "+", Math.abs(weights[i])];
    return size < least ? [] : `${sign}\u00a0${decimal(size, 1)}${name}`;
  });
  return `z ≈ ${terms.join(" ").replace(/^\+\s|^(−)\s/, "$1") || 0}`;
}

/**
 * Train as `run` was trained but on these features, and show the result.
 * @param {Run} run @param {string[]} features @param {HTMLElement} panel @param {Picture} picture
 */
function* train({ data, settings, frames }, features, panel, picture) {
  const weights = new Float64Array(features.length + 1);
  const start = { sizes: [features.length, 1], activation: "linear", weights, features };
  const trainer = new Trainer({ net: start, step: 0 }, data.points, /** @type {any} */ (settings));
  while (trainer.step < frames[frames.length - 1].step && trainer.advance()) yield;
  const { net } = trainer.state();
  const { accuracy, balanced } = yield* measure(net, data.points);
  picture.field = yield* sampleField(net, 110);
  const solved = isSolved(balanced) && !picture.field.undecided;
  const verdict = picture.field.undecided ? "undecided" : solved ? "solved" : "right";
  fill(panel, {
    verdict: word(`features.${verdict}`, { accuracy: percent(accuracy) }),
    score: asSum(net.weights, features),
  });
  find(panel, '[data-show="verdict"]', HTMLElement).classList.toggle("solved", solved);
  picture.surface.redraw();
}

/** @param {import("../scripts/figure.js").Figure} figure */
export function featuresFigure(figure) {
  void figure.requestRuns((runs) => {
    const shelf = part(figure.root, "features");
    const boxes = [...shelf.querySelectorAll("input")];
    const sheet = finish(sampleUnits(runs[0].origin.net, 40));
    shelf.querySelectorAll("canvas").forEach((canvas, row) => {
      const tile = new Picture(canvas);
      tile.under = () => drawUnit(tile.surface, sheet, row, tile.surface.box);
    });
    const panels = findAll(figure.root, '[data-part="trial"]');
    const pictures = panels.map((panel, i) => {
      const picture = new Picture(find(panel, "canvas", HTMLCanvasElement));
      return Object.assign(picture, { points: runs[i].data.points });
    });

    const errand = new Errand();
    const chosen = () => boxes.filter(({ checked }) => checked).map(({ value }) => value);
    /** @param {string[]} features */
    function* trainAll(features) {
      for (const [i, run] of runs.entries()) yield* train(run, features, panels[i], pictures[i]);
      figure.form.ariaBusy = "false";
    }
    const show = () => {
      figure.form.ariaBusy = "true";
      errand.cancel();
      errand.request(trainAll(chosen()));
    };
    /** @param {string[]} features */
    const set = (features) => {
      boxes.forEach((box) => (box.checked = features.includes(box.value)));
      show();
    };
    shelf.addEventListener("change", show);
    show();

    const tour = [...TOUR, boxes.map(({ value }) => value)];
    figure.offer({
      set,
      rewind: () => set(tour[0]),
      step: (direction) => {
        const ahead = tour.filter(({ length }) => (length - chosen().length) * direction > 0);
        const next = ahead.at(direction > 0 ? 0 : -1);
        if (next) set(next);
        return next !== undefined;
      },
    });
  });
}
