// Overfitting and its three cures: stopping early, more points, and weight decay.

import { Player } from "../scripts/controls/player.js";
import { button, fill, find, input, nearest, part } from "../scripts/dom.js";
import { drawDisc, drawLabel, drawLines, drawNote } from "../scripts/draw/marks.js";
import { Surface } from "../scripts/draw/surface.js";
import { cycle } from "../scripts/figure.js";
import { decimal, grouped } from "../scripts/format.js";
import { chancesAt, predictions } from "../scripts/model/networks.js";
import { bestFrame, overfits } from "../scripts/model/outcomes.js";
import { asStep, frameAt } from "../scripts/model/runs.js";
import { word } from "../scripts/words.js";

/** @typedef {import("../scripts/model/runs.js").Run} Run */
/** @typedef {import("../scripts/model/runs.js").Frame} Frame */
/** @typedef {{n?: number, decay?: number, step?: unknown, test?: boolean}} Case */

/** Half a slider's thumb, in a canvas's ems, so that a chart's stops lie over the slider's. */
const THUMB = 0.76;

/** @param {import("../scripts/figure.js").Figure} figure */
export function overfittingFigure(figure) {
  const { root, options } = figure;
  void figure.requestRuns((runs) => {
    const counts = [...new Set(runs.map(({ data }) => data.points.length))];
    const decays = [...new Set(runs.map(({ settings }) => settings.weight_decay))];
    const [points, decay] = [input(root, "points"), input(root, "decay")];
    const runAt = (row = points.valueAsNumber, column = decay.valueAsNumber) =>
      runs[row * decays.length + column];
    const last = (/** @type {Run} */ { frames }) => frames[frames.length - 1];
    const wisest = last(runs.reduce((a, b) => (last(b).testLoss < last(a).testLoss ? b : a)));
    const top = Math.max(...runs.map((run) => last(run).testLoss));

    const player = new Player(figure);
    const { plane, timeline, chart } = player;
    chart.options.best = true;
    const now = (/** @type {Run} */ run) => frameAt(run, player.frame?.step ?? 0);
    const dials = [
      addDial(part(root, "points"), points, top, () => counts.map((_, i) => now(runAt(i)))),
      addDial(part(root, "decay"), decay, top, () =>
        decays.map((_, i) => now(runAt(undefined, i))),
      ),
    ];
    player.onFrame = () => dials.forEach((dial) => dial.redraw());
    plane.overlays.push(() => {
      const { run, frame } = player;
      const stray = run && frame && overfits(run, frame) && strayPoint(frame, wisest);
      if (!stray) return;
      const { surface } = plane;
      const towards = [stray.x1, stray.x2];
      drawDisc(surface, towards, 0.85 * surface.em, { colour: surface.colours.ink, width: 1 });
      const corner = towards.map((at) => Math.sign(at) * plane.edge);
      drawNote(surface, word("overfitting.detour"), corner, { towards });
    });

    /** @param {number} [step] */
    const show = (step) => {
      const amount = decays[decay.valueAsNumber];
      const texts = {
        points: grouped(counts[points.valueAsNumber]),
        decay: amount ? grouped(amount) : word("overfitting.none"),
      };
      fill(root, texts);
      [points.ariaValueText, decay.ariaValueText] = [texts.points, texts.decay];
      player.show(runAt(), step);
    };
    /** @param {Case} wanted */
    const set = ({ n = options.n, decay: amount = decays[0], step, test = false }) => {
      points.value = String(nearest(counts, n));
      decay.value = String(Math.max(0, decays.indexOf(amount)));
      input(root, "test").checked = test;
      timeline.pause();
      show(step === "best" ? bestFrame(runAt())?.step : asStep(step));
    };
    for (const slider of [points, decay]) slider.addEventListener("input", () => show());
    button(root, "stop").addEventListener("click", () => {
      timeline.pause();
      show(bestFrame(runAt())?.step);
    });
    set({});

    /** @type {Case[]} */
    const tour = [
      {},
      { test: true },
      { step: "best" },
      { n: counts[counts.length - 1] },
      ...decays.map((amount) => ({ decay: amount })),
    ];
    const { toggle, pause } = timeline.actions;
    figure.offer({ ...cycle(tour, set), toggle, pause, set });
  });
}

/**
 * Of the points that a frame gets right and a wiser network does not, the most surprising.
 * @param {Frame} frame @param {Frame} wiser
 */
function strayPoint({ net, data }, wiser) {
  const [own, other] = [net, wiser.net].map((one) => predictions(one, data.points));
  const chance = (/** @type {import("../scripts/model/datasets.js").Point} */ point) =>
    chancesAt(wiser.net, point)[point.y];
  return data.points
    .filter(({ y }, i) => own[i] === y && other[i] !== y)
    .sort((a, b) => chance(a) - chance(b))[0];
}

/**
 * The training and test loss at each of a slider's stops, drawn above it.
 * @param {HTMLElement} root @param {HTMLInputElement} slider @param {number} top
 * @param {() => Frame[]} framesAlong
 */
function addDial(root, slider, top, framesAlong) {
  const surface = new Surface(find(root, "canvas", HTMLCanvasElement), () => {
    const [frames, chosen] = [framesAlong(), slider.valueAsNumber];
    const { ink, test, rule, accent } = surface.colours;
    surface.map([0, frames.length - 1], [0, top], [THUMB, 1.3, THUMB, 0.3]);
    drawLines(surface, [surface.across.map((x) => [x, 0])], { colour: rule });
    const curve = (/** @type {"loss" | "testLoss"} */ series) =>
      frames.map((frame, i) => [i, Math.min(frame[series], top)]);
    const here = curve("testLoss")[chosen];
    drawLines(surface, [[[chosen, 0], here]], { colour: accent, alpha: 0.5 });
    drawLines(surface, [curve("testLoss")], { colour: test, width: 3.5, alpha: 0.6 });
    drawLines(surface, [curve("loss")], { colour: ink, width: 1.5 });
    drawDisc(surface, here, 0.32 * surface.em, { colour: test });
    const text = word("overfitting.test", { loss: decimal(frames[chosen].testLoss) });
    const align = chosen === frames.length - 1 ? "right" : "left";
    drawLabel(surface, text, here, { align, shift: [0, -0.9] });
  });
  return surface;
}
