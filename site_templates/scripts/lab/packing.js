// Numbers and points as text for a link: little-endian float32, in URL-safe base 64.

import { edgeFor, withPoints } from "../model/datasets.js";
import { RULES } from "../model/rules.js";
import { emptyPlane } from "./data.js";

/** @typedef {import("./data.js").Data} Data */
/** @typedef {import("../model/datasets.js").Point} Point */

const MOST_FLOAT = 3.4e38;
/** An engine may write NaN in many ways, and one state must have one link. */
const NAN_BITS = 0x7fc00000;
const POINT_BYTES = 9;

/** What is thrown at a link or a file that cannot be right. Its message is the key at fault. */
export class Damage extends Error {}

/** @type {(sound: unknown, key: string) => asserts sound} */
export function insist(sound, key) {
  if (!sound) throw new Damage(key);
}

/** @param {Uint8Array} bytes */
function asText(bytes) {
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} text @param {number} size Of one item. @param {string} key */
function asView(text, size, key) {
  insist(/^[\w-]*$/.test(text) && text.length % 4 !== 1, key);
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  insist(binary.length % size === 0, key);
  return new DataView(Uint8Array.from(binary, (character) => character.charCodeAt(0)).buffer);
}

/** @param {ArrayLike<number>} values */
export function packFloats(values) {
  const view = new DataView(new ArrayBuffer(4 * values.length));
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) view.setUint32(4 * i, NAN_BITS, true);
    else view.setFloat32(4 * i, Math.min(values[i], MOST_FLOAT), true);
  }
  return asText(new Uint8Array(view.buffer));
}

/** @param {string} text @param {string} key */
export function unpackFloats(text, key) {
  const view = asView(text, 4, key);
  return Float64Array.from({ length: view.byteLength / 4 }, (_, i) => view.getFloat32(4 * i, true));
}

/** The keys of a link that hold the reader's points. @param {Data} data */
export function packData(data) {
  const { features, label, classes, center, spread, log, edge, points, test } = data;
  const all = [...points, ...test];
  const view = new DataView(new ArrayBuffer(POINT_BYTES * all.length));
  all.forEach(({ x1, x2, y }, i) => {
    view.setFloat32(POINT_BYTES * i, x1, true);
    view.setFloat32(POINT_BYTES * i + 4, x2, true);
    view.setUint8(POINT_BYTES * i + 8, y);
  });
  const counts = [points.length, test.length];
  const about = {
    features,
    label,
    classes,
    center,
    spread,
    log,
    edge,
    private: data.private,
    counts,
  };
  return {
    about: asText(new TextEncoder().encode(JSON.stringify(about))),
    points: asText(new Uint8Array(view.buffer)),
  };
}

/** An empty plane with these names and units, once they are checked. @param {any} about @returns {Data} */
export function namedPlane(about) {
  const { features, classes, center, spread, label = "", log, edge } = about ?? {};
  /** @type {(list: unknown, most: number, fits: (item: any) => boolean) => boolean} */
  const holds = (list, most, fits) =>
    Array.isArray(list) && list.length >= 2 && list.length <= most && list.every(fits);
  const isText = (/** @type {unknown} */ item) => typeof item === "string";
  const isSize = (/** @type {number} */ item) => Number.isFinite(item) && item > 0;
  insist(holds(features, 2, isText) && isText(label), "features");
  insist(holds(classes, RULES.knobs.classes.most, isText), "classes");
  insist(holds(center, 2, Number.isFinite), "center");
  insist(holds(spread, 2, isSize), "spread");
  insist(edge === undefined || (isSize(edge) && edge >= RULES.edge && edge < 1000), "edge");
  const logs = [0, 1].map((axis) => log?.[axis] === true);
  const names = { features, label, classes, center, spread, edge, log: logs };
  return { ...emptyPlane(classes.length), ...names, private: about.private === true };
}

/** @param {string} aboutText @param {string} pointsText @returns {Data} */
export function unpackData(aboutText, pointsText) {
  const about = parseJson(new TextDecoder().decode(asView(aboutText, 1, "about")), "about");
  const data = namedPlane(about);
  const view = asView(pointsText, POINT_BYTES, "points");
  const all = Array.from({ length: view.byteLength / POINT_BYTES }, (_, i) => ({
    x1: view.getFloat32(POINT_BYTES * i, true),
    x2: view.getFloat32(POINT_BYTES * i + 4, true),
    y: view.getUint8(POINT_BYTES * i + 8),
  }));
  const [training, test] = Array.isArray(about.counts) ? about.counts : [];
  insist(training + test === all.length && Math.max(training, test) <= RULES.mostPoints, "points");
  insist(
    all.every(({ x1, x2, y }) => Number.isFinite(x1 + x2) && y < data.classes.length),
    "points",
  );
  const unscaled = String([data.center, data.spread]) === "0,0,1,1";
  const edge = data.edge ?? (unscaled ? edgeFor(all) : undefined);
  return withPoints({ ...data, edge }, all.slice(0, training), all.slice(training));
}

/** @param {string} text @param {string} key */
export function parseJson(text, key) {
  try {
    return JSON.parse(text);
  } catch {
    throw new Damage(key);
  }
}
