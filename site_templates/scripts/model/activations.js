// The hidden units' nonlinearities φ and their slopes: the twin of core/activations.py.

/**
 * @typedef {object} Nonlinearity
 * @property {(a: number) => number} apply h = φ(a).
 * @property {(a: number, h: number) => number} slope φ′(a), given both a and h.
 */

// Math.tanh would take most of a step. Between these entries a line is right to 1e-7.
const TANH_REACH = 10;
const TANH_DENSITY = 1024;
const TANH_TABLE = Float64Array.from({ length: 2 * TANH_REACH * TANH_DENSITY + 2 }, (_, i) =>
  Math.tanh(i / TANH_DENSITY - TANH_REACH),
);
const LEAK = 0.01;
const GELU_SCALE = Math.sqrt(2 / Math.PI);
const GELU_CUBE = 0.044715;

/** @param {number} a */
export function tanh(a) {
  if (a >= TANH_REACH) return 1;
  if (a <= -TANH_REACH) return -1;
  const place = (a + TANH_REACH) * TANH_DENSITY;
  const i = place | 0;
  return TANH_TABLE[i] + (place - i) * (TANH_TABLE[i + 1] - TANH_TABLE[i]);
}

/** @param {number} z */
export function sigmoid(z) {
  return 0.5 + 0.5 * tanh(0.5 * z);
}

/** @param {number} a */
function geluGate(a) {
  return tanh(GELU_SCALE * (a + GELU_CUBE * a * a * a));
}

/** @type {Record<string, Nonlinearity>} */
export const ACTIVATIONS = {
  tanh: { apply: tanh, slope: (_, h) => 1 - h * h },
  relu: { apply: (a) => 0.5 * (a + Math.abs(a)), slope: (a) => +(a > 0) },
  sigmoid: { apply: sigmoid, slope: (_, h) => h * (1 - h) },
  linear: { apply: (a) => a, slope: () => 1 },
  gelu: {
    apply: (a) => 0.5 * a * (1 + geluGate(a)),
    slope: (a) => {
      const gate = geluGate(a);
      return 0.5 * (1 + gate + a * (1 - gate * gate) * GELU_SCALE * (1 + 3 * GELU_CUBE * a * a));
    },
  },
  silu: { apply: (a) => a * sigmoid(a), slope: (a, h) => h + sigmoid(a) * (1 - h) },
  leaky_relu: { apply: (a) => (a >= 0 ? a : LEAK * a), slope: (a) => (a >= 0 ? 1 : LEAK) },
};

// A call that has seen several functions is no longer inlined, and takes thrice as long. So the
// two loops below give the usual activations a call of their own.
const { tanh: TANH, relu: RELU } = ACTIVATIONS;

/**
 * h = φ(a), from `start` up to `end`.
 * @param {Nonlinearity} phi @param {Float64Array} a @param {Float64Array} h
 * @param {number} start @param {number} end
 */
export function activate(phi, a, h, start, end) {
  if (phi === TANH) for (let p = start; p < end; p++) h[p] = TANH.apply(a[p]);
  else if (phi === RELU) for (let p = start; p < end; p++) h[p] = RELU.apply(a[p]);
  else for (let p = start; p < end; p++) h[p] = phi.apply(a[p]);
}

/**
 * Multiply errors by φ′(a), from `start` up to `end`.
 * @param {Nonlinearity} phi @param {Float64Array} a @param {Float64Array} h
 * @param {Float64Array} errors @param {number} start @param {number} end
 */
export function applySlope(phi, a, h, errors, start, end) {
  if (phi === TANH) for (let p = start; p < end; p++) errors[p] *= TANH.slope(a[p], h[p]);
  else if (phi === RELU) for (let p = start; p < end; p++) errors[p] *= RELU.slope(a[p], h[p]);
  else for (let p = start; p < end; p++) errors[p] *= phi.slope(a[p], h[p]);
}
