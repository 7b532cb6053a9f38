// Heatmaps: small images in the two class colours, scaled up smoothly.

import { lattice } from "../model/field.js";
import { tanh } from "../model/activations.js";
import { BLOCK, firstRow, forward } from "../model/numerics.js";
import { RULES } from "../model/rules.js";
import { blankCanvas, contextOf } from "./surface.js";

/** @typedef {import("./surface.js").Surface} Surface */
/** @typedef {{size: number, shades: Float32Array}} Sheet Square tiles, one after another. */

/**
 * Each surface's small image, and what it holds. Making a canvas costs more than filling one.
 * @type {WeakMap<Surface, {image: HTMLCanvasElement, pixels: ImageData, of: unknown[]}>}
 */
const imageOfSurface = new WeakMap();

/**
 * Draw one tile of `values` into a box. Its outer samples lie on the box's edges.
 * @param {Surface} surface @param {Float32Array} values @param {number} size @param {number} tile
 * @param {import("./surface.js").Box} box @param {(value: number) => number} shade From −1 to 1.
 */
function drawTile(surface, values, size, tile, { left, top, right, bottom }, shade) {
  const { colours, context } = surface;
  const rows = values.length / size;
  let kept = imageOfSurface.get(surface);
  if (kept?.pixels.width !== size || kept.pixels.height !== rows) {
    kept = { image: blankCanvas(size, rows), pixels: new ImageData(size, rows), of: [] };
    imageOfSurface.set(surface, kept);
  }
  if (kept.of[0] !== values || kept.of[1] !== surface.looks) {
    const { pixels } = kept;
    const [low, high] = [colours.negative, colours.positive].map((hex) => {
      const rgb = parseInt(hex.slice(1), 16);
      return (rgb >> 16) | (rgb & 0xff00) | ((rgb & 255) << 16);
    });
    const words = new Uint32Array(pixels.data.buffer);
    for (let row = 0; row < pixels.height; row++) {
      const flipped = row + size - 1 - 2 * (row % size); // x₂ rises, and pixel rows fall.
      for (let column = 0; column < size; column++) {
        const value = shade(values[row * size + column]);
        words[flipped * size + column] = (value > 0 ? high : low) | ((255 * Math.abs(value)) << 24);
      }
    }
    contextOf(kept.image).putImageData(pixels, 0, 0);
    kept.of = [values, surface.looks];
  }
  const [width, height] = [right - left, bottom - top];
  context.drawImage(
    kept.image,
    0.5,
    tile * size + 0.5,
    size - 1,
    size - 1,
    left,
    top,
    width,
    height,
  );
}

/**
 * ŷ behind the points, fading to the page at ½.
 * @param {Surface} surface @param {import("../model/field.js").Field} field
 */
export function drawHeat(surface, { z, size }) {
  drawTile(surface, z, size, 0, surface.box, (score) => RULES.wash * tanh(score / 2));
}

/** A hidden unit's output, from −1 to 1. @param {string} activation @param {number} h */
export function unitShade(activation, h) {
  if (activation === "sigmoid") return 2 * h - 1;
  return activation === "tanh" ? h : tanh(h);
}

/**
 * A tile for each input and unit, in the order of `forward`'s rows.
 * @param {import("../model/numerics.js").Net} net @param {number} size @returns {Generator<void, Sheet>}
 */
export function* sampleUnits(net, size) {
  const area = size * size;
  const output = firstRow(net.sizes, net.sizes.length - 1);
  const shades = new Float32Array((output + 1) * area);
  for (let from = 0; from < area; from += BLOCK) {
    const rows = forward(net, lattice(size), from);
    for (let row = 0; row <= output; row++) {
      const activation = row < 2 ? "linear" : net.activation;
      for (let p = 0; p < Math.min(BLOCK, area - from); p++) {
        const h = rows[row * BLOCK + p];
        shades[row * area + from + p] = row === output ? tanh(h / 2) : unitShade(activation, h);
      }
    }
    yield;
  }
  return { size, shades };
}

/**
 * @param {Surface} surface @param {Sheet} sheet @param {number} row
 * @param {import("./surface.js").Box} box
 */
export function drawUnit(surface, { size, shades }, row, box) {
  const { context, colours } = surface;
  const rectangle = /** @type {const} */ ([
    box.left,
    box.top,
    box.right - box.left,
    box.bottom - box.top,
  ]);
  Object.assign(context, { fillStyle: colours.paper, strokeStyle: colours.rule, lineWidth: 1 });
  context.fillRect(...rectangle);
  drawTile(surface, shades, size, row, box, (shade) => 1.5 * RULES.wash * shade);
  context.strokeRect(...rectangle);
}
