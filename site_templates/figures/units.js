// A labelled network whose hidden units, each a soft half-plane, add up to a boundary.

import { fill, find, findAll, part } from "../scripts/dom.js";
import { decimal, signed } from "../scripts/format.js";
import { finish } from "../scripts/scheduler.js";
import { word } from "../scripts/words.js";
import { ACTIVATIONS } from "../scripts/model/activations.js";
import { sampleField } from "../scripts/model/field.js";
import { biasIndex, outputsAt, upToUnit } from "../scripts/model/networks.js";
import { scoreFrame } from "../scripts/model/runs.js";
import { drawUnit, sampleUnits } from "../scripts/draw/heatmap.js";
import { DASHED, curveOf, drawLines, drawNote } from "../scripts/draw/marks.js";
import { Picture } from "../scripts/draw/picture.js";
import { Surface } from "../scripts/draw/surface.js";
import { Player } from "../scripts/controls/player.js";

/** @typedef {import("../scripts/model/numerics.js").Net} Net */

/** @param {HTMLCanvasElement} canvas @param {string} activation */
function showCurve(canvas, activation) {
  const surface = new Surface(canvas, () => {
    const { ink, rule } = surface.colours;
    surface.map([-2.5, 2.5], [-1.75, 1.75]);
    const axes = [surface.across.map((a) => [a, 0]), surface.up.map((h) => [0, h])];
    drawLines(surface, axes, { colour: rule });
    drawLines(surface, [curveOf(surface, ACTIVATIONS[activation].apply)], {
      colour: ink,
      width: 2,
    });
  });
}

/**
 * Join each layer's elements to the next layer's.
 * @param {Surface} surface @param {Net} net @param {HTMLElement[][]} layers
 */
function drawWeights(surface, net, layers) {
  surface.map([0, surface.width], [surface.height, 0]);
  /** An element's offsets are those of its centre. @param {HTMLElement} element @param {number} side */
  const edge = (element, side) => [
    element.offsetLeft + (side * element.offsetWidth) / 2,
    element.offsetTop,
  ];
  layers.slice(1).forEach((units, below) =>
    units.forEach((to, unit) =>
      layers[below].forEach((from, k) => {
        const weight = net.weights[biasIndex(net, below + 1, unit) + 1 + k];
        const colour = surface.colours.classes[+(weight > 0)];
        const stroke = { colour, width: 0.4 + 1.1 * Math.sqrt(Math.abs(weight)), alpha: 0.6 };
        if (weight) drawLines(surface, [[edge(from, 1), edge(to, -1)]], stroke);
      }),
    ),
  );
}

/**
 * A unit that is switched off is held at its output in the centre, which joins the bias.
 * @param {Net} net @param {boolean[]} on @returns {Net}
 */
function withOnly(net, on) {
  const output = biasIndex(net, 2, 0);
  const weights = net.weights.slice();
  const centre = outputsAt(net, { x1: 0, x2: 0 }).slice(2);
  on.forEach((kept, unit) => {
    if (kept) return;
    weights[output] += weights[output + 1 + unit] * centre[unit];
    weights[output + 1 + unit] = 0;
  });
  return { ...net, weights };
}

/** @param {import("../scripts/figure.js").Figure} figure */
export function unitsFigure(figure) {
  void figure.requestRuns((runs) => {
    const { root } = figure;
    const player = new Player(figure);
    const names = runs.map(({ origin }) => origin.net.activation);
    const curves = part(root, "activation").querySelectorAll("canvas");
    curves.forEach((canvas, i) => showCurve(canvas, names[i]));

    const layers = ["input", "unit", "total"].map((name) => findAll(root, `[data-part="${name}"]`));
    const switches = layers[1].map((unit) => find(unit, "input", HTMLInputElement));
    let sheet = finish(sampleUnits(runs[0].origin.net, 48));
    /** @type {import("../scripts/model/field.js").Line[][]} Each unit's. */
    let lines = [];
    const tiles = [...layers[0], ...layers[1]].map((tile, row) => {
      const picture = new Picture(find(tile, "canvas", HTMLCanvasElement));
      const { surface } = picture;
      picture.under = () => drawUnit(surface, sheet, row, surface.box);
      picture.over = () =>
        drawLines(surface, lines[row - 2] ?? [], { colour: surface.colours.ink, dash: DASHED });
      return surface;
    });
    const wires = new Surface(find(root, '[data-part="wires"]', HTMLCanvasElement), () => {
      if (player.frame) drawWeights(wires, player.frame.net, layers);
    });
    const { surface } = player.plane;
    player.plane.under = () => {
      const shown = lines.filter((_, unit) => switches[unit].checked).flat();
      drawLines(surface, shown, { colour: surface.colours.ink, dash: DASHED, alpha: 0.6 });
    };
    player.plane.over = () => drawNote(surface, word("units.lines"), [0, surface.up[0]]);

    player.alter = (frame) => {
      const on = switches.map(({ checked }) => checked);
      if (on.every(Boolean)) return frame;
      return finish(scoreFrame(frame.step, withOnly(frame.net, on), frame.data));
    };
    player.onFrame = ({ net }) => {
      const [bias, ...weights] = net.weights.subarray(biasIndex(net, 2, 0));
      fill(root, { bias: signed(bias, 1) });
      layers[1].forEach((unit, j) => fill(unit, { weight: `× ${decimal(weights[j], 1)}` }));
      sheet = finish(sampleUnits(net, 48));
      lines = weights.map((_, unit) => finish(sampleField(upToUnit(net, 1, unit), 8)).lines);
      [...tiles, wires].forEach((own) => own.redraw());
    };
    part(root, "layers").addEventListener("change", () => player.draw());

    const chosenRun = () => runs[names.indexOf(activation.get())];
    const activation = figure.choice("activation", () => player.show(chosenRun()));
    player.show(chosenRun(), Infinity);

    /** The `count` units with the largest weights stay on. */
    const set = (/** @type {{activation: string, count?: number}} */ chosen) => {
      player.timeline.pause();
      activation.set(chosen.activation);
      const { net } = chosenRun().frames[chosenRun().frames.length - 1];
      const sizes = [...net.weights.subarray(biasIndex(net, 2, 0) + 1)].map(Math.abs);
      const rank = (/** @type {number} */ unit) => sizes.filter((s) => s > sizes[unit]).length;
      switches.forEach((own, unit) => (own.checked = rank(unit) < (chosen.count ?? Infinity)));
      player.show(chosenRun(), Infinity);
    };
    // A clicker adds the units one by one, and then tries the other activations.
    const tour = [
      ...switches.map((_, i) => ({ activation: names[0], count: i + 1 })),
      ...names.slice(1).map((name) => ({ activation: name })),
    ];
    /** @param {number} direction */
    const step = (direction) => {
      const later = names.indexOf(activation.get());
      const count = later ? switches.length : switches.filter(({ checked }) => checked).length;
      const next = tour[count - 1 + later + direction];
      if (next) set(next);
      return next !== undefined;
    };
    figure.offer({ ...player.timeline.actions, set, step, rewind: () => set(tour[0]) });
  });
}
