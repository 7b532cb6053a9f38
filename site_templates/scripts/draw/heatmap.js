// Heatmaps: small images in the classes' colours, scaled up smoothly.

import { tanh } from "../model/activations.js";
import { lattice, leaders } from "../model/field.js";
import { BLOCK, firstRow, forward, softmax } from "../model/numerics.js";
import { RULES } from "../model/rules.js";
import { blankCanvas, contextOf } from "./surface.js";

/** @typedef {import("./surface.js").Surface} Surface */
/** @typedef {import("../model/field.js").Field} Field */
/**
 * @typedef {object} Sheet Square tiles, one after another.
 * @property {number} size
 * @property {Float32Array} shades How much colour each place takes, from 0 to 1.
 * @property {Uint8Array} classes Whose colour that is.
 */

/**
 * Each surface's small image, and what it holds. Making a canvas costs more than filling one.
 * @type {WeakMap<Surface, {image: HTMLCanvasElement, pixels: ImageData, of: unknown[]}>}
 */
const imageOfSurface = new WeakMap();
/** @type {WeakMap<Field, Sheet>} */
const sheetOfField = new WeakMap();

/**
 * A colour as the red, green and blue bytes of a pixel.
 * @param {CanvasRenderingContext2D} context @param {string} colour
 */
function asPixel(context, colour) {
  context.fillStyle = colour; // Which reads back as #rrggbb, however it was written.
  const rgb = parseInt(context.fillStyle.slice(1), 16);
  return (rgb >> 16) | (rgb & 0xff00) | ((rgb & 255) << 16);
}

/**
 * Draw one tile into a box. Its outer samples lie on the box's edges.
 * @param {Surface} surface @param {Sheet} sheet @param {number} tile
 * @param {import("./surface.js").Box} box @param {number} strength Of a full shade.
 */
function drawTile(surface, sheet, tile, { left, top, right, bottom }, strength) {
  const { size, shades, classes } = sheet;
  const rows = shades.length / size;
  let kept = imageOfSurface.get(surface);
  if (kept?.pixels.width !== size || kept.pixels.height !== rows) {
    kept = { image: blankCanvas(size, rows), pixels: new ImageData(size, rows), of: [] };
    imageOfSurface.set(surface, kept);
  }
  const { image, pixels } = kept;
  if (kept.of[0] !== sheet || kept.of[1] !== surface.looks) {
    const colours = surface.colours.classes.map((colour) => asPixel(contextOf(image), colour));
    const words = new Uint32Array(pixels.data.buffer);
    for (let row = 0; row < rows; row++) {
      const flipped = row + size - 1 - 2 * (row % size); // x₂ rises, and pixel rows fall.
      for (let column = 0, i = row * size; column < size; column++, i++)
        words[flipped * size + column] = colours[classes[i]] | ((255 * strength * shades[i]) << 24);
    }
    contextOf(image).putImageData(pixels, 0, 0);
    kept.of = [sheet, surface.looks];
  }
  const [from, span, width, height] = [tile * size + 0.5, size - 1, right - left, bottom - top];
  surface.context.drawImage(image, 0.5, from, span, span, left, top, width, height);
}

/** @param {number} size @param {number} tiles @returns {Sheet} */
function blankSheet(size, tiles) {
  const count = tiles * size * size;
  return { size, shades: new Float32Array(count), classes: new Uint8Array(count) };
}

/**
 * Give a place the first class's colour if `shade` is negative, and otherwise the second's.
 * @param {Sheet} sheet @param {number} i @param {number} shade From −1 to 1.
 */
function shadeBySign({ shades, classes }, i, shade) {
  shades[i] = Math.abs(shade);
  classes[i] = +(shade > 0);
}

/** The likeliest class at each place, and how much likelier it is than the next. @param {Field} field */
function sheetOf({ z, size }) {
  const sheet = blankSheet(size, 1);
  const area = size * size;
  if (z.length === area) {
    for (let i = 0; i < area; i++) shadeBySign(sheet, i, tanh(z[i] / 2));
    return sheet;
  }
  const { first, second } = leaders(z, area);
  for (let i = 0; i < area; i++) {
    const top = z[first[i] * area + i];
    let total = 0;
    for (let at = i; at < z.length; at += area) total += Math.exp(z[at] - top);
    sheet.shades[i] = (1 - Math.exp(z[second[i] * area + i] - top)) / total;
  }
  return { ...sheet, classes: first };
}

/** ŷ behind the points, fading to the page at the boundary. @param {Surface} surface @param {Field} field */
export function drawHeat(surface, field) {
  const sheet = sheetOfField.get(field) ?? sheetOf(field);
  sheetOfField.set(field, sheet);
  drawTile(surface, sheet, 0, surface.box, RULES.wash);
}

/** A hidden unit's output, from −1 to 1. @param {string} activation @param {number} h */
export function unitShade(activation, h) {
  if (activation === "sigmoid") return 2 * h - 1;
  return activation === "tanh" ? h : tanh(h);
}

/**
 * A tile for each feature, unit and output, in the order of `forward`'s rows. Of several outputs,
 * each shows its class's probability in that class's colour.
 * @param {import("../model/numerics.js").Net} net @param {number} size @returns {Generator<void, Sheet>}
 */
export function* sampleUnits(net, size, edge = RULES.edge) {
  const { sizes } = net;
  const area = size * size;
  const [output, outputs] = [firstRow(sizes, sizes.length - 1), sizes[sizes.length - 1]];
  const sheet = blankSheet(size, output + outputs);
  for (let from = 0; from < area; from += BLOCK) {
    const rows = forward(net, lattice(size, edge), from);
    const count = Math.min(BLOCK, area - from);
    for (let row = 0; row < output; row++) {
      const activation = row < sizes[0] ? "linear" : net.activation;
      for (let p = 0; p < count; p++)
        shadeBySign(sheet, row * area + from + p, unitShade(activation, rows[row * BLOCK + p]));
    }
    for (let p = 0, i = output * area + from; p < count; p++, i++) {
      const at = output * BLOCK + p;
      if (outputs === 1) shadeBySign(sheet, i, tanh(rows[at] / 2));
      else
        shadeByChance(
          sheet,
          i,
          Array.from({ length: outputs }, (_, c) => rows[at + c * BLOCK]),
        );
    }
    yield;
  }
  return sheet;
}

/** Shade one place of each output's tile. @param {Sheet} sheet @param {number} i @param {number[]} scores */
function shadeByChance({ size, shades, classes }, i, scores) {
  softmax(scores).forEach((chance, c) => {
    shades[i + c * size * size] = chance;
    classes[i + c * size * size] = c;
  });
}

/**
 * @param {Surface} surface @param {Sheet} sheet @param {number} row
 * @param {import("./surface.js").Box} box
 */
export function drawUnit(surface, sheet, row, box) {
  const { context, colours } = surface;
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  Object.assign(context, { fillStyle: colours.paper, strokeStyle: colours.rule, lineWidth: 1 });
  context.fillRect(box.left, box.top, width, height);
  drawTile(surface, sheet, row, box, 1.5 * RULES.wash);
  context.strokeRect(box.left, box.top, width, height);
}
