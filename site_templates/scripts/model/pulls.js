// What each point makes of a lone neuron: how it pulls, and whether it is on its own side.

import { gradient, scoreAt } from "./networks.js";
import { RULES } from "./rules.js";

/** @typedef {import("./numerics.js").Net} Net */
/** @typedef {import("./datasets.js").Point} Point */

/** Against the gradient of these points' mean loss: on b, on w₁ and on w₂. @param {Net} net @param {Point[]} points */
export function pullOf(net, points) {
  return Array.from(gradient(net, points), (slope) => -slope);
}

/**
 * A point whose score is all but 0 is on neither side, however the rounding falls.
 * @param {Net} net @param {Point} point @returns {"right" | "wrong" | "undecided"}
 */
export function verdictOn(net, point) {
  const z = scoreAt(net, point);
  if (Math.abs(z) < RULES.undecided) return "undecided";
  return +(z > 0) === point.y ? "right" : "wrong";
}
