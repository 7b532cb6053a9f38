// Round numbers along an axis, and drawing them.

import { clamp } from "../dom.js";
import { LOCALE } from "../format.js";
import { RULES } from "../model/rules.js";
import { drawLines } from "./marks.js";

/** @typedef {{at: number, text: string}} Tick */
/** @typedef {import("./surface.js").Surface} Surface */

const FEWEST_TICKS = 3;

/**
 * Values as an axis prints them. Four digits are not grouped, since they may be years.
 * @param {number[]} values @returns {Tick[]}
 */
function asTicks(values) {
  const sizes = values.filter(Boolean).map(Math.abs);
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  const notation =
    most >= 1e15 || least < 1e-5 ? "scientific" : most >= 1e6 ? "compact" : "standard";
  const format = new Intl.NumberFormat(LOCALE, {
    notation,
    maximumSignificantDigits: 15,
    useGrouping: most >= 1e4,
  });
  return values.map((at) => ({
    at,
    text: at ? format.format(at).replaceAll("-", "−").replace("E", "e") : "0",
  }));
}

/**
 * About `most` round values from `low` to `high`, and never fewer than three.
 * @param {number} low @param {number} high @returns {Tick[]}
 */
export function roundTicks(low, high, most = 5) {
  const power = Math.floor(Math.log10((high - low) / most));
  const gaps = [10, 5, 2, 1, 0.5, 0.2].map((multiple) => multiple * 10 ** power);
  const first = (/** @type {number} */ gap) => Math.ceil(low / gap - 1e-9);
  const count = (/** @type {number} */ gap) => Math.floor(high / gap + 1e-9) - first(gap) + 1;
  const roomy = gaps.findLast((gap) => (high - low) / gap <= most) ?? 1;
  const gap = gaps.find((own) => own <= roomy && count(own) >= FEWEST_TICKS) ?? roomy;
  return asTicks(
    Array.from({ length: count(gap) }, (_, i) => Number(((first(gap) + i) * gap).toPrecision(15))),
  );
}

/**
 * Round values on a log axis. `low`, `high` and each tick's `at` are their log₁₀.
 * @param {number} low @param {number} high @returns {Tick[]}
 */
function logTicks(low, high, most = 6) {
  const stride = Math.ceil((high - low) / most);
  /** @type {number[]} */
  const powers = [];
  for (let power = Math.floor(low / stride) * stride; power <= high; power += stride)
    powers.push(power);
  const within = (/** @type {number} */ value) =>
    Math.abs(2 * Math.log10(value) - low - high) <= high - low + 1e-9;
  const values = [[1], [1, 3], [1, 2, 5]]
    .map((multiples) =>
      powers.flatMap((p) => multiples.map((m) => Number(`${m}e${p}`))).filter(within),
    )
    .find(({ length }) => length >= FEWEST_TICKS);
  const ticks = values ? asTicks(values) : roundTicks(10 ** low, 10 ** high, most - 1);
  return ticks.map(({ at, text }) => ({ at: Math.log10(at), text }));
}

/**
 * The ticks of one of a plane's axes: in the data's own units, at their scaled places.
 * @param {import("../model/datasets.js").Dataset} data @param {number} axis @returns {Tick[]}
 */
export function featureTicks({ center, spread, log, edge = RULES.edge }, axis) {
  const [low, high] = [-1, 1].map((side) => center[axis] + side * edge * spread[axis]);
  const ticks = log?.[axis] ? logTicks(low, high) : roundTicks(low, high, 4.9);
  return ticks.map(({ at, text }) => ({ at: (at - center[axis]) / spread[axis], text }));
}

/**
 * The left margin, in ems, that these numbers need.
 * @param {Surface} surface @param {Tick[]} up @param {number} least
 */
export function marginFor({ context, em }, up, least) {
  return Math.max(least, ...up.map(({ text }) => context.measureText(text).width / em + 0.5));
}

/**
 * Numbers under and beside the box. Where they would touch, only every second or third is drawn.
 * @param {Surface} surface @param {Tick[]} across @param {Tick[]} up
 */
export function drawTicks(surface, across, up) {
  const { context, box, em } = surface;
  context.save();
  Object.assign(context, {
    fillStyle: surface.colours.muted,
    textAlign: "center",
    textBaseline: "middle",
  });
  const under = across.map(({ at, text }) => {
    const half = context.measureText(text).width / 2;
    const middle = clamp(surface.x(at), half, surface.width - half);
    return { text, middle, half: half + em / 4, astray: Math.abs(middle - surface.x(at)) > em };
  });
  for (const { text, middle } of spaced(under.filter(({ astray }) => !astray)))
    context.fillText(text, middle, box.bottom + em);
  context.textAlign = "right";
  const beside = up.map(({ at, text }) => ({
    text,
    middle: Math.max(surface.y(at), em / 2),
    half: 0.55 * em,
  }));
  for (const { text, middle } of spaced(beside))
    context.fillText(text, box.left - 0.4 * em, middle);
  context.restore();
}

/** @param {{text: string, middle: number, half: number}[]} labels */
function spaced(labels) {
  for (let stride = 1; ; stride++) {
    const kept = labels.filter((_, i) => i % stride === 0);
    const clear = kept
      .slice(1)
      .every(({ middle, half }, i) => Math.abs(middle - kept[i].middle) >= half + kept[i].half);
    if (clear || kept.length < 2) return kept;
  }
}

/**
 * Map a chart's ranges, and draw its numbers and level lines.
 * @param {Surface} surface @param {number[]} across @param {number[]} up
 * @param {{across?: Tick[], up?: Tick[]}} ticks
 */
export function drawChartAxes(surface, across, up, ticks = {}) {
  const levels = ticks.up ?? roundTicks(up[0], up[1], 4);
  surface.map(across, up, [marginFor(surface, levels, 2.6), 0.8, 0.8, 1.7]);
  const lines = levels.map(({ at }) => across.map((x) => [x, at]));
  drawLines(surface, lines, { colour: surface.colours.rule, alpha: 0.7 });
  drawTicks(surface, ticks.across ?? roundTicks(across[0], across[1], 7), levels);
}

/** @type {Tick[]} */
export const PROBABILITY_TICKS = ["0", "½", "1"].map((text, i) => ({ at: i / 2, text }));
