// A heatmap, its boundary and the points: the picture at the heart of planes and thumbnails.

import { clamp } from "../dom.js";
import { RULES } from "../model/rules.js";
import { drawHeat } from "./heatmap.js";
import { drawLines, drawPoints } from "./marks.js";
import { Surface, blankCanvas, contextOf } from "./surface.js";

/** @typedef {import("../model/datasets.js").Point} Point */

export class Picture {
  /** @type {import("../model/field.js").Field | null} */
  field = null;
  /** @type {Point[]} */
  points = [];
  /** @type {Point[]} Drawn hollow. */
  test = [];
  /** How far it reaches from the origin, in scaled units. */
  edge = RULES.edge;
  /** Drawn between the heatmap and the points. */
  under = () => {};
  /** Drawn last. */
  over = () => {};
  /** In ems: left, top, right and bottom. */
  margins = [0, 0, 0, 0];
  /** @type {{image: HTMLCanvasElement, of: unknown[]} | null} The points, which seldom change. */
  layer = null;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.surface = new Surface(canvas, () => this.paint());
  }

  /** Of a marker, in pixels. */
  get radius() {
    return this.radiusFor(this.points);
  }

  /** @param {Point[]} points */
  radiusFor(points) {
    const { left, right } = this.surface.box;
    const crowd = Math.max(points.length, 1);
    return Math.max(1.1, ((right - left) / 400) * clamp(14 / crowd ** 0.25, 1.8, 9));
  }

  paint() {
    const { surface, field } = this;
    const range = [-this.edge, this.edge];
    surface.map(range, range, this.margins);
    const { context, box, colours } = surface;
    surface.inside(() => {
      if (field) drawHeat(surface, field);
      this.under();
      context.drawImage(this.pointLayer(), 0, 0, surface.width, surface.height);
      const width = clamp((box.right - box.left) / 130, 1.1, 1.9);
      if (field) drawLines(surface, field.lines, { colour: colours.ink, width });
      this.over();
    });
    Object.assign(context, { strokeStyle: colours.rule, lineWidth: 1 });
    context.strokeRect(
      box.left + 0.5,
      box.top + 0.5,
      box.right - box.left - 1,
      box.bottom - box.top - 1,
    );
  }

  pointLayer() {
    const { surface, points, test, radius } = this;
    const of = [points, test.length && test, surface.looks, this.edge, surface.box.left];
    if (!this.layer?.of.every((kept, i) => kept === of[i])) {
      const image = blankCanvas(surface.canvas.width, surface.canvas.height);
      const context = contextOf(image);
      context.setTransform(surface.context.getTransform());
      context.lineJoin = "round";
      drawPoints(surface, test, 0.9 * Math.min(radius, this.radiusFor(test)), {
        context,
        hollow: true,
      });
      drawPoints(surface, points, radius, { context });
      this.layer = { image, of };
    }
    return this.layer.image;
  }
}
