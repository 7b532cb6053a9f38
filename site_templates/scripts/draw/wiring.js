// Where a network diagram's units go, and the weights between them.

import { clamp } from "../dom.js";
import { biasIndex } from "../model/networks.js";

/** @typedef {import("./surface.js").Box & {layer: number, unit: number}} Node */

const MOST_WIRES = 160;

/**
 * Inputs at the top and the output at the bottom. A wide layer wraps into even rows.
 * @param {number[]} sizes @param {number} width @param {number} em
 * @param {number} least The smallest distance between units that can still be pointed at.
 */
export function layOut(sizes, width, em, least) {
  const room = width - 2;
  const gap = (sizes.length > 4 ? 1.6 : 3.2) * em;
  /** @type {Node[][]} */
  const layers = [];
  let top = 1;
  for (const [layer, count] of sizes.entries()) {
    const rows = Math.ceil(count / Math.max(1, Math.floor(room / least)));
    const columns = Math.ceil(count / rows);
    const crowded = rows > 1 || sizes.length > 4;
    const pitch = Math.min(room / columns, Math.max(least, (crowded ? 3.2 : 5.5) * em));
    const side = Math.min(pitch - 4, 3.8 * em);
    layers.push(
      Array.from({ length: count }, (_, unit) => {
        const left = 1 + (room - columns * pitch + pitch - side) / 2 + (unit % columns) * pitch;
        const y = top + Math.floor(unit / columns) * (side + 4);
        return { layer, unit, left, right: left + side, top: y, bottom: y + side };
      }),
    );
    top += rows * (side + 4) - 4 + gap;
  }
  return { layers, height: Math.ceil(top - gap + 1) };
}

/**
 * Each weight as a wire: orange if positive, blue and dashed if negative, thicker if larger.
 * Of a large layer's wires only the strongest are drawn.
 * @param {import("./surface.js").Surface} surface @param {import("../model/numerics.js").Net} net
 * @param {Node[][]} layers
 * @param {number[][] | null} outputs For one point. Its wires then show weight × input.
 * @param {Node | null} only Draws just the wires that touch this unit.
 */
export function drawWires({ context, colours }, net, layers, outputs, only) {
  context.save();
  Object.assign(context, { globalAlpha: 0.7, lineCap: "butt" });
  for (let layer = 1; layer < layers.length; layer++) {
    const first = biasIndex(net, layer, 0);
    const fanIn = layers[layer - 1].length;
    /** @type {(to: Node, from: Node) => number} */
    const carried = (to, from) => {
      if (only && only !== to && only !== from) return 0;
      const weight = net.weights[first + to.unit * (fanIn + 1) + 1 + from.unit];
      return weight * (outputs?.[layer - 1][from.unit] ?? 1);
    };
    const sizes = new Float32Array(fanIn * layers[layer].length);
    for (const to of layers[layer]) {
      for (const from of layers[layer - 1])
        sizes[to.unit * fanIn + from.unit] = Math.abs(carried(to, from));
    }
    const weakest = sizes.slice().sort().at(-MOST_WIRES) ?? 0;
    let drawn = 0;
    for (let i = 0; i < sizes.length && drawn < MOST_WIRES; i++) {
      if (sizes[i] === 0 || sizes[i] < weakest) continue;
      const [to, from] = [layers[layer][Math.floor(i / fanIn)], layers[layer - 1][i % fanIn]];
      const positive = carried(to, from) > 0;
      context.strokeStyle = positive ? colours.positive : colours.negative;
      context.lineWidth = clamp(0.55 * sizes[i] ** 0.75, 0.2, sizes.length > 64 ? 1 : 4.5);
      context.setLineDash(positive ? [] : [7, 2]);
      context.beginPath();
      context.moveTo((from.left + from.right) / 2, from.bottom);
      context.lineTo((to.left + to.right) / 2, to.top);
      context.stroke();
      drawn++;
    }
  }
  context.restore();
}
