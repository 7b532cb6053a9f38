// The toy datasets, from the same random numbers as in Python: the twin of core/datasets.py.

import { jaxDraws } from "./random.js";
import { RULES } from "./rules.js";

const QUADRANTS = [[1, 1], [-1, 1], [-1, -1], [1, -1]]; // prettier-ignore

/** @param {number} radius @param {number} turns */
function polar(radius, turns) {
  return [radius * Math.cos(2 * Math.PI * turns), radius * Math.sin(2 * Math.PI * turns)];
}

/**
 * Each places a point of class y among k, given two uniform numbers.
 * @type {Record<string, (y: number, k: number, u: number, v: number) => number[]>}
 */
const TOY_SHAPES = {
  blobs(y, k, u, v) {
    const size = 0.42 * Math.sin(Math.PI / k);
    const [[x1, x2], [cos, sin]] = [polar(size * Math.sqrt(u), v), polar(1.42 - size, y / k)];
    return [x1 - 0.48 * cos + 0.4 * sin, x2 - 0.48 * sin - 0.4 * cos];
  },
  xor: (_y, _k, u, v) => [0.12 + 0.83 * u, 0.12 + 0.83 * v],
  xor_corners: () => [0.75, 0.75],
  circles(y, k, u, v) {
    const radius = y === k - 1 ? 0.42 * Math.sqrt(u) : 0.7 + 0.53 * (k - 2 - y) + 0.25 * u;
    return polar((radius * 0.95) / (0.95 + 0.53 * (k - 2)), v);
  },
  moons(y, _, u) {
    const [x1, x2] = polar(1, u / 2);
    return [(2 * y - 1) * (0.3 - 0.6 * x1), (2 * y - 1) * (0.25 - 0.95 * x2)];
  },
  spiral(y, k, u) {
    const along = 0.06 + 0.94 * u;
    return polar(along, (RULES.spiralTurns * along + y) / k);
  },
};

/**
 * A toy dataset's training points, and as many held out.
 * @param {string} name
 * @param {{n: number, noise: number | null, classes: number, data_seed: number}} settings
 */
export function toyPoints(name, { n, noise, classes, data_seed }) {
  const { uniform, normal } = jaxDraws(data_seed, 2 * RULES.drawsPerPoint * n);
  const { noises, mirrored } = RULES.toys[name];
  const spread = noise ?? noises[classes];
  const [points, test] = [0, n].map((first) =>
    Array.from({ length: name === "xor_corners" ? 4 : n }, (_, i) => {
      const y = i % classes;
      const slot = RULES.drawsPerPoint * (first + (mirrored ? i >> 2 : i));
      const [x1, x2] = TOY_SHAPES[name](y, classes, uniform[slot], uniform[slot + 1]).map(
        (x, axis) => (x + spread * normal[slot + 2 + axis]) * QUADRANTS[mirrored ? i % 4 : 0][axis],
      );
      return { x1, x2, y };
    }),
  );
  return { points, test };
}
