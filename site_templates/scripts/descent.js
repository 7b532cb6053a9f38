// A lone neuron with its bias held at 0: walks down its loss.

import { finish } from "./scheduler.js";
import { loneNeuron } from "./model/networks.js";
import { scoreFrame } from "./model/runs.js";
import { Trainer } from "./model/training.js";

/**
 * A run with a frame for every step.
 * @param {import("./model/datasets.js").Dataset} data @param {number[]} start (w₁, w₂)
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
