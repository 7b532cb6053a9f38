// The page's random numbers. A link names a seed, so these must never change.

import { layerSizes } from "./networks.js";
import { firstWeight, scatterWeights } from "./numerics.js";
import { RULES } from "./rules.js";

const DRAWS_BLOCK = 2048;
const THREEFRY_TURNS = [[17, 29, 16, 24], [13, 15, 26, 6]]; // prettier-ignore
const ERF_MIDDLE = [
  2.81022636e-8, 3.43273939e-7, -3.5233877e-6, -4.39150654e-6, 0.00021858087, -0.00125372503,
  -0.00417768164, 0.246640727, 1.50140941,
];
const ERF_TAILS = [
  -0.000200214257, 0.000100950558, 0.00134934322, -0.00367342844, 0.00573950773, -0.0076224613,
  0.00943887047, 1.00167406, 2.83297682,
];

/**
 * The standard normal numbers of version 1 links: a hashed counter, through Box and Muller's transform.
 * @param {number} seed
 */
export function normalStream(seed) {
  const mix = (/** @type {number} */ bits) => {
    for (let round = 0; round < 2; round++) bits = Math.imul(bits ^ (bits >>> 16), 0x45d9f3b);
    return (bits ^ (bits >>> 16)) >>> 0;
  };
  let counter = mix(seed + 1);
  const uniform = () => (mix((counter += 0x9e3779b9)) + 0.5) / 2 ** 32;
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

/**
 * The Threefry hash of two 32-bit words, which is the source of JAX's random numbers.
 * @param {number[]} key @param {number} x0 @param {number} x1
 */
function threefry([k0, k1], x0, x1) {
  const keys = [k0, k1, k0 ^ k1 ^ 0x1bd11bda];
  [x0, x1] = [(x0 + k0) | 0, (x1 + k1) | 0];
  for (let round = 1; round <= 5; round++) {
    for (const turn of THREEFRY_TURNS[round % 2]) {
      x0 = (x0 + x1) | 0;
      x1 = ((x1 << turn) | (x1 >>> (32 - turn))) ^ x0;
    }
    x0 = (x0 + keys[round % 3]) | 0;
    x1 = (x1 + keys[(round + 1) % 3] + round) | 0;
  }
  return [x0, x1];
}

/** The inverse of the error function, by Giles's polynomials as in JAX. @param {number} x */
function inverseErf(x) {
  const w = -Math.log1p(-x * x);
  const [terms, t] = w < 5 ? [ERF_MIDDLE, w - 2.5] : [ERF_TAILS, Math.sqrt(w) - 3];
  return x * terms.reduce((sum, term) => term + sum * t);
}

/**
 * What `draw(jax.random.key(seed), count)` gives: the twin of core/speed/draws.py.
 * @param {number} seed @param {number} count
 */
export function jaxDraws(seed, count) {
  const uniform = new Float64Array(count);
  for (let i = 0, key = [0, 0]; i < count; i++) {
    if (i % DRAWS_BLOCK === 0) key = threefry([0, seed], 0, i / DRAWS_BLOCK);
    const [high, low] = threefry(key, 0, i % DRAWS_BLOCK);
    uniform[i] = ((high ^ low) >>> 9) / 2 ** 23;
  }
  const least = Math.fround(-0.9999999);
  return {
    uniform,
    normal: uniform.map((u) => Math.SQRT2 * inverseErf(Math.max(2 * u - 1, least))),
  };
}

/**
 * The network that Python starts from, given these settings.
 * @param {{seed: number, hidden: number[], activation: string, features?: string[] | null,
 *   classes?: number, init_scale?: number}} settings
 * @returns {import("./numerics.js").Net}
 */
export function startingNet({ seed, hidden, activation, features, classes = 2, init_scale = 1 }) {
  const sizes = layerSizes(features, hidden, classes);
  const { normal } = jaxDraws(seed, firstWeight(sizes, sizes.length));
  let used = 0;
  const weights = scatterWeights(
    sizes,
    RULES.spreads[activation],
    () => normal[used++],
    init_scale,
  );
  return { sizes, activation, weights, features: features ?? undefined };
}
