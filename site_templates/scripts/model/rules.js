/**
 * @typedef {object} Rules The definitions and limits that Python owns.
 * @property {number} arrowScale A plane's units to one unit of a lone neuron's weight.
 * @property {number} edge A plane runs from −edge to edge, in scaled units.
 * @property {number} solved The mean of the classes' training accuracies that counts as solved.
 * @property {[import("./outcomes.js").Outcome, string, number][]} outcomes An outcome, a measure
 *   and its least value. The first that holds wins.
 * @property {{times: number, nats: number}} overfitting How far past its lowest the test loss
 *   of an overfitted run is, by both measures.
 * @property {number} tie Scores that are nearer than this choose a class by rounding alone.
 * @property {number} momentum
 * @property {{b1: number, b2: number, eps: number}} adam
 * @property {string[]} features
 * @property {Record<string, {noises: Record<number, number>, mostClasses: number, mirrored: boolean}>} toys
 *   Each toy dataset's usual noise, by its count of classes.
 * @property {number} drawsPerPoint
 * @property {number} spiralTurns Of all the arms together.
 * @property {number} undecided Where no score is further from 0, no boundary is drawn.
 * @property {number} wash How much of a class's colour a certain heatmap takes.
 * @property {number[][][]} shapes Each class's marker: corners in radii, or none for a circle.
 * @property {Record<string, number>} spreads The first layer's starting spread, by activation.
 * @property {number} mostPoints
 * @property {Record<string, Knob>} knobs The lab's settings.
 * @property {string[]} controls All that a link to the lab may show or hide.
 * @property {Record<string, number>} usualRates By optimiser.
 */
/**
 * @typedef {{default: any, least: number, most: number, choices: string[] | null, restarts: boolean,
 *   group: string, whole: boolean, longest: number | null, stops: number[]}} Knob As in site/knobs.py.
 */

/** @type {Rules} A worker has no page to read them from, and assigns those that it is sent. */
export const RULES = JSON.parse(
  globalThis.document?.querySelector("[data-rules]")?.textContent ?? "{}",
);
