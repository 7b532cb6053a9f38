// The marks that figures are made of. Places are in a surface's own numbers, sizes in pixels.

import { clamp } from "../dom.js";
import { RULES } from "../model/rules.js";

/** @typedef {import("./surface.js").Surface} Surface */
/** @typedef {{colour: string, width?: number, dash?: number[], alpha?: number}} Stroke */

export const DASHED = [5, 5];
export const DOTTED = [0.5, 4];

/** @param {Surface} surface @param {number} y */
export function classColour({ colours }, y) {
  return colours.classes[y];
}

/**
 * Add a class's shape to the path, at a pixel: a circle for 0, a triangle for 1, and so on.
 * @param {CanvasRenderingContext2D} context
 * @param {number} label @param {number} x @param {number} y @param {number} radius
 */
export function traceMarker(context, label, x, y, radius) {
  if (label === 0) {
    context.moveTo(x + radius, y);
    context.arc(x, y, radius, 0, 2 * Math.PI);
  } else {
    RULES.shapes[label].forEach(([dx, dy], i) =>
      context[i ? "lineTo" : "moveTo"](x + radius * dx, y - radius * dy),
    );
    context.closePath();
  }
}

/**
 * The points of rare classes last, so that they lie on top. Classes of about one size stay mixed.
 * @param {import("../model/datasets.js").Point[]} points
 */
function rarestLast(points) {
  const counts = RULES.shapes.map(() => 0);
  for (const { y } of points) counts[y]++;
  const rarity = counts.map((count) => Math.round(2 * Math.log2(Math.max(...counts) / count)));
  return [...points].sort((a, b) => rarity[a.y] - rarity[b.y]);
}

/**
 * @param {Surface} surface @param {import("../model/datasets.js").Point[]} points @param {number} radius
 * @param {{hollow?: boolean, context?: CanvasRenderingContext2D}} options
 */
export function drawPoints(surface, points, radius, { hollow, context = surface.context } = {}) {
  context.lineWidth = radius / (hollow ? 2.8 : 2.2);
  for (const { x1, x2, y } of rarestLast(points)) {
    context.beginPath();
    traceMarker(context, y, surface.x(x1), surface.y(x2), radius);
    const pair = [classColour(surface, y), surface.colours.paper];
    [context.fillStyle, context.strokeStyle] = hollow ? pair.reverse() : pair;
    if (!hollow && radius > 2) context.stroke();
    context.fill();
    if (hollow) context.stroke();
  }
}

/** @param {Surface} surface @param {number[][][]} lines @param {Stroke} stroke */
export function drawLines(surface, lines, { colour, width = 1, dash = [], alpha = 1 }) {
  const { context } = surface;
  const scale = Math.max(1, surface.em / 13);
  context.save();
  Object.assign(context, { strokeStyle: colour, lineWidth: width * scale, globalAlpha: alpha });
  context.setLineDash(dash.map((length) => length * scale));
  context.beginPath();
  for (const line of lines) {
    line.forEach(([x, y], i) => context[i ? "lineTo" : "moveTo"](surface.x(x), surface.y(y)));
  }
  context.stroke();
  context.restore();
}

/** @param {Surface} surface @param {number[]} from @param {number[]} to @param {Stroke} stroke */
export function drawArrow(surface, from, to, stroke) {
  const { context } = surface;
  const [x, y] = [surface.x(to[0]), surface.y(to[1])];
  const [dx, dy] = [x - surface.x(from[0]), y - surface.y(from[1])];
  const length = Math.hypot(dx, dy);
  if (length < 1) return;
  const head = Math.min(1, (0.34 * surface.em * (stroke.width ?? 1)) / length);
  const neck = from.map((start, axis) => start + (1 - 0.9 * head) * (to[axis] - start));
  drawLines(surface, [[from, neck]], stroke);
  context.fillStyle = stroke.colour;
  context.beginPath();
  context.moveTo(x, y);
  context.lineTo(x - head * (dx + 0.45 * dy), y - head * (dy - 0.45 * dx));
  context.lineTo(x - head * (dx - 0.45 * dy), y - head * (dy + 0.45 * dx));
  context.fill();
}

/**
 * A disc, or with `width` a ring.
 * @param {Surface} surface @param {number[]} place @param {number} radius @param {Stroke} stroke
 */
export function drawDisc(surface, [x, y], radius, { colour, width, alpha = 1 }) {
  const { context } = surface;
  context.save();
  Object.assign(context, {
    fillStyle: colour,
    strokeStyle: colour,
    globalAlpha: alpha,
    lineWidth: width,
  });
  context.beginPath();
  context.arc(surface.x(x), surface.y(y), radius, 0, 2 * Math.PI);
  context[width ? "stroke" : "fill"]();
  context.restore();
}

/**
 * Text with a halo, at a place and then `shift` ems right and down from it.
 * @param {Surface} surface @param {string} text @param {number[]} place
 * @param {{colour?: string, align?: CanvasTextAlign, shift?: number[], bold?: boolean}} style
 */
export function drawLabel(
  surface,
  text,
  place,
  { colour, align = "center", shift = [0, 0], bold } = {},
) {
  const { context, colours, em } = surface;
  const [x, y] = [surface.x(place[0]) + shift[0] * em, surface.y(place[1]) + shift[1] * em];
  context.save();
  if (bold) context.font = `bold ${surface.font}`;
  Object.assign(context, { textAlign: align, textBaseline: "middle", lineWidth: 3 });
  Object.assign(context, { fillStyle: colour ?? colours.ink, strokeStyle: colours.paper });
  context.globalAlpha = 0.55;
  context.strokeText(text, x, y);
  context.globalAlpha = 1;
  context.fillText(text, x, y);
  context.restore();
}

/**
 * A few words on the plot itself, centred on `place` and kept inside the box. "\n" starts a new
 * line. With `towards`, a thin line leads from the words to that place.
 * @param {Surface} surface @param {string} text @param {number[]} place
 * @param {{towards?: number[], colour?: string}} style
 */
export function drawNote(surface, text, place, { towards, colour = surface.colours.ink } = {}) {
  const { context, box, em } = surface;
  const lines = text.split("\n");
  const halfWidth =
    Math.max(...lines.map((line) => context.measureText(line).width)) / 2 + 0.35 * em;
  const halfHeight = (0.6 * lines.length + 0.15) * em;
  const x = clamp(surface.x(place[0]), box.left + halfWidth + 2, box.right - halfWidth - 2);
  const y = clamp(surface.y(place[1]), box.top + halfHeight + 2, box.bottom - halfHeight - 2);
  context.save();
  Object.assign(context, { fillStyle: surface.colours.paper, globalAlpha: 0.8 });
  context.beginPath();
  context.roundRect(x - halfWidth, y - halfHeight, 2 * halfWidth, 2 * halfHeight, 0.3 * em);
  context.fill();
  Object.assign(context, { fillStyle: colour, strokeStyle: colour, globalAlpha: 1, lineWidth: 1 });
  if (towards) {
    const [dx, dy] = [surface.x(towards[0]) - x, surface.y(towards[1]) - y];
    const from = Math.min(halfWidth / Math.abs(dx), halfHeight / Math.abs(dy));
    const to = 1 - (0.55 * em) / Math.hypot(dx, dy);
    context.beginPath();
    context.moveTo(x + from * dx, y + from * dy);
    context.lineTo(x + to * dx, y + to * dy);
    if (from < to) context.stroke();
  }
  Object.assign(context, { textAlign: "center", textBaseline: "middle" });
  lines.forEach((line, i) =>
    context.fillText(line, x, y + 1.2 * em * (i - (lines.length - 1) / 2)),
  );
  context.restore();
}

/**
 * A function as a line across the surface.
 * @param {Surface} surface @param {(x: number) => number} f
 */
export function curveOf({ across: [low, high] }, f) {
  return Array.from({ length: 241 }, (_, i) => low + (i / 240) * (high - low)).map((x) => [
    x,
    f(x),
  ]);
}
