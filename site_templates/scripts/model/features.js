// The inputs that a network may be given: the twin of core/features.py.

/** @type {Record<string, (x1: number, x2: number) => number>} */
export const FEATURES = {
  x1: (x1) => x1,
  x2: (_, x2) => x2,
  "x1^2": (x1) => x1 * x1,
  "x2^2": (_, x2) => x2 * x2,
  "x1*x2": (x1, x2) => x1 * x2,
  "sin(x1)": (x1) => Math.sin(2 * Math.PI * x1),
  "sin(x2)": (_, x2) => Math.sin(2 * Math.PI * x2),
};

/** What a network without a feature map is given. */
export const PLAIN_FEATURES = ["x1", "x2"];
