// Words beside each of a few points: whether a neuron gets it right, and one number.

import { sampleField } from "../model/field.js";
import { verdictOn } from "../model/pulls.js";
import { finish } from "../scheduler.js";
import { word } from "../words.js";
import { drawDisc, drawNote } from "./marks.js";

/** @typedef {import("../model/numerics.js").Net} Net */
/** @typedef {import("../model/datasets.js").Point} Point */

/** @param {import("./plane.js").Plane} plane @param {Net} net @param {(point: Point) => string} detail */
export function drawVerdicts({ surface, points, radius }, net, detail) {
  for (const point of points) {
    const { x1, x2 } = point;
    const verdict = verdictOn(net, point);
    if (verdict === "wrong")
      drawDisc(surface, [x1, x2], 1.9 * radius, { colour: surface.colours.ink, width: 1.5 });
    const gap = (2 * radius + 1.6 * surface.em) / (surface.y(0) - surface.y(1));
    const text = `${word(`corners.${verdict}`)}\n${detail(point)}`;
    drawNote(surface, text, [1.3 * x1, x2 - gap * Math.sign(x2)]);
  }
}

/** How many a neuron gets right, or null if it has no line. @param {Net} net @param {Point[]} points */
export function countRight(net, points) {
  if (finish(sampleField(net, 2)).undecided) return null;
  return points.filter((point) => verdictOn(net, point) === "right").length;
}

/** @param {number | null} count @param {Point[]} points */
export function tally(count, points) {
  return count === null
    ? word("corners.undecided")
    : word("corners.tally", { count, all: points.length });
}
