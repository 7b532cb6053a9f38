// Loss against steps, with the loss of guessing for scale.

import { guessingLoss } from "../model/datasets.js";
import { fill, find } from "../dom.js";
import { grouped } from "../format.js";
import { DASHED, DOTTED, drawDisc, drawLines } from "./marks.js";
import { Surface } from "./surface.js";
import { drawChartAxes, roundTicks } from "./ticks.js";

/** @typedef {import("../model/runs.js").Run} Run */
/** @typedef {import("../model/runs.js").Frame} Frame */

const MOST_LINEAR_STEPS = 200;

export class LossChart {
  /** @type {{run: Run, frame: Frame, ghost: Run | null, test: boolean} | null} */
  shown = null;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.surface = new Surface(find(root, "canvas", HTMLCanvasElement), () => this.paint());
  }

  /** @param {Run} run @param {Frame} frame @param {Run | null} ghost */
  show(run, frame, ghost) {
    this.shown = { run, frame, ghost, test: run.data.test.length > 0 };
    this.surface.redraw();
  }

  paint() {
    if (!this.shown) return;
    const { surface } = this;
    const { run, frame, ghost, test } = this.shown;
    const { ink, muted, accent } = surface.colours;
    const last = Math.max(
      10,
      ...[run, ghost ?? run].map(({ frames }) => frames[frames.length - 1].step),
    );
    // Most of learning happens early, so a long run's steps go by powers of ten.
    const long = last > MOST_LINEAR_STEPS;
    fill(this.root, { across: long ? "step, on a scale of powers of ten" : "step" });
    const along = long ? Math.asinh : (/** @type {number} */ step) => step;
    const powers = [0, ...Array.from({ length: Math.log10(last) + 1 }, (_, power) => 10 ** power)];
    const across = long
      ? powers.map((s) => ({ at: along(s), text: grouped(s) }))
      : roundTicks(0, last);
    const top = 1.08 * Math.max(0.75, ceiling(run.frames, test));
    drawChartAxes(surface, [0, along(last)], [0, top], { across, up: roundTicks(0, top, 4.9) });

    /** @type {(frames: Frame[], series: "loss" | "testLoss") => number[][][]} */
    const curve = (frames, series) => [
      frames
        .filter((f) => f[series] >= 0)
        .map((f) => [along(f.step), Math.min(f[series], 2 * top)]),
    ];
    const past = run.frames.filter(({ step }) => step <= frame.step);
    const guess = surface.across.map((x) => [x, guessingLoss(run.data)]);
    surface.inside(() => {
      drawLines(surface, [guess], { colour: muted, width: 1.5, dash: DOTTED });
      const changed = [0, top].map((y) => [along(run.origin.step), y]);
      if (run.origin.step > 0) drawLines(surface, [changed], { colour: accent, alpha: 0.6 });
      if (ghost)
        drawLines(surface, curve(ghost.frames, "loss"), {
          colour: muted,
          width: 1.2,
          dash: DASHED,
        });
      for (const [frames, alpha] of /** @type {const} */ ([
        [run.frames, 0.22],
        [past, 1],
      ])) {
        if (test)
          drawLines(surface, curve(frames, "testLoss"), {
            colour: surface.colours.test,
            width: 3.5,
            alpha: 0.6 * alpha,
          });
        drawLines(surface, curve(frames, "loss"), { colour: ink, width: 1.5, alpha });
      }
    });
    drawDisc(surface, [along(frame.step), Math.min(frame.loss, top)], 0.35 * surface.em, {
      colour: accent,
    });
  }
}

/**
 * The highest loss worth showing. One early spike must not flatten the rest.
 * @param {Frame[]} frames @param {boolean} test
 */
function ceiling(frames, test) {
  const losses = frames.map((frame) => Math.max(frame.loss || 0, (test && frame.testLoss) || 0));
  const later = Math.max(losses[0], ...losses.slice(losses.length / 4));
  return Math.min(Math.max(...losses), 2.5 * later);
}
