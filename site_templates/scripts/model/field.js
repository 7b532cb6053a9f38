// A network's score over the plane: sampling it, and tracing its boundary.

import { asBatch } from "./datasets.js";
import { BLOCK, firstRow, forward } from "./numerics.js";
import { RULES } from "./rules.js";

/**
 * @typedef {object} Field Scores on a square lattice. The column follows x₁ and the row x₂.
 * @property {number} size
 * @property {Float32Array} z
 * @property {Line[]} lines The boundary.
 */
/** @typedef {number[][]} Line Its corners, each [x₁, x₂]. */

/** @type {Map<number, import("./numerics.js").Batch>} */
const latticeOfSize = new Map();

/** Where one of `size` lattice points lies. @param {number} index @param {number} size */
export function coordinate(index, size) {
  return RULES.edge * ((2 * index) / (size - 1) - 1);
}

/** @param {number} size */
export function lattice(size) {
  const batch =
    latticeOfSize.get(size) ??
    asBatch(
      Array.from({ length: size * size }, (_, i) => ({
        x1: coordinate(i % size, size),
        x2: coordinate(Math.floor(i / size), size),
      })),
    );
  latticeOfSize.set(size, batch);
  return batch;
}

/**
 * @param {import("./numerics.js").Net} net @param {number} size @returns {Generator<void, Field>}
 */
export function* sampleField(net, size) {
  const z = new Float32Array(size * size);
  const batch = lattice(size);
  const last = firstRow(net.sizes, net.sizes.length - 1) * BLOCK;
  for (let from = 0; from < z.length; from += BLOCK) {
    const rows = forward(net, batch, from);
    for (let p = 0; p < Math.min(BLOCK, z.length - from); p++) z[from + p] = rows[last + p];
    yield;
  }
  return asField(z);
}

/** @param {Float32Array} z @returns {Field} */
export function asField(z) {
  const size = Math.sqrt(z.length);
  return { size, z, lines: isUndecided(z) ? [] : traceBoundary(z, size) };
}

/**
 * Whether these scores are so near 0 that their signs are rounding noise.
 * @param {Float32Array} z
 */
export function isUndecided(z) {
  return z.every((score) => Math.abs(score) < RULES.undecided);
}

/**
 * Marching squares. Edge 2i runs right from lattice point i, and edge 2i + 1 runs up from it.
 * @param {Float32Array} z @param {number} size @returns {Line[]}
 */
function traceBoundary(z, size) {
  /** @type {Map<number, number>} From the edge where the line enters a cell to where it leaves. */
  const next = new Map();
  for (let row = 0; row < size - 1; row++) {
    for (let i = row * size; i < (row + 1) * size - 1; i++) {
      const count = +(z[i] > 0) + +(z[i + 1] > 0) + +(z[i + size + 1] > 0) + +(z[i + size] > 0);
      if (count === 0 || count === 4) continue;
      const above = [i, i + 1, i + size + 1, i + size].map((corner) => z[corner] > 0);
      const edges = [2 * i, 2 * (i + 1) + 1, 2 * (i + size), 2 * i + 1];
      for (let enter = 0; enter < 4; enter++) {
        if (!above[enter] || above[(enter + 1) % 4]) continue;
        let leave = enter + 1;
        while (!above[(leave + 1) % 4]) leave++;
        next.set(edges[enter], edges[leave % 4]);
      }
    }
  }
  /** @param {number} edge */
  const crossing = (edge) => {
    const [i, up] = [edge >> 1, edge & 1];
    const t = z[i] / (z[i] - z[i + (up ? size : 1)]) || 0;
    return [(i % size) + t * (1 - up), Math.floor(i / size) + t * up].map((k) =>
      coordinate(k, size),
    );
  };
  const reached = new Set(next.values());
  const open = [...next.keys()].filter((edge) => !reached.has(edge));
  const lines = [];
  for (const start of [...open, ...next.keys()]) {
    if (!next.has(start)) continue;
    const line = [];
    for (let edge = /** @type {number | undefined} */ (start); edge !== undefined;) {
      line.push(crossing(edge));
      const following = next.get(edge);
      next.delete(edge);
      edge = following;
    }
    lines.push(line);
  }
  return lines;
}
