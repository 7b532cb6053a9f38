// What the reader can take away from the lab.

import { className } from "../draw/legend.js";
import { inOwnUnits } from "../model/datasets.js";
import { nats } from "../format.js";
import { biasIndex } from "../model/networks.js";
import { classColour, traceMarker } from "../draw/marks.js";
import { blankCanvas, contextOf } from "../draw/surface.js";

/** @typedef {import("../model/runs.js").Frame} Frame */
/** @typedef {import("../model/datasets.js").Dataset} Dataset */

const PICTURE_SCALE = 3;
/** What a script trains for when the frame on show is where its run began. */
const FURTHER_STEPS = 200;

/**
 * The plane on paper, with its axis names and its key.
 * @param {import("../draw/plane.js").Plane} plane @param {Frame} frame
 * @returns {Promise<Blob | null>}
 */
export function asPicture(plane, { data, step, loss }) {
  const { surface, ghost } = plane;
  const { width, height, em, colours, box } = surface;
  const canvas = blankCanvas(PICTURE_SCALE * (width + 3 * em), PICTURE_SCALE * (height + 6.5 * em));
  const context = Object.assign(contextOf(canvas), { fillStyle: colours.paper });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.setTransform(
    PICTURE_SCALE,
    0,
    0,
    PICTURE_SCALE,
    2 * em * PICTURE_SCALE,
    2.5 * em * PICTURE_SCALE,
  );
  plane.ghost = [];
  surface.refresh(PICTURE_SCALE);
  context.drawImage(surface.canvas, 0, 0, width, height);
  plane.ghost = ghost;
  surface.refresh();
  Object.assign(context, { font: surface.font, textBaseline: "middle" });
  const [middle, half] = [(box.left + box.right) / 2, (box.right - box.left) / 2];
  for (const y of [0, 1]) {
    const left = box.left + y * half;
    context.beginPath();
    traceMarker(context, y, left + 0.5 * em, -em, 0.35 * em);
    Object.assign(context, { fillStyle: classColour(surface, y) }).fill();
    Object.assign(context, { fillStyle: colours.ink }).fillText(
      className(data, y),
      left + 1.3 * em,
      -em,
      half - 2 * em,
    );
  }
  context.textAlign = "center";
  context.fillText(data.features[0], middle, height + 0.7 * em, 2 * half);
  context.fillText(`step ${step}, loss ${nats(loss)}`, middle, height + 2.7 * em);
  context.rotate(-Math.PI / 2);
  context.fillText(data.features[1], -(box.top + box.bottom) / 2, -0.6 * em, 2 * half);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** The training points, in their own units and names. @param {Dataset} data */
export function asCsv(data) {
  /** A spreadsheet would run text that starts like a formula. @param {string} text */
  const cell = (text) => {
    const safe = /^\s*[-+=@]/.test(text) && Number.isNaN(Number(text)) ? `'${text}` : text;
    return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  };
  const rows = data.points.map((point) => [
    ...(point.values ?? inOwnUnits(data, point, 8)),
    cell(data.classes[point.y]),
  ]);
  const header = [...data.features, data.label || "class"].map(cell);
  // The byte-order mark tells Excel that this is UTF-8.
  return `\ufeff${[header, ...rows].map((row) => row.join(",")).join("\r\n")}\r\n`;
}

/** Each layer as JAX has it: w is (out, in). @param {import("../model/numerics.js").Net} net */
function layersOf(net) {
  return net.sizes.slice(1).map((count, below) => {
    const units = Array.from({ length: count }, (_, unit) => {
      const at = biasIndex(net, below + 1, unit);
      return [...net.weights.subarray(at, at + 1 + net.sizes[below])];
    });
    return { w: units.map((unit) => unit.slice(1)), b: units.map((unit) => unit[0]) };
  });
}

/** @param {Frame} frame */
export function asWeights({ net, step, data: { features, classes, center, spread } }) {
  const about = { format: 1, step, features, classes, center, spread, activation: net.activation };
  return JSON.stringify({ ...about, layers: layersOf(net) }, null, 1);
}

/**
 * A script that retraces the run since it was last changed, up to the frame on show.
 * @param {string} template With a `$NAME` for each value.
 * @param {import("../model/runs.js").Run} run @param {Frame} frame
 */
export function asScript(template, { origin, settings, data }, frame) {
  const { learning_rate: rate, weight_decay: decay } = settings;
  const from = origin.step < frame.step ? origin : frame;
  const single = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(9)) : value;
  /** @type {Record<string, unknown>} */
  const values = {
    FEATURES: data.features,
    CLASSES: data.classes,
    CENTER: data.center,
    SPREAD: data.spread,
    ACTIVATION: from.net.activation,
    RATE: rate,
    DECAY: decay,
    FIRST: from.step,
    LAST: from === frame ? frame.step + FURTHER_STEPS : frame.step,
  };
  /** @type {Record<string, unknown>} */
  const arrays = {
    LAYERS: layersOf(from.net).map(({ w, b }) => [w, b]),
    X: data.points.map(({ x1, x2 }) => [x1, x2]),
    Y: data.points.map(({ y }) => y),
  };
  // JSON's strings, numbers and lists are all Python's too, so a name can never become code.
  return template.replace(/\$([A-Z]+)/g, (_, name) =>
    name in values ? JSON.stringify(values[name]) : JSON.stringify(arrays[name], single),
  );
}
