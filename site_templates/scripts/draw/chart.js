// Loss against steps, with the loss of guessing for scale.

import { fill, find } from "../dom.js";
import { grouped } from "../format.js";
import { guessingLoss } from "../model/datasets.js";
import { bestFrame, overfits } from "../model/outcomes.js";
import { word } from "../words.js";
import { DASHED, DOTTED, drawDisc, drawLines, drawNote } from "./marks.js";
import { Surface } from "./surface.js";
import { drawChartAxes, roundTicks } from "./ticks.js";

/** @typedef {import("../model/outcomes.js").Losses} Losses All that it reads of a frame. */
/** @typedef {{data: import("../model/datasets.js").Dataset, frames: Losses[], origin?: Losses}} Curves */
/** @typedef {"loss" | "testLoss"} Series */

const MOST_LINEAR_STEPS = 200;
const MOST_LINEAR_GAPS = 100;

export class LossChart {
  /** @type {{runs: Curves[], frames: Losses[], ghost: Curves | null, colours?: number[]} | null} */
  shown = null;
  /**
   * `best` marks the step with the lowest test loss; left unset, it does so once a run overfits.
   * `unit` names what is counted across, if not steps.
   * @type {{best?: boolean, unit?: string}}
   */
  options = {};
  /** @type {(() => void)[]} Painters that a figure adds. */
  overlays = [];
  /** Where a step lies across the chart. @type {(step: number) => number} */
  along = (step) => step;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.surface = new Surface(find(root, "canvas", HTMLCanvasElement), () => this.paint());
  }

  /** @param {Curves} run @param {Losses} frame @param {Curves | null} ghost */
  show(run, frame, ghost) {
    this.shown = { runs: [run], frames: [frame], ghost };
    this.surface.redraw();
  }

  /**
   * Several runs, each at its own frame and in the colour of the class that `colours` gives it.
   * @param {Curves[]} runs @param {Losses[]} frames @param {number[]} colours
   */
  compare(runs, frames, colours) {
    this.shown = { runs, frames, ghost: null, colours };
    this.surface.redraw();
  }

  paint() {
    if (!this.shown) return;
    const { surface, options } = this;
    const { runs, frames, ghost, colours } = this.shown;
    const { ink, muted, accent, test, classes } = surface.colours;
    const ghostSeries = ghost && endsOverfitted(ghost) ? "testLoss" : "loss";
    const tested = ghost && ghostSeries === "testLoss" ? [ghost] : [];
    const top = 1.08 * Math.max(0.75, ...[...runs, ...tested].map(ceiling));
    this.drawAxes(ghost ? [...runs, ghost] : runs, top);
    fill(this.root, { ghosted: ghostSeries === "testLoss" ? word("chart.ghost_test") : "" });

    const guesses = runs.map(({ data }) => surface.across.map((x) => [x, guessingLoss(data)]));
    surface.inside(() => {
      drawLines(surface, guesses, { colour: muted, width: 1.5, dash: DOTTED });
      const changed = [0, top].map((y) => [this.along(runs[0].origin?.step ?? 0), y]);
      if (runs[0].origin?.step) drawLines(surface, [changed], { colour: accent, alpha: 0.6 });
      if (ghost)
        this.drawCurve(ghost.frames, ghostSeries, { colour: muted, width: 1.2, dash: DASHED });
      runs.forEach((run, i) => {
        const colour = colours && classes[colours[i]];
        const past = run.frames.filter(({ step }) => step <= frames[i].step);
        for (const part of [run.frames, past]) {
          const alpha = part === past ? 1 : 0.22;
          this.drawCurve(part, "testLoss", {
            colour: colour ?? test,
            width: 3.5,
            alpha: (colour ? 0.4 : 0.6) * alpha,
          });
          this.drawCurve(part, "loss", { colour: colour ?? ink, width: 1.5, alpha });
        }
      });
    });
    if (options.best ?? (!colours && overfits(runs[0], frames[0]))) this.markBest(runs[0]);
    frames.forEach(({ step, loss }, i) => {
      const colour = colours ? classes[colours[i]] : accent;
      drawDisc(surface, [this.along(step), Math.min(loss, top)], 0.35 * surface.em, { colour });
    });
    this.overlays.forEach((overlay) => overlay());
  }

  /** @param {Curves[]} runs @param {number} top */
  drawAxes(runs, top) {
    const ends = runs.map(({ frames }) => frames[frames.length - 1].step);
    const last = Math.max(2, ...ends);
    // Most of learning happens early, so a long run's steps go by powers of ten. Its first gap sets
    // where they begin, or a line between two snapshots would cross much of the chart.
    const gap = Math.min(last, ...runs.map(({ frames }) => frames[1]?.step || Infinity));
    const long = last > Math.max(MOST_LINEAR_STEPS, MOST_LINEAR_GAPS * gap);
    fill(this.root, {
      across: this.options.unit ?? word(long ? "chart.log_steps" : "chart.steps"),
    });
    this.along = (step) => (long ? Math.asinh(step / gap) : step);
    const powers = Array.from({ length: Math.log10(last) + 1 }, (_, power) => 10 ** power);
    const across = long
      ? [0, ...powers.filter((step) => step >= gap)].map((step) => ({
          at: this.along(step),
          text: grouped(step),
        }))
      : roundTicks(0, last).filter(({ at }) => Number.isInteger(at));
    const up = roundTicks(0, top, 4.9);
    drawChartAxes(this.surface, [0, this.along(last)], [0, top], { across, up });
  }

  /** @param {Losses[]} frames @param {Series} series @param {import("./marks.js").Stroke} stroke */
  drawCurve(frames, series, stroke) {
    const top = 2 * this.surface.up[1];
    /** @type {number[][][]} It breaks where a link left a loss out. */
    const lines = [[]];
    for (const { step, [series]: loss } of frames) {
      if (loss >= 0) lines[lines.length - 1].push([this.along(step), Math.min(loss, top)]);
      else lines.push([]);
    }
    drawLines(this.surface, lines, stroke);
  }

  /** @param {Curves} run */
  markBest(run) {
    const { surface } = this;
    const best = bestFrame(run);
    if (!best) return;
    const towards = [this.along(best.step), Math.min(best.testLoss, surface.up[1])];
    drawDisc(surface, towards, 0.4 * surface.em, { colour: surface.colours.test, width: 2 });
    const text = word("chart.best", { step: grouped(best.step) });
    drawNote(surface, text, [towards[0], surface.up[1]], { towards });
  }
}

/** @param {Curves} run */
function endsOverfitted(run) {
  return overfits(run, run.frames[run.frames.length - 1]);
}

/** The highest loss worth showing. One early spike must not flatten the rest. @param {Curves} run */
function ceiling({ frames, data }) {
  const losses = frames.map((frame) => Math.max(frame.loss || 0, frame.testLoss || 0));
  const later = Math.max(losses[0], ...losses.slice(losses.length / 4));
  return Math.max(guessingLoss(data), Math.min(Math.max(...losses), 2.5 * later));
}
