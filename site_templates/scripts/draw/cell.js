// One run of the atlas, drawn from its baked grids.

import { fill, find } from "../dom.js";
import { asField, isUndecided, sampleField } from "../model/field.js";
import { percent, widthName } from "../format.js";
import { writeLink } from "../lab/link.js";
import { bakedSettings, sizesOf } from "../lab/settings.js";
import { RULES } from "../model/rules.js";
import { isSolved } from "../model/outcomes.js";
import { indexAtStep } from "../model/runs.js";
import { drawLines } from "./marks.js";
import { Picture } from "./picture.js";

/**
 * @typedef {object} Grids
 * @property {number[]} steps
 * @property {number[]} accuracy
 * @property {number[]} reach The score of each grid's last level.
 * @property {Int8Array} levels
 * @property {number | null} divergedAt
 * @property {number} [starts] How many were tried, if more than one was.
 * @property {number} [solved]
 * @property {Float32Array[]} [ends] Their last weights.
 */

/** The middle of a level as a share of the reach, undoing `pack_grids`. @param {number} level */
function shareOfLevel(level) {
  return Math.sign(level) * ((Math.abs(level) - 0.5) / RULES.gridLevels) ** 2;
}

export class AtlasCell {
  /** @type {Grids | null} */
  grids = null;
  /** @type {import("../lab/settings.js").Settings | null} */
  settings = null;
  title = "";
  /** @type {import("../model/field.js").Line[]} The other starts' boundaries. */
  others = [];

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.picture = new Picture(find(root, "canvas", HTMLCanvasElement));
    const { surface } = this.picture;
    this.picture.over = () =>
      drawLines(surface, this.others, { colour: surface.colours.ink, alpha: 0.5, width: 0.8 });
  }

  /**
   * @param {Grids} grids @param {import("../model/datasets.js").Point[]} points
   * @param {import("../lab/settings.js").Knobs} knobs @param {string} row
   */
  hold(grids, points, knobs, row) {
    Object.assign(this, {
      grids,
      settings: bakedSettings(knobs),
      title: `${row}, ${widthName(knobs.width)}`,
    });
    this.picture.points = points;
    fill(this.root, { starts: grids.starts ? `solved in ${grids.solved} of ${grids.starts}` : "" });
  }

  /** @param {number} step @param {boolean} ended Whether it is the timeline's last. */
  show(step, ended) {
    const { grids, settings, picture, root } = this;
    if (!grids || !settings) return;
    const index = indexAtStep(grids.steps, step);
    const area = grids.levels.length / grids.steps.length;
    const diverged = step >= (grids.divergedAt ?? Infinity);
    const z = new Float32Array(area);
    for (let i = 0; i < area && !diverged; i++)
      z[i] = grids.reach[index] * shareOfLevel(grids.levels[index * area + i]);
    picture.field = asField(z, Math.sqrt(area));
    this.others = [];
    picture.surface.redraw();

    const accuracy = grids.accuracy[index];
    const score = diverged ? "diverged" : isUndecided(z) ? "undecided" : percent(accuracy);
    fill(root, { score, title: this.title });
    // How the starts ended would mislead beside an earlier accuracy.
    root.classList.toggle("early", !ended);
    root.classList.toggle("solved", !diverged && isSolved(accuracy));
    if (root instanceof HTMLAnchorElement) {
      // An atlas that stands alone has no lab beside it, so it opens the whole article.
      const alone = root.closest(".alone") !== null;
      root.href = (alone ? location.pathname : "") + writeLink(settings, step);
      root.target = alone ? "_blank" : "";
    }
  }

  *traceStarts() {
    const { grids, settings } = this;
    if (!grids?.ends || !settings) return;
    const lines = [];
    for (const end of grids.ends) {
      const net = {
        sizes: sizesOf(settings),
        activation: settings.activation,
        weights: Float64Array.from(end),
      };
      lines.push(...(yield* sampleField(net, 44)).lines);
    }
    this.others = lines;
    this.picture.surface.redraw();
  }
}
