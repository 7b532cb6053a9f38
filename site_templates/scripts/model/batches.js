// Which points each step of minibatch training sees: the twin of core/batches.py.

const SHUFFLE_ROUNDS = 8;

/** @param {number} bits */
function mixBits(bits) {
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/**
 * The points of one step, counted from 0. Each epoch deals all `n` anew, by a swap-or-not shuffle.
 * @param {number} step @param {number} n @param {number} size @param {number} seed
 */
export function batchIndices(step, n, size, seed) {
  const batches = Math.ceil(n / size);
  const [epoch, first] = [Math.floor(step / batches), (step % batches) * size];
  /** @type {number[]} */
  const indices = [];
  for (let i = first; i < Math.min(first + size, n); i++) indices.push(i);
  for (let round = 0; round < SHUFFLE_ROUNDS; round++) {
    const salt = mixBits(mixBits(seed) + epoch * SHUFFLE_ROUNDS + round);
    const pivot = salt % n;
    for (let k = 0; k < indices.length; k++) {
      const i = indices[k];
      const partner = pivot >= i ? pivot - i : pivot + n - i;
      if (mixBits(Math.max(i, partner) ^ salt) & 1) indices[k] = partner;
    }
  }
  return indices;
}
