// A network's scores over the plane: sampling them, and tracing its boundary.

import { BLOCK, firstRow, forward } from "./numerics.js";
import { RULES } from "./rules.js";

/**
 * @typedef {object} Field Scores on a square lattice. The column follows x₁ and the row x₂.
 * @property {number} size
 * @property {Float32Array} z One square for two classes, and otherwise a square for each class.
 * @property {boolean} undecided Whether the lead is rounding noise everywhere. Then there is no line.
 * @property {Line[]} lines The boundary.
 */
/** @typedef {number[][]} Line Its corners, each [x₁, x₂]. */

/** @type {Map<number, import("./numerics.js").Batch>} The last lattice of each size. */
const latticeOfSize = new Map();

/** Where one of `size` lattice points lies. @param {number} index @param {number} size */
export function coordinate(index, size, edge = RULES.edge) {
  return edge * ((2 * index) / (size - 1) - 1);
}

/** @param {number} size */
export function lattice(size, edge = RULES.edge) {
  const kept = latticeOfSize.get(size);
  if (kept?.x1[0] === -edge) return kept;
  const [x1, x2, y] = [0, 1, 2].map(() => new Float64Array(size * size));
  for (let i = 0; i < y.length; i++) {
    x1[i] = coordinate(i % size, size, edge);
    x2[i] = coordinate(Math.floor(i / size), size, edge);
  }
  latticeOfSize.set(size, { x1, x2, y });
  return { x1, x2, y };
}

/**
 * @param {import("./numerics.js").Net} net @param {number} size @returns {Generator<void, Field>}
 */
export function* sampleField(net, size, edge = RULES.edge) {
  const { sizes } = net;
  const [area, outputs] = [size * size, sizes[sizes.length - 1]];
  const z = new Float32Array(outputs * area);
  const batch = lattice(size, edge);
  const last = firstRow(sizes, sizes.length - 1);
  for (let from = 0; from < area; from += BLOCK) {
    const rows = forward(net, batch, from);
    for (let c = 0; c < outputs; c++) {
      for (let p = 0; p < Math.min(BLOCK, area - from); p++)
        z[c * area + from + p] = rows[(last + c) * BLOCK + p];
    }
    yield;
  }
  return asField(z, size, edge);
}

/** @param {Float32Array} z @param {number} size @returns {Field} */
export function asField(z, size, edge = RULES.edge) {
  const area = size * size;
  if (z.length === area) {
    const undecided = z.every((score) => Math.abs(score) < RULES.undecided);
    return { size, z, undecided, lines: undecided ? [] : traceBoundary(z, size, edge) };
  }
  const { first, second } = leaders(z, area);
  /** How far a class is ahead of its best rival. @param {number} c */
  const lead = (c) => {
    const ahead = new Float32Array(area);
    for (let i = 0; i < area; i++)
      ahead[i] = z[c * area + i] - z[(first[i] === c ? second[i] : first[i]) * area + i];
    return ahead;
  };
  const leads = Array.from({ length: z.length / area - 1 }, (_, c) => lead(c));
  const undecided = first.every(
    (c, i) => z[c * area + i] - z[second[i] * area + i] < RULES.undecided,
  );
  // Two classes share each border. The earlier one draws it, or dashes would fill each other in.
  const lines = leads.flatMap((ahead, c) => traceBoundary(ahead, size, edge, (i) => first[i] >= c));
  return { size, z, undecided, lines: undecided ? [] : lines };
}

/**
 * The classes with the highest and the next highest score, at each of `area` places.
 * @param {Float32Array} z @param {number} area
 */
export function leaders(z, area) {
  const [first, second] = [new Uint8Array(area), new Uint8Array(area)];
  for (let i = 0; i < area; i++) {
    let [top, next] = [z[i], -Infinity];
    for (let c = 1, at = area + i; at < z.length; c++, at += area) {
      if (z[at] > top) {
        second[i] = first[i];
        next = top;
        first[i] = c;
        top = z[at];
      } else if (z[at] > next) {
        second[i] = c;
        next = z[at];
      }
    }
  }
  return { first, second };
}

/**
 * Marching squares. Edge 2i runs right from lattice point i, and edge 2i + 1 runs up from it.
 * @param {Float32Array} z @param {number} size
 * @param {number} reach How far the lattice extends from the origin.
 * @param {(i: number) => boolean} borders Whether to draw the border with the lattice point i.
 * @returns {Line[]}
 */
export function traceBoundary(z, size, reach = RULES.edge, borders = () => true) {
  /** @type {Map<number, number>} From the edge where the line enters a cell to where it leaves. */
  const next = new Map();
  for (let row = 0; row < size - 1; row++) {
    for (let i = row * size; i < (row + 1) * size - 1; i++) {
      const count = +(z[i] > 0) + +(z[i + 1] > 0) + +(z[i + size + 1] > 0) + +(z[i + size] > 0);
      if (count === 0 || count === 4) continue;
      const corners = [i, i + 1, i + size + 1, i + size];
      const above = corners.map((corner) => z[corner] > 0);
      const edges = [2 * i, 2 * (i + 1) + 1, 2 * (i + size), 2 * i + 1];
      for (let enter = 0; enter < 4; enter++) {
        if (!above[enter] || above[(enter + 1) % 4]) continue;
        let leave = enter + 1;
        while (!above[(leave + 1) % 4]) leave++;
        if (borders(corners[(enter + 1) % 4]) || borders(corners[leave % 4]))
          next.set(edges[enter], edges[leave % 4]);
      }
    }
  }
  /** @param {number} edge */
  const crossing = (edge) => {
    const [i, up] = [edge >> 1, edge & 1];
    const t = z[i] / (z[i] - z[i + (up ? size : 1)]) || 0;
    return [(i % size) + t * (1 - up), Math.floor(i / size) + t * up].map((k) =>
      coordinate(k, size, reach),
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
