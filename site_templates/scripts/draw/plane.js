// The large picture of a network over its data, with axes in the data's own units.

import { className } from "../model/datasets.js";
import { fill, find } from "../dom.js";
import { Errand } from "../scheduler.js";
import { sampleField } from "../model/field.js";
import { RULES } from "../model/rules.js";
import { DASHED, drawLines } from "./marks.js";
import { Picture } from "./picture.js";
import { drawTicks, roundTicks } from "./ticks.js";

/** @typedef {import("../model/numerics.js").Net} Net */

const FINE_LATTICE = 220;
const REST_MS = 120;

/** How finely a network can be sampled on every frame. @param {Net} net */
export function quickLattice({ weights }) {
  return weights.length < 150 ? 72 : 44;
}

export class Plane extends Picture {
  margins = [2.2, 0.1, 0.1, 1.7];
  /** @type {import("../model/datasets.js").Dataset | null} */
  data = null;
  /** @type {import("../model/field.js").Line[]} The boundary of an earlier run. */
  ghost = [];
  /** @type {(() => void)[]} Painters that parts add, which follow the figure's own. */
  overlays = [];
  quick = new Errand();
  fine = new Errand();
  rest = 0;
  /** @type {Net | null} Whose field is on show. */
  sampled = null;

  /** @param {HTMLElement} root */
  constructor(root) {
    super(find(root, "canvas", HTMLCanvasElement));
    this.root = root;
  }

  /** @param {import("../model/datasets.js").Dataset} data */
  setData(data, showTest = false) {
    this.data = data;
    this.points = data.points;
    this.test = showTest ? data.test : [];
    const [across, up] = data.features;
    fill(this.root, { across, up, negative: className(data, 0), positive: className(data, 1) });
  }

  /** Draw a network quickly, and then finely if it stays. @param {Net} net @param {Net} [ghost] */
  show(net, ghost) {
    this.fine.cancel();
    clearTimeout(this.rest);
    this.quick.request(this.sample(net, ghost, quickLattice));
    this.rest = setTimeout(() => {
      this.quick.cancel();
      this.fine.request(this.refine(net, ghost));
    }, REST_MS);
  }

  /** @param {Net} net @param {Net | undefined} ghost */
  *refine(net, ghost) {
    if (this.sampled !== net) yield* this.sample(net, ghost, quickLattice);
    yield* this.sample(net, ghost, () => FINE_LATTICE);
  }

  /** @param {Net} net @param {Net | undefined} ghost @param {(net: Net) => number} size */
  *sample(net, ghost, size) {
    const field = yield* sampleField(net, size(net));
    this.ghost = ghost ? (yield* sampleField(ghost, quickLattice(ghost))).lines : [];
    this.field = field;
    this.sampled = net;
    this.surface.redraw();
  }

  paint() {
    super.paint();
    const { surface, data } = this;
    surface.inside(() => {
      drawLines(surface, this.ghost, { colour: surface.colours.muted, width: 1.5, dash: DASHED });
      this.overlays.forEach((overlay) => overlay());
    });
    if (!data) return;
    const [across, up] = data.center.map((center, axis) => {
      const spread = data.spread[axis];
      const ticks = roundTicks(center - RULES.edge * spread, center + RULES.edge * spread, 4.9);
      return ticks.map(({ at, text }) => ({ at: (at - center) / spread, text }));
    });
    drawTicks(surface, across, up);
  }
}
