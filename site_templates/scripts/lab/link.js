// Links to the lab. They are a stored format, which docs/formats.md describes.

import { RULES } from "../model/rules.js";
import { bakedSettings } from "./settings.js";

/** @typedef {import("./settings.js").Settings} Settings */
/** @typedef {import("./settings.js").Catalogue} Catalogue */

export const LINK_START = "#lab?";
/** Marks an entry of the browser's history, so that going back to it keeps the reader's place. */
export const VISITED = "visited";
const LINK_VERSION = "1";
/** A coordinate is four base-36 digits: its thousandths, plus this. */
const LINK_OFFSET = 36 ** 4 / 2;

/** @type {Record<string, (value: number) => boolean>} The numbers in a link, and their rules. */
const LINK_NUMBERS = {
  width: (value) => Number.isInteger(value) && value <= RULES.mostWidth,
  layers: (value) => Number.isInteger(value) && value >= 1 && value <= RULES.mostLayers,
  rate: (value) => value > 0 && value <= RULES.mostRate,
  decay: (value) => value <= RULES.mostDecay,
  noise: (value) => value <= RULES.mostNoise,
  start: (value) => Number.isInteger(value) && value < 2 ** 32,
  step: Number.isInteger,
  n: (value) => Number.isInteger(value) && value <= RULES.mostPoints,
};

/** @param {Settings} settings @param {number | null} step Of a baked run; null for a live one. */
export function writeLink(settings, step) {
  const { dataset, activation, width, rate, points } = settings;
  const query = new URLSearchParams({
    v: LINK_VERSION,
    dataset,
    activation,
    width: `${width}`,
    rate: `${rate}`,
  });
  for (const name of /** @type {const} */ (["layers", "decay", "noise", "start"])) {
    if (settings[name] !== bakedSettings(settings)[name]) query.set(name, String(settings[name]));
  }
  if (step === null) query.set("live", "1");
  else query.set("step", String(step));
  if (points) {
    const digits = (/** @type {number} */ x) =>
      (Math.round(1000 * x) + LINK_OFFSET).toString(36).padStart(4, "0");
    query.set("n", String(points.length));
    query.set("points", points.map(({ x1, x2, y }) => digits(x1) + digits(x2) + y).join(""));
  }
  return LINK_START + query;
}

/**
 * What a link asks for, or null if any of it is damaged. What it leaves out takes its default.
 * @param {string} link @param {Catalogue} catalogue
 * @returns {{settings: Settings, step: number, live: boolean} | null}
 */
export function readLink(link, catalogue) {
  const query = new URLSearchParams(link.slice(LINK_START.length));
  /** @type {Record<string, (text: string) => boolean>} */
  const words = {
    v: (text) => text === LINK_VERSION,
    dataset: (text) => catalogue.datasets.includes(text),
    activation: (text) => Object.hasOwn(RULES.spreads, text),
    live: (text) => text === "1",
    points: (text) => /^([0-9a-z]{8}[01])*$/.test(text),
  };
  /** @type {Record<string, any>} */
  const given = {};
  for (const [name, text] of query) {
    const isNumber = Object.hasOwn(LINK_NUMBERS, name) && /^[\d.]+(e-?\d+)?$/.test(text);
    if (
      !(isNumber
        ? LINK_NUMBERS[name](Number(text))
        : Object.hasOwn(words, name) && words[name](text))
    ) {
      return null;
    }
    given[name] = isNumber ? Number(text) : text;
  }
  // The count comes first, so that a link cut short among its points is known to be.
  if (given.n !== ("points" in given ? given.points.length / 9 : undefined)) return null;
  const settings = bakedSettings(catalogue.first);
  for (const name of Object.keys(settings))
    if (name in given) Object.assign(settings, { [name]: given[name] });
  settings.points =
    given.points === undefined ? null : (given.points.match(/.{9}/g) ?? []).map(readPoint);
  return { settings, step: given.step ?? Infinity, live: "live" in given };
}

/** @param {string} text */
function readPoint(text) {
  const [x1, x2] = [0, 4].map((at) => (parseInt(text.slice(at, at + 4), 36) - LINK_OFFSET) / 1000);
  return { x1, x2, y: Number(text[8]) };
}
