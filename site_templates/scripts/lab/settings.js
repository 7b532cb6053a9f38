// A run's settings, under Python's names. `RULES.knobs` says what each may be.

import { RULES } from "../model/rules.js";

/**
 * @typedef {object} Settings
 * @property {string} dataset
 * @property {number} classes
 * @property {number} n
 * @property {number | null} noise Without it, the dataset's usual noise.
 * @property {number} data_seed
 * @property {number[]} width Of each hidden layer.
 * @property {string} activation
 * @property {string[]} feature_map
 * @property {number} init_scale
 * @property {number} seed
 * @property {string} optimizer
 * @property {number} learning_rate
 * @property {number | null} batch_size
 * @property {number} weight_decay
 * @property {number} l1
 * @property {string | null} class_weight
 */
/** @typedef {keyof Settings} Name */

/** Stands for the reader's own points among the datasets, where no name can be empty. */
export const OWN = "";
export const NAMES = /** @type {Name[]} */ (Object.keys(RULES.knobs));

/** Settings hold only numbers, names and lists of them. @param {unknown} a @param {unknown} b */
export function same(a, b) {
  return String(a) === String(b);
}

/** The settings in which two runs differ. @param {Settings} a @param {Settings} b */
export function differences(a, b) {
  return NAMES.filter((name) => !same(a[name], b[name]));
}

/** Every setting, those not given at their defaults. @param {Partial<Settings>} given */
export function withDefaults(given) {
  const defaults = Object.fromEntries(NAMES.map((name) => [name, RULES.knobs[name].default]));
  const learning_rate = RULES.usualRates[given.optimizer ?? defaults.optimizer];
  const settings = /** @type {Settings} */ ({ ...defaults, learning_rate, ...given });
  return settings.noise === ownNoise(settings) ? { ...settings, noise: null } : settings;
}

/** @param {string} name */
export function isToy(name) {
  return Object.hasOwn(RULES.toys, name);
}

/** The noise that a dataset has unless it is given another. @param {Settings} settings */
export function ownNoise({ dataset, classes }) {
  return isToy(dataset) ? RULES.toys[dataset].noises[classes] : 0;
}

/** @param {Name} name @param {any} value */
export function isAllowed(name, value) {
  const { choices, least, most, whole, longest, default: usual } = RULES.knobs[name];
  const fits = (/** @type {any} */ one) =>
    choices
      ? choices.includes(one)
      : one >= least && one <= most && (!whole || Number.isInteger(one));
  if (value === null) return usual === null;
  if (!longest) return fits(value);
  const distinct = !choices || (value.length > 0 && new Set(value).size === value.length);
  return value.length <= longest && value.every(fits) && distinct;
}

/** A setting from its text in a link. It may not be allowed. @param {Name} name @param {string} text */
export function parseSetting(name, text) {
  const { choices, longest } = RULES.knobs[name];
  const parse = (/** @type {string} */ one) => (choices ? one : parseAmount(one));
  if (!longest) return parse(text);
  return text === "0" ? [] : text.split(",").map(parse);
}

/** A number of 0 or more, and otherwise NaN. @param {string} text */
export function parseAmount(text) {
  return /^[\d.]+(e[-+]?\d+)?$/.test(text) ? Number(text) : NaN;
}

/** The settings that are not at their defaults. @param {Settings} settings */
export function unusual(settings) {
  return differences(settings, withDefaults({}));
}
