/**
 * @typedef {object} Rules The definitions and limits that Python owns.
 * @property {number} edge A plane runs from −edge to edge, in scaled units.
 * @property {number} solved The training accuracy that counts as solved.
 * @property {number} rounding The slack in that comparison.
 * @property {number} undecided Where no score is further from 0, no boundary is drawn.
 * @property {number} wash How much of a class's colour a certain heatmap takes.
 * @property {number} gridLevels A baked grid's levels on each side of the boundary.
 * @property {Record<string, number>} spreads The first layer's starting spread, by activation.
 * @property {number} mostWidth
 * @property {number} mostLayers
 * @property {number} mostRate
 * @property {number} mostDecay
 * @property {number} mostNoise
 * @property {number} mostPoints
 */

/** @type {Rules} */
export const RULES = JSON.parse(document.querySelector("[data-rules]")?.textContent ?? "");
