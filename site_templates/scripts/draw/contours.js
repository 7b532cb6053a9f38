// A map of the loss over two weights, and the walks that are drawn on it.

import { find } from "../dom.js";
import { grouped } from "../format.js";
import { traceBoundary } from "../model/field.js";
import { drawDisc, drawLabel, drawLines } from "./marks.js";
import { Surface, blankCanvas, contextOf } from "./surface.js";
import { drawTicks, roundTicks } from "./ticks.js";

/**
 * @typedef {object} Terrain The loss on a square lattice. The column follows w₁ and the row w₂.
 * @property {number} size
 * @property {Float32Array} losses
 * @property {number[]} across The range of w₁.
 * @property {number[]} up The range of w₂.
 */

/** Evenly spaced, so that crowded contours mean a steep slope. */
export const LEVELS = Array.from({ length: 19 }, (_, i) => (i + 1) / 5);
const NUMBERED_LEVELS = [0.4, 0.6, 1, 2];
/** How far across the map the contours' numbers stand. */
const NUMBERS_AT = 0.72;

/** (w₁, w₂) at a place on the lattice. @param {Terrain} terrain @param {number} column @param {number} row */
export function weightsAt({ size, across, up }, column, row) {
  return [
    across[0] + (column / (size - 1)) * (across[1] - across[0]),
    up[0] + (row / (size - 1)) * (up[1] - up[0]),
  ];
}

/** The lines along which the loss is `level`, in weights. @param {Terrain} terrain @param {number} level */
export function contourAt(terrain, level) {
  const half = (terrain.size - 1) / 2;
  const lines = traceBoundary(
    terrain.losses.map((loss) => loss - level),
    terrain.size,
    half,
  );
  return lines.map((line) => line.map(([x, y]) => weightsAt(terrain, x + half, y + half)));
}

/** How much ink the ground takes at a loss. @param {number} loss */
export function groundShade(loss) {
  return 0.3 * (1 - Math.exp(-Math.max(0, loss - 0.35) / 1.3));
}

export class LossMap {
  /** @type {Terrain | null} */
  terrain = null;
  /** Whether contours say what loss they stand for. */
  numbered = true;

  /** @param {HTMLElement} root @param {(surface: Surface) => void} over Draws on the map. */
  constructor(root, over) {
    this.surface = new Surface(find(root, "canvas", HTMLCanvasElement), () => {
      if (!this.terrain) return;
      const { surface, terrain } = this;
      surface.map(terrain.across, terrain.up, [2.2, 0.1, 0.1, 1.7]);
      surface.backdrop(terrain, () => this.drawGround(terrain));
      surface.inside(() => over(surface));
    });
  }

  /** @param {Terrain} terrain */
  drawGround(terrain) {
    const { surface } = this;
    const { context, colours, box } = surface;
    const [span, width, height] = [terrain.size - 1, box.right - box.left, box.bottom - box.top];
    const wash = washOf(terrain, colours.ink);
    context.drawImage(wash, 0.5, 0.5, span, span, box.left, box.top, width, height);
    const lines = LEVELS.flatMap((level) => contourAt(terrain, level));
    surface.inside(() => drawLines(surface, lines, { colour: colours.muted, alpha: 0.4 }));
    if (this.numbered) NUMBERED_LEVELS.forEach((level) => this.number(terrain, level));
    Object.assign(context, { strokeStyle: colours.rule, lineWidth: 1 });
    context.strokeRect(box.left + 0.5, box.top + 0.5, width - 1, height - 1);
    const [across, up] = [terrain.across, terrain.up].map(([low, high], axis) =>
      roundTicks(low, high, axis ? 4 : 7),
    );
    drawTicks(surface, across, up);
  }

  /** On the ravine's lower side. @param {Terrain} terrain @param {number} level */
  number(terrain, level) {
    const { size, losses } = terrain;
    const column = Math.round(NUMBERS_AT * (size - 1));
    const lossAt = (/** @type {number} */ row) => losses[row * size + column];
    for (let row = 2; row < size - 1; row++) {
      const share = (lossAt(row) - level) / (lossAt(row) - lossAt(row + 1));
      if (lossAt(row) > level && share >= 0 && share < 1) {
        const place = weightsAt(terrain, column, row + share);
        drawLabel(this.surface, grouped(level), place, { colour: this.surface.colours.muted });
      }
    }
  }
}

/** A pixel of ink for each place on the lattice. @param {Terrain} terrain @param {string} ink */
function washOf({ size, losses }, ink) {
  const image = blankCanvas(size, size);
  const context = contextOf(image);
  const pixels = new ImageData(size, size);
  losses.forEach((loss, i) => {
    const flipped = (size - 1 - Math.floor(i / size)) * size + (i % size);
    pixels.data[4 * flipped + 3] = 255 * groundShade(loss);
  });
  context.putImageData(pixels, 0, 0);
  Object.assign(context, { globalCompositeOperation: "source-in", fillStyle: ink });
  context.fillRect(0, 0, size, size);
  return image;
}

/**
 * A dot for each step up to `now`, a ball there, and faintly the steps to come.
 * @param {Surface} surface @param {number[][]} places @param {number} now @param {string} colour
 */
export function drawWalk(surface, places, now, colour) {
  const { em, colours } = surface;
  const past = places.slice(0, now + 1);
  drawLines(surface, [places.slice(now)], { colour, alpha: 0.22 });
  drawLines(surface, [past], { colour, width: 1.6 });
  for (const place of past) drawDisc(surface, place, 0.16 * em, { colour });
  drawDisc(surface, past[past.length - 1], 0.52 * em, { colour: colours.paper });
  drawDisc(surface, past[past.length - 1], 0.4 * em, { colour });
}

/** A cross at the lowest place. @param {Surface} surface @param {number[]} place */
export function drawBottom(surface, [x, y]) {
  const { context, em } = surface;
  const [left, top, arm] = [surface.x(x), surface.y(y), 0.33 * em];
  context.save();
  Object.assign(context, { strokeStyle: surface.colours.ink, lineWidth: 0.13 * em });
  context.beginPath();
  for (const side of [-1, 1]) {
    context.moveTo(left - arm, top - side * arm);
    context.lineTo(left + arm, top + side * arm);
  }
  context.stroke();
  context.restore();
}
