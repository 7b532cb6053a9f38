// What can be set in the lab, and which settings were baked.

/** @typedef {{dataset: string, activation: string, width: number, rate: number}} Knobs */
/**
 * @typedef {object} Extras
 * @property {number} layers Hidden ones. A width of 0 is the lone neuron, whatever this is.
 * @property {number} decay
 * @property {number} noise The spread of a jitter that is added to the points.
 * @property {number} start Which starting weights. 0 is the baked run's, where there is one.
 * @property {import("../model/datasets.js").Point[] | null} points In place of the dataset's own.
 */
/** @typedef {Knobs & Extras} Settings */
/**
 * @typedef {object} Catalogue What the build baked.
 * @property {string[]} datasets
 * @property {string[]} activations
 * @property {number[]} widths
 * @property {number[]} rates
 * @property {number[]} gridSteps
 * @property {Knobs} first
 */

/** Changing one of these begins a new run. Changing any other carries on from the frame on show. */
export const RESTARTING = /** @type {const} */ ([
  "dataset",
  "activation",
  "width",
  "layers",
  "start",
]);

/** @param {Knobs} knobs @returns {Settings} */
export function bakedSettings(knobs) {
  return { ...knobs, layers: 1, decay: 0, noise: 0, start: 0, points: null };
}

/** @param {Settings} settings */
export function sizesOf({ width, layers }) {
  return [2, ...Array(width ? layers : 0).fill(width), 1];
}

/**
 * Whether a baked run has these starting weights.
 * @param {Catalogue} catalogue @param {Settings} settings
 */
export function hasBakedStart({ activations, widths }, settings) {
  const shape = widths.includes(settings.width) && sizesOf(settings).length <= 3;
  return shape && activations.includes(settings.activation) && settings.start === 0;
}

/** @param {Catalogue} catalogue @param {Settings} settings */
export function isBaked(catalogue, settings) {
  const plain = !settings.decay && !settings.noise && !settings.points;
  return plain && hasBakedStart(catalogue, settings) && catalogue.rates.includes(settings.rate);
}

/**
 * How the chunks of one row of widths are named.
 * @param {Catalogue} catalogue @param {Omit<Knobs, "width">} row
 */
export function rowPlace({ datasets, activations, rates }, { dataset, activation, rate }) {
  return [datasets.indexOf(dataset), activations.indexOf(activation), rates.indexOf(rate)].join(
    "-",
  );
}
