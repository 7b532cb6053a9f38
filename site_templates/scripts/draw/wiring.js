// Where a network diagram's units go, and the weights between them.

import { clamp } from "../dom.js";
import { biasIndex } from "../model/networks.js";

/** @typedef {import("./surface.js").Box} Box */
/** @typedef {Box & {layer: number, unit: number}} Node */

const MOST_WIRES = 160;
/** From one unit to the next, in ems: the most, and what a layer wraps to stay above. */
const LARGEST_PITCH = 5.4;
const WANTED_PITCH = 2.2;
/** Of the width that a hidden layer has, the most that its units may take from its wires. */
const FILL = 0.7;

/**
 * Inputs on the left and outputs on the right, filling a box. A wide layer wraps into columns.
 * @param {number[]} sizes @param {Box} box @param {number} em @returns {Node[][]}
 */
export function layOut(sizes, box, em) {
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  const last = sizes.length - 1;
  const largest = Math.min(LARGEST_PITCH * em, (FILL * width) / sizes.length);
  const [first, final] = [0, last].map((layer) => Math.min(largest, height / sizes[layer]));
  const room = (width - (first + final) / 2) / last;
  return sizes.map((count, layer) => {
    const hidden = layer > 0 && layer < last;
    /** @param {number} columns */
    const pitchOf = (columns) =>
      Math.min(largest, height / Math.ceil(count / columns), (FILL * room) / columns);
    let columns = 1;
    for (let more = 2; hidden && more <= count && pitchOf(columns) < WANTED_PITCH * em; more++)
      if (pitchOf(more) > pitchOf(columns)) columns = more;
    const pitch = hidden ? pitchOf(columns) : layer ? final : first;
    const side = Math.round(pitch - clamp(0.16 * pitch, 1.5, em));
    const rows = Math.ceil(count / columns);
    const across = hidden
      ? box.left + first / 2 + layer * room - ((columns - 1) * pitch + side) / 2
      : layer
        ? box.right - side
        : box.left;
    const down = box.top + (height - (rows - 1) * pitch - side) / 2;
    return Array.from({ length: count }, (_, unit) => {
      const left = Math.round(across + Math.floor(unit / rows) * pitch);
      const top = Math.round(down + (unit % rows) * pitch);
      return { layer, unit, left, top, right: left + side, bottom: top + side };
    });
  });
}

/**
 * Each weight as a wire: orange if positive, blue and dashed if negative, thicker if larger.
 * Of a large layer's wires only the strongest are drawn.
 * @param {import("./surface.js").Surface} surface @param {import("../model/numerics.js").Net} net
 * @param {Node[][]} layers
 * @param {number[][] | null} outputs For one point. Its wires then show weight × input.
 * @param {Node | null} only Draws just the wires that touch this unit.
 */
export function drawWires({ context, colours, em }, net, layers, outputs, only) {
  context.save();
  context.lineCap = "butt";
  for (let layer = 1; layer < layers.length; layer++) {
    const first = biasIndex(net, layer, 0);
    const [sources, targets] = [layers[layer - 1], layers[layer]];
    const fanIn = sources.length;
    const carried = new Float32Array(fanIn * targets.length);
    targets.forEach((to, unit) =>
      sources.forEach((from, k) => {
        if (only && only !== to && only !== from) return;
        const weight = net.weights[first + unit * (fanIn + 1) + 1 + k];
        carried[unit * fanIn + k] = weight * (outputs?.[layer - 1][k] ?? 1);
      }),
    );
    const weakest = carried.map(Math.abs).sort().at(-MOST_WIRES) ?? 0;
    const crowded = !only && carried.length > 64;
    context.globalAlpha = crowded ? 0.5 : 0.75;
    for (let i = 0, drawn = 0; i < carried.length && drawn < MOST_WIRES; i++) {
      const size = Math.abs(carried[i]);
      if (size === 0 || size < weakest) continue;
      const [from, to] = [sources[i % fanIn], targets[Math.floor(i / fanIn)]];
      const [x0, x1] = [from.right, to.left];
      const [y0, y1] = [from, to].map(({ top, bottom }) => (top + bottom) / 2);
      context.strokeStyle = carried[i] > 0 ? colours.positive : colours.negative;
      context.lineWidth = (em / 12) * clamp(0.8 * size ** 0.7, 0.2, crowded ? 1.2 : 4.5);
      context.setLineDash(carried[i] > 0 ? [] : [0.6 * em, 0.17 * em]);
      context.beginPath();
      context.moveTo(x0, y0);
      context.bezierCurveTo((x0 + x1) / 2, y0, (x0 + x1) / 2, y1, x1, y1);
      context.stroke();
      drawn++;
    }
  }
  context.restore();
}
