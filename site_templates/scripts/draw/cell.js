// Runs as small pictures, all at one step: the atlas's wall, and the panels of a comparison.

import { readouts } from "../controls/player.js";
import { fill, find } from "../dom.js";
import { sampleField } from "../model/field.js";
import { verdictAt } from "../model/outcomes.js";
import { frameAt } from "../model/runs.js";
import { Sketcher, finish } from "../scheduler.js";
import { word } from "../words.js";
import { drawLines } from "./marks.js";
import { Picture } from "./picture.js";

/** @typedef {import("../model/runs.js").Run} Run */

/** The sides of the lattices: for a few moving cells, for many, and at rest. */
const FEW_LATTICE = 72;
const MANY_LATTICE = 36;
const RESTING_LATTICE = 144;
const MOST_FEW = 8;
/** The multiplications that are sure to fit in one animation frame. */
const WORK_PER_FRAME = 4e6;

export class Cell {
  /** @type {Run | null} */
  run = null;
  /** @type {import("../model/numerics.js").Net | null} None once the run has diverged. */
  net = null;
  /** @type {import("../model/numerics.js").Net[]} Networks whose boundaries it adds, faintly. */
  others = [];
  /** @type {import("../model/field.js").Line[]} */
  otherLines = [];

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.picture = new Picture(find(root, "canvas", HTMLCanvasElement));
    const { surface } = this.picture;
    this.picture.over = () =>
      drawLines(surface, this.otherLines, { colour: surface.colours.ink, alpha: 0.5, width: 0.8 });
  }

  /** Write its numbers at a step. @param {number} step */
  describe(step) {
    const { run, root } = this;
    if (!run) return;
    const frame = frameAt(run, step);
    const { outcome } = verdictAt(run, frame);
    const diverged = outcome === "diverged";
    const texts = readouts(run, frame);
    this.net = diverged ? null : frame.net;
    fill(root, {
      score: diverged ? word("outcome.lost") : texts.accuracy,
      "test-score":
        diverged || !(frame.testAccuracy >= 0)
          ? ""
          : word("outcome.tested", { accuracy: texts["test-accuracy"] }),
      outcome: outcome === "solved" ? word("outcome.solved") : "",
    });
    root.dataset.outcome = outcome;
  }

  /** @param {number} size @param {boolean} resting */
  *draw(size, resting) {
    const { net, run, picture } = this;
    const edge = run?.data.edge ?? picture.edge;
    const field = net && (yield* sampleField(net, size, edge));
    const lines = [];
    for (const other of resting ? this.others : [])
      lines.push(...(yield* sampleField(other, FEW_LATTICE, edge)).lines);
    this.otherLines = lines;
    picture.field = field;
    picture.edge = edge;
    picture.points = run?.data.points ?? [];
    picture.surface.redraw();
  }
}

/** Draws cells quickly, and then finely if they stay. */
export class CellPainter {
  sketcher = new Sketcher();

  /** @param {Cell[]} cells @param {number} step */
  show(cells, step) {
    for (const cell of cells) cell.describe(step);
    const size = cells.length > MOST_FEW ? MANY_LATTICE : FEW_LATTICE;
    const work = cells.reduce((sum, { net }) => sum + size * size * (net?.weights.length ?? 0), 0);
    const quick = drawCells(cells, size, false);
    this.sketcher.show(quick, drawCells(cells, RESTING_LATTICE, true));
    if (work <= WORK_PER_FRAME) finish(quick);
  }
}

/** @param {Cell[]} cells @param {number} size @param {boolean} resting */
function* drawCells(cells, size, resting) {
  for (const cell of cells) yield* cell.draw(size, resting);
}
