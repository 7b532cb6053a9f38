// How far apart a live run's frames are, and how fast they are shown.

/** @type {Record<string, {framesPerSecond: number, longestGap: number}>} */
export const SPEEDS = {
  slow: { framesPerSecond: 3, longestGap: 1 },
  normal: { framesPerSecond: 20, longestGap: 61 },
  fast: { framesPerSecond: Infinity, longestGap: Infinity },
};

/**
 * The steps from a frame to the next. Frames start a step apart and widen. Their gaps are odd,
 * because overshoot has period 2 and an even gap would hide it.
 * @param {number} step
 */
export function frameGap(step) {
  return 1 + 2 * Math.floor(step / 40);
}
