// Round numbers along an axis, and drawing them.

import { drawLines } from "./marks.js";

/** @typedef {{at: number, text: string}} Tick */
/** @typedef {import("./surface.js").Surface} Surface */

/**
 * At most `most` round values from `low` to `high`.
 * @param {number} low @param {number} high @returns {Tick[]}
 */
export function roundTicks(low, high, most = 5) {
  const power = Math.floor(Math.log10((high - low) / most));
  const gap = [1, 2, 5, 10].map((m) => m * 10 ** power).find((g) => (high - low) / g <= most) ?? 1;
  const first = Math.ceil(low / gap - 1e-9);
  const count = Math.min(most + 1, Math.floor(high / gap + 1e-9) - first + 1);
  return Array.from({ length: count }, (_, i) => {
    const at = Number(((first + i) * gap).toPrecision(15));
    const plain = Math.abs(power) < 7 && Math.abs(at) < 1e15;
    const text =
      plain || !at ? at.toLocaleString("en", { maximumFractionDigits: 8 }) : at.toExponential();
    return { at, text: text.replace("-", "−") };
  });
}

/**
 * Numbers under and beside the box. Where they would touch, every other one is left out, and
 * where they are too wide for the left margin they are turned on end.
 * @param {Surface} surface @param {Tick[]} across @param {Tick[]} up
 */
export function drawTicks(surface, across, up) {
  const { context, box, em } = surface;
  /** @param {Tick} tick */
  const widthOf = ({ text }) => context.measureText(text).width;
  /**
   * @type {(ticks: Tick[], pixel: (at: number) => number, end: number, draw: (text: string, p:
   * number) => void) => void}
   */
  const spaced = (ticks, pixel, end, draw) => {
    let taken = -Infinity;
    for (const tick of ticks) {
      const half = widthOf(tick) / 2;
      const middle = Math.min(pixel(tick.at), end - half);
      if (middle - half < taken + em / 2 || pixel(tick.at) - middle > em) continue;
      draw(tick.text, middle);
      taken = middle + half;
    }
  };
  context.save();
  Object.assign(context, {
    fillStyle: surface.colours.muted,
    textAlign: "center",
    textBaseline: "middle",
  });
  spaced(
    across,
    (at) => surface.x(at),
    surface.width,
    (text, x) => context.fillText(text, x, box.bottom + em),
  );
  if (up.some((tick) => widthOf(tick) > box.left - 0.4 * em)) {
    context.rotate(-Math.PI / 2);
    spaced(
      up,
      (at) => -surface.y(at),
      0,
      (text, x) => context.fillText(text, x, box.left - 0.9 * em),
    );
  } else {
    context.textAlign = "right";
    for (const { at, text } of up)
      context.fillText(text, box.left - 0.4 * em, Math.max(surface.y(at), em / 2));
  }
  context.restore();
}

/**
 * Map a chart's ranges, and draw its numbers and level lines.
 * @param {Surface} surface @param {number[]} across @param {number[]} up
 * @param {{across?: Tick[], up?: Tick[]}} ticks
 */
export function drawChartAxes(surface, across, up, ticks = {}) {
  surface.map(across, up, [2.6, 0.8, 0.8, 1.7]);
  const levels = ticks.up ?? roundTicks(up[0], up[1], 4);
  const lines = levels.map(({ at }) => across.map((x) => [x, at]));
  drawLines(surface, lines, { colour: surface.colours.rule, alpha: 0.7 });
  drawTicks(surface, ticks.across ?? roundTicks(across[0], across[1], 7), levels);
}

/** @type {Tick[]} */
export const PROBABILITY_TICKS = ["0", "½", "1"].map((text, i) => ({ at: i / 2, text }));
