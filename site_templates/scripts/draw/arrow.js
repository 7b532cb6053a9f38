// A lone neuron's weight arrow, the pulls on its tip, and the handles that set it by hand.

import { addHandle } from "../controls/handle.js";
import { clamp } from "../dom.js";
import { RULES } from "../model/rules.js";
import { drawArrow, drawDisc, drawLabel } from "./marks.js";

/** @typedef {import("./surface.js").Surface} Surface */

const ARROW_SCALE = RULES.arrowScale;
/** An arrow is to that scale up to the first length, and never reaches the second. */
const [TRUE_REACH, FULL_REACH] = [0.96, 1.16];
const SHORTEST_NAMED = 0.12;
/** Where the line's handle may sit, measured along the line from the arrow's axis. */
const HANDLE_SEATS = [0.55, -0.55, 0.3, -0.3, 0.85, -0.85, 0, 1.1, -1.1];
/** The room that it wants between itself and a point, or the arrow's tip. */
const HANDLE_ROOM = 0.3;

/** The scale at which these weights fit the plane. @param {ArrayLike<number>} weights (b, w₁, w₂) */
function scaleFor(weights) {
  const length = ARROW_SCALE * Math.hypot(weights[1], weights[2]);
  if (length <= TRUE_REACH) return ARROW_SCALE;
  const spare = (FULL_REACH - TRUE_REACH) * (1 - TRUE_REACH / length);
  return (ARROW_SCALE * (TRUE_REACH + spare)) / length;
}

/** Where the arrow ends. @param {ArrayLike<number>} weights (b, w₁, w₂) */
function tipOf(weights, scale = scaleFor(weights)) {
  return [scale * weights[1], scale * weights[2]];
}

/** @param {Surface} surface @param {ArrayLike<number>} weights (b, w₁, w₂) */
export function drawWeightArrow(surface, weights, scale = scaleFor(weights)) {
  const length = Math.hypot(weights[1], weights[2]);
  const tip = tipOf(weights, scale);
  const colour = surface.colours.accent;
  drawDisc(surface, [0, 0], 0.25 * surface.em, { colour });
  drawArrow(surface, [0, 0], tip, { colour, width: 3 });
  if (scale * length < SHORTEST_NAMED) return;
  const shift = [-weights[2] / length, -weights[1] / length];
  drawLabel(surface, "w", [tip[0] / 2, tip[1] / 2], { colour, shift, bold: true });
}

/**
 * A pull, as the move that it asks of the arrow's tip. Returns where that ends.
 * @param {Surface} surface @param {ArrayLike<number>} weights @param {number[]} pull On b, w₁ and w₂.
 * @param {import("./marks.js").Stroke} stroke
 */
export function drawPull(surface, weights, pull, stroke) {
  const tip = tipOf(weights);
  const end = tipOf(pull, ARROW_SCALE).map((move, axis) => tip[axis] + move);
  drawArrow(surface, tip, end, stroke);
  return end;
}

/** To the two places that a figure prints. @param {number[]} weights */
export function inHundredths(weights) {
  return weights.map((weight) => Number(weight.toFixed(2)));
}

/** The line's distance from the origin and the arrow's direction, or null if w is 0. @param {number[]} weights */
export function lineOf([b, w1, w2]) {
  const length = Math.hypot(w1, w2);
  if (!length) return null;
  const [u1, u2] = [w1 / length, w2 / length];
  /** So far along the arrow, and so far to its right. @type {(along: number, aside?: number) => number[]} */
  const at = (along, aside = 0) => [along * u1 + aside * u2, along * u2 - aside * u1];
  return { length, u1, u2, offset: -b / length, at };
}

/**
 * The tip sets w. The handle on the line slides it along w, which sets b.
 * @param {import("./plane.js").Plane} plane
 * @param {() => number[]} get @param {(weights: number[]) => void} set
 */
export function addNeuronHandles(plane, get, set) {
  // The arrow keeps its scale while its tip is moved, so a small move is always a small change.
  let held = { w: [NaN, NaN], scale: ARROW_SCALE };
  const scale = () => (held.w.every((w, i) => w === get()[i + 1]) ? held.scale : scaleFor(get()));
  const tip = () => asPlace(tipOf(get(), scale()));
  addHandle(plane, "tip", tip, ({ x1, x2 }) => {
    held = { w: inHundredths([x1 / scale(), x2 / scale()]), scale: scale() };
    set([get()[0], ...held.w]);
  });

  let seat = HANDLE_SEATS[0];
  const onLine = () => {
    const line = lineOf(get());
    if (!line) return asPlace([0, 0]);
    const along = clamp(line.offset, -1.5, 1.5);
    /** @param {number} aside */
    const room = (aside) => {
      const [x1, x2] = line.at(along, aside);
      const toEdge = plane.edge - Math.max(Math.abs(x1), Math.abs(x2));
      const gaps = [tip(), ...plane.points].map((other) =>
        Math.hypot(other.x1 - x1, other.x2 - x2),
      );
      return Math.min(HANDLE_ROOM, 3 * toEdge, ...gaps);
    };
    seat = HANDLE_SEATS.reduce(
      (best, other) => (room(other) > room(best) + 0.05 ? other : best),
      seat,
    );
    return asPlace(line.at(along, seat));
  };
  const handle = addHandle(plane, "line", onLine, (to) => {
    const line = lineOf(get());
    if (!line) return;
    const b = -line.length * (to.x1 * line.u1 + to.x2 * line.u2);
    set([...inHundredths([b]), ...get().slice(1)]);
  });
  plane.overlays.push(() => {
    drawWeightArrow(plane.surface, get(), scale());
    handle.hidden = lineOf(get()) === null;
    handle.style.rotate = `${-Math.atan2(get()[2], get()[1])}rad`;
  });
}

/** @param {number[]} pair */
function asPlace([x1, x2]) {
  return { x1, x2 };
}
