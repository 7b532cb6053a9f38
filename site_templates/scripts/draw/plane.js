// The large picture of a network over its data, with axes in the data's own units.

import { fill, find } from "../dom.js";
import { Sketcher } from "../scheduler.js";
import { sampleField } from "../model/field.js";
import { RULES } from "../model/rules.js";
import { word } from "../words.js";
import { showClasses } from "./legend.js";
import { DASHED, drawLines, drawNote } from "./marks.js";
import { Picture } from "./picture.js";
import { drawTicks, featureTicks, marginFor } from "./ticks.js";

/** @typedef {import("../model/numerics.js").Net} Net */

const FINE_LATTICE = 220;
/** In ems. */
const TICKS_MARGIN = 2.2;

/** Whether drawing it takes an animation frame of its own. @param {Net} net */
export function isHeavy({ weights }) {
  return weights.length >= 4000;
}

/** How finely a network can be sampled on every frame. @param {Net} net */
export function quickLattice(net) {
  return net.weights.length < 150 ? 72 : isHeavy(net) ? 32 : 44;
}

export class Plane extends Picture {
  margins = [TICKS_MARGIN, 0.1, 0.1, 1.7];
  /** @type {import("./ticks.js").Tick[][]} Across, and up. */
  ticks = [[], []];
  /** @type {import("../model/datasets.js").Dataset | null} */
  data = null;
  /** @type {import("../model/field.js").Line[]} The boundary of an earlier run. */
  ghost = [];
  /** @type {(() => void)[]} Painters that parts add, which follow the figure's own. */
  overlays = [];
  sketcher = new Sketcher();

  /** @param {HTMLElement} root */
  constructor(root) {
    super(find(root, "canvas", HTMLCanvasElement));
    this.root = root;
  }

  /** @param {import("../model/datasets.js").Dataset} data */
  setData(data, showTest = false) {
    this.points = data.points;
    this.test = showTest ? data.test : [];
    if (data === this.data) return;
    this.data = data;
    this.edge = data.edge ?? RULES.edge;
    this.ticks = [0, 1].map((axis) => featureTicks(data, axis));
    const [across, up] = data.features.map((name, axis) =>
      data.log?.[axis] ? word("plane.log_axis", { name }) : name,
    );
    fill(this.root, { across, up });
    showClasses(this.root, data);
  }

  /** @param {Net} net @param {Net} [ghost] */
  show(net, ghost) {
    const [quick, fine] = [quickLattice(net), FINE_LATTICE].map((size) =>
      this.sample(net, ghost, size),
    );
    this.sketcher.show(quick, fine, isHeavy(net));
  }

  /** @param {Net} net @param {Net | undefined} ghost @param {number} size */
  *sample(net, ghost, size) {
    const field = yield* sampleField(net, size, this.edge);
    this.ghost = ghost ? (yield* sampleField(ghost, quickLattice(ghost), this.edge)).lines : [];
    this.field = field;
    this.surface.redraw();
  }

  paint() {
    const { surface } = this;
    const [across, up] = this.ticks;
    // Long numbers take room from the side, and as much from the top, so that it stays square.
    const left = marginFor(surface, up, TICKS_MARGIN);
    this.margins = [left, 0.1 + left - TICKS_MARGIN, 0.1, 1.7];
    super.paint();
    surface.inside(() => {
      drawLines(surface, this.ghost, { colour: surface.colours.muted, width: 1.5, dash: DASHED });
      if (this.field?.undecided) drawNote(surface, word("plane.undecided"), [0, 0.9 * this.edge]);
      this.overlays.forEach((overlay) => overlay());
    });
    drawTicks(surface, across, up);
  }
}
