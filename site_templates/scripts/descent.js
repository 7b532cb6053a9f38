// A lone neuron with its bias held at 0: its loss over the two weights, and walks down that.

import { finish } from "./scheduler.js";
import { withPoints } from "./model/datasets.js";
import { loneNeuron, measure } from "./model/networks.js";
import { scoreFrame } from "./model/runs.js";
import { Trainer } from "./model/training.js";

/** @typedef {import("./model/datasets.js").Dataset} Dataset */
/**
 * @typedef {object} Terrain The loss on a square lattice. The column follows w₁ and the row w₂.
 * @property {number} size
 * @property {Float32Array} losses
 * @property {number[]} across The range of w₁.
 * @property {number[]} up The range of w₂.
 */

const TERRAIN_SIZE = 73;

/** @param {Dataset} data @param {number[]} across @param {number[]} up @returns {Terrain} */
export function surveyLoss({ points }, across, up, size = TERRAIN_SIZE) {
  const terrain = { size, across, up, losses: new Float32Array(size * size) };
  for (let i = 0; i < size * size; i++) {
    const net = loneNeuron([0, ...weightsAt(terrain, i % size, Math.floor(i / size))]);
    terrain.losses[i] = finish(measure(net, points)).loss;
  }
  return terrain;
}

/** (w₁, w₂) at a place on the lattice. @param {Terrain} terrain @param {number} column @param {number} row */
export function weightsAt({ size, across, up }, column, row) {
  return [
    across[0] + (column / (size - 1)) * (across[1] - across[0]),
    up[0] + (row / (size - 1)) * (up[1] - up[0]),
  ];
}

/**
 * A run with a frame for every step.
 * @param {Dataset} data @param {number[]} start (w₁, w₂)
 * @param {import("./model/training.js").Recipe} recipe @param {number} steps
 * @returns {import("./model/runs.js").Run}
 */
export function descend(data, start, recipe, steps) {
  const trainer = new Trainer({ net: loneNeuron([0, ...start]), step: 0 }, data.points, recipe);
  const frames = [];
  for (let step = 0; step <= steps; step++) {
    frames.push(finish(scoreFrame(step, trainer.state().net, data)));
    trainer.advance();
    trainer.net.weights[0] = 0;
  }
  return { data, settings: recipe, frames, origin: frames[0], divergedAt: null };
}

/** A frame's (w₁, w₂). @param {import("./model/runs.js").Frame} frame */
export function placeOf({ net }) {
  return [net.weights[1], net.weights[2]];
}

/** The same points, with x₂ in units so many times smaller. @param {Dataset} data @param {number} times */
export function narrowed(data, times) {
  const points = data.points.map((point) => ({ ...point, x2: times * point.x2 }));
  return withPoints(data, points, []);
}
