// Curves against a score that a slider sets.

import { find } from "../dom.js";
import { DOTTED, curveOf, drawDisc, drawLines } from "./marks.js";
import { Surface } from "./surface.js";
import { drawChartAxes } from "./ticks.js";

/**
 * @param {HTMLElement} root @param {HTMLInputElement} slider @param {number[]} range
 * @param {{of: (z: number) => number, dash?: number[]}[]} curves
 */
export function addScoreChart(root, slider, range, curves) {
  const chart = new Surface(find(root, "canvas", HTMLCanvasElement), () => {
    const z = slider.valueAsNumber;
    const { ink, muted, accent } = chart.colours;
    drawChartAxes(chart, [Number(slider.min), Number(slider.max)], range);
    drawLines(chart, [range.map((y) => [z, y])], { colour: accent, width: 1.8, dash: DOTTED });
    for (const { of, dash } of curves) {
      drawLines(chart, [curveOf(chart, of)], { colour: dash ? muted : ink, width: 2, dash });
      drawDisc(chart, [z, of(z)], 0.45 * chart.em, { colour: accent });
    }
  });
  slider.addEventListener("input", () => chart.redraw());
}

/**
 * @param {HTMLInputElement} slider @param {(z: number) => void} tell Writes the score's numbers.
 * @returns {import("../figure.js").Actions}
 */
export function scoreActions(slider, tell) {
  slider.addEventListener("input", () => tell(slider.valueAsNumber));
  tell(slider.valueAsNumber);
  const set = (/** @type {{z: number}} */ { z }) => {
    slider.value = String(z);
    slider.dispatchEvent(new Event("input"));
  };
  return { set, step: (direction) => set({ z: slider.valueAsNumber + direction }) };
}
