// Reads links of version 1, which docs/lab.md describes.

import { withPoints } from "../model/datasets.js";
import { scatterWeights } from "../model/numerics.js";
import { normalStream } from "../model/random.js";
import { RULES } from "../model/rules.js";
import { indexAtStep } from "../model/runs.js";
import { makeData } from "./data.js";
import { insist } from "./packing.js";
import { OWN, isAllowed, isToy, parseAmount, withDefaults } from "./settings.js";
import { freshRun, seededNet } from "./state.js";
import { findBaked } from "./supply.js";

/** @typedef {import("./state.js").State} State */
/**
 * @typedef {object} Catalogue What the build baked for the lab.
 * @property {string} start The link to the run that it opens with.
 * @property {Partial<import("./settings.js").Settings>} first What a version 1 link leaves out.
 * @property {import("./supply.js").Row[]} rows
 * @property {number[][]} schedules The steps of the rows' frames.
 */

/** A coordinate is four base-36 digits: its thousandths, plus this. */
const OFFSET = 36 ** 4 / 2;

/** @type {Record<string, (value: number) => boolean>} */
const NUMBERS = {
  width: (value) => value === 0 || isAllowed("width", [value]),
  layers: (value) => [1, 2, 3, 4].includes(value),
  rate: (value) => value > 0 && value <= RULES.knobs.learning_rate.most,
  decay: (value) => isAllowed("weight_decay", value),
  noise: (value) => isAllowed("noise", value),
  start: (value) => isAllowed("seed", value),
  step: Number.isInteger,
  n: (value) => Number.isInteger(value) && value <= RULES.mostPoints,
};

/**
 * @param {URLSearchParams} query @param {Pick<State, "files" | "own" | "controls">} around
 * @param {Catalogue} catalogue @returns {State}
 */
export function readFirstLink(query, { files, own, controls }, { first, rows, schedules }) {
  /** @type {Record<string, (text: string) => boolean>} */
  const words = {
    v: (text) => text === "1",
    dataset: (text) => isToy(text) || files.has(text),
    activation: (text) => isAllowed("activation", text),
    live: (text) => text === "1",
    points: (text) => /^([0-9a-z]{8}[01])*$/.test(text),
  };
  /** @type {Record<string, any>} */
  const given = {};
  for (const [key, text] of query) {
    const [rules, value] = Object.hasOwn(NUMBERS, key)
      ? [NUMBERS, parseAmount(text)]
      : [words, text];
    insist(Object.hasOwn(rules, key) && rules[key](/** @type {never} */ (value)), key);
    given[key] = value;
  }
  // The count comes first, so that a link cut short among its points is known to be.
  insist(given.n === ("points" in given ? given.points.length / 9 : undefined), "points");

  const usual = withDefaults(first);
  const width = given.width ?? usual.width[0];
  const settings = {
    ...usual,
    dataset: given.dataset ?? usual.dataset,
    activation: given.activation ?? usual.activation,
    width: Array(width ? (given.layers ?? 1) : 0).fill(width),
    learning_rate: given.rate ?? usual.learning_rate,
    weight_decay: given.decay ?? 0,
  };
  const plain = makeData(settings, null, files);
  settings.classes = plain.classes.length;
  const seeded = seededNet(settings);
  const bakedStart =
    !given.start &&
    findBaked(rows, { ...usual, activation: settings.activation, width: settings.width });
  const spread = RULES.spreads[settings.activation];
  const weights = scatterWeights(seeded.sizes, spread, normalStream(given.start ?? 0));

  // Its noise is a jitter on top of a toy set's own, as it is on any other points.
  if (given.points !== undefined || given.noise) {
    const points = given.points?.match(/.{9}/g)?.map(readPoint) ?? [];
    own = { ...("points" in given ? withPoints(plain, points, []) : plain), name: OWN, note: "" };
    Object.assign(settings, { dataset: OWN, noise: given.noise || null });
  }
  const run = freshRun(
    settings,
    makeData(settings, own, files),
    bakedStart ? null : { ...seeded, weights },
  );
  const row = bakedStart && !given.live && findBaked(rows, settings);
  const steps = row ? schedules[row.schedule] : [0];
  const step = steps[indexAtStep(steps, given.step ?? Infinity)];
  return { run, step, ghost: null, own, files, controls, test: false };
}

/** @param {string} text */
function readPoint(text) {
  const [x1, x2] = [0, 4].map((at) => (parseInt(text.slice(at, at + 4), 36) - OFFSET) / 1000);
  return { x1, x2, y: Number(text[8]) };
}
