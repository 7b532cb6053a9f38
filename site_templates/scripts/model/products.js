// The matrix product that nearly all of a step's time goes to.

/**
 * A matrix inside a flat array: entry (i, j) is at `start + i * down + j * across`.
 * @typedef {{values: Float64Array, start: number, down: number, across: number}} View
 */

/**
 * @param {Float64Array} values @param {number} start @param {number} down @param {number} across
 * @returns {View}
 */
export function viewOf(values, start, down, across) {
  return { values, start, down, across };
}

/**
 * C += A B, where C is `rows` × `columns` and its rows are unbroken.
 *
 * It works on tiles of 2 × 4, whose sums stay in registers; larger tiles are no faster. At a
 * ragged edge a tile repeats its last row or column, and writes it twice. `| 0` spares each index
 * a check for overflow.
 * @param {View} C @param {View} A @param {View} B
 * @param {number} rows @param {number} inner @param {number} columns
 */
// prettier-ignore
export function addProduct(C, A, B, rows, inner, columns) {
  const c = C.values, a = A.values, b = B.values, aStep = A.across, bStep = B.down;
  const last = columns - 1;
  for (let i = 0; i < rows; i += 2) {
    const i1 = Math.min(i + 1, rows - 1);
    const a0 = A.start + i * A.down, a1 = A.start + i1 * A.down;
    const c0 = C.start + i * C.down, c1 = C.start + i1 * C.down;
    for (let j = 0; j < columns; j += 4) {
      const j1 = Math.min(j + 1, last), j2 = Math.min(j + 2, last), j3 = Math.min(j + 3, last);
      const b0 = B.start + j * B.across, b1 = B.start + j1 * B.across;
      const b2 = B.start + j2 * B.across, b3 = B.start + j3 * B.across;
      let s00 = c[c0 + j], s01 = c[c0 + j1], s02 = c[c0 + j2], s03 = c[c0 + j3];
      let s10 = c[c1 + j], s11 = c[c1 + j1], s12 = c[c1 + j2], s13 = c[c1 + j3];
      for (let k = 0, p = 0, q = 0; k < inner; k++, p = (p + aStep) | 0, q = (q + bStep) | 0) {
        const x0 = a[(a0 + p) | 0], x1 = a[(a1 + p) | 0];
        const y0 = b[(b0 + q) | 0], y1 = b[(b1 + q) | 0];
        const y2 = b[(b2 + q) | 0], y3 = b[(b3 + q) | 0];
        s00 += x0 * y0; s01 += x0 * y1; s02 += x0 * y2; s03 += x0 * y3;
        s10 += x1 * y0; s11 += x1 * y1; s12 += x1 * y2; s13 += x1 * y3;
      }
      c[c0 + j] = s00; c[c0 + j1] = s01; c[c0 + j2] = s02; c[c0 + j3] = s03;
      c[c1 + j] = s10; c[c1 + j1] = s11; c[c1 + j2] = s12; c[c1 + j3] = s13;
    }
  }
}
