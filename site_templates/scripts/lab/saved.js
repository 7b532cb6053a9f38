// weights.json: a network that any program can read, and with it all that the lab needs to reopen
// the run. It is a stored format, which docs/lab.md describes.

import { PLAIN_FEATURES } from "../model/features.js";
import { biasIndex, layerSizes } from "../model/networks.js";
import { isNameless, makeData } from "./data.js";
import { beginRun } from "./history.js";
import { readLink, writeLink } from "./link.js";
import { insist, namedPlane, packFloats, parseJson } from "./packing.js";
import { OWN, isAllowed, isToy } from "./settings.js";
import { shownFrame } from "./state.js";

/** @typedef {import("./state.js").State} State */
/** @typedef {import("./data.js").Data} Data */

const FORMAT = 2;

/** Each layer as JAX has it: w is (out, in). @param {import("../model/numerics.js").Net} net */
export function layersOf(net) {
  return net.sizes.slice(1).map((count, below) => {
    const units = Array.from({ length: count }, (_, unit) => {
      const at = biasIndex(net, below + 1, unit);
      return [...net.weights.subarray(at, at + 1 + net.sizes[below])];
    });
    return { w: units.map((unit) => unit.slice(1)), b: units.map((unit) => unit[0]) };
  });
}

/** @param {State} state */
export function asWeights(state) {
  const { net, step } = shownFrame(state);
  const { features, classes, center, spread, log = [false, false] } = state.run.data;
  const { activation, feature_map } = state.run.settings;
  const link = new URLSearchParams(writeLink(state));
  for (const key of ["weights", "size"]) link.delete(key);
  const about = {
    format: FORMAT,
    step,
    features,
    classes,
    center,
    spread,
    log,
    activation,
    feature_map,
  };
  return JSON.stringify({ ...about, layers: layersOf(net), link: String(link) }, null, 1);
}

/** The weights in the page's order, if the layers have these sizes. @param {any} layers @param {number[]} sizes */
function flatWeights(layers, sizes) {
  return sizes.slice(1).flatMap((count, below) => {
    const { w, b } = layers[below];
    insist(w?.length === count && b.length === count, "layers");
    return Array.from({ length: count }, (_, unit) => {
      insist(Array.isArray(w[unit]) && w[unit].length === sizes[below], "layers");
      const weights = [b[unit], ...w[unit]];
      insist(
        weights.every((one) => typeof one === "number" && Number.isFinite(Math.fround(one))),
        "layers",
      );
      return weights;
    }).flat();
  });
}

/**
 * The state that a file holds. It throws `Damage` if any of it is wrong.
 * @param {string} text @param {State} state @returns {{state: State, whole: boolean}} Format 1 has no points.
 */
export function readWeights(text, state) {
  const file = parseJson(text, "format");
  insist([1, FORMAT].includes(file?.format), "format");
  const { layers, activation, step, feature_map = PLAIN_FEATURES } = file;
  const named = namedPlane(file);
  insist(
    Array.isArray(layers) && layers.length && layers.every((layer) => Array.isArray(layer?.b)),
    "layers",
  );
  const width = layers.slice(0, -1).map(({ b }) => b.length);
  insist(isAllowed("width", width), "layers");
  insist(isAllowed("activation", activation), "activation");
  insist(Array.isArray(feature_map) && isAllowed("feature_map", feature_map), "feature_map");
  insist(Number.isSafeInteger(step) && step >= 0, "step");
  const sizes = layerSizes(feature_map, width, named.classes.length);
  const weights = Float64Array.from(flatWeights(layers, sizes));

  if (file.format === FORMAT) {
    insist(typeof file.link === "string", "link");
    const link = new URLSearchParams(file.link);
    link.set("weights", packFloats(weights));
    return { state: readLink(link, state), whole: true };
  }
  const [dataset, own] = homeOf(named, state);
  const same = dataset === state.run.settings.dataset;
  const noise = same ? state.run.settings.noise : null;
  const settings = {
    ...state.run.settings,
    dataset,
    noise,
    classes: 2,
    width,
    activation,
    feature_map,
  };
  const net = { sizes, activation, weights, features: feature_map };
  const run = beginRun(
    settings,
    makeData(settings, own, state.files),
    { step, net },
    step ? null : net,
  );
  return {
    state: { ...state, own, run: { ...run, changedAt: step }, step, ghost: null },
    whole: false,
  };
}

/**
 * The dataset that has these names and units, or else an empty plane with them.
 * @param {Data} named @param {State} state @returns {[string, Data | null]}
 */
function homeOf(named, { run, own, files }) {
  const { dataset } = run.settings;
  const key = (/** @type {Data} */ data) =>
    String([data.features, data.classes, data.center, data.spread]);
  if (key(run.data) === key(named) || (isToy(dataset) && isNameless(named))) return [dataset, own];
  const [name] = [...files].find(([, data]) => key(data) === key(named)) ?? [];
  return name === undefined ? [OWN, named] : [name, own];
}
