// What the reader can take away from the lab.

import { findAll } from "../dom.js";
import { className } from "../draw/legend.js";
import { inOwnUnits } from "../model/datasets.js";
import { grouped, nats } from "../format.js";
import { classColour, traceMarker } from "../draw/marks.js";
import { blankCanvas, contextOf } from "../draw/surface.js";
import { word } from "../words.js";
import { layersOf } from "./saved.js";
import { shownFrame } from "./state.js";

/** @typedef {import("../model/runs.js").Frame} Frame */
/** @typedef {import("../model/datasets.js").Dataset} Dataset */

const PICTURE_SCALE = 3;

/**
 * The plane on paper, with its axis names and its key.
 * @param {import("../draw/plane.js").Plane} plane @param {Frame} frame
 * @returns {Promise<Blob | null>}
 */
export function asPicture(plane, { data, step, loss }) {
  const { surface, ghost } = plane;
  const { width, height, em, colours, box } = surface;
  const columns = data.classes.length === 2 ? 2 : 3;
  const keyRows = Math.ceil(data.classes.length / columns);
  const above = (1 + 1.5 * keyRows) * em;
  const canvas = blankCanvas(
    PICTURE_SCALE * (width + 3 * em),
    PICTURE_SCALE * (above + height + 4 * em),
  );
  const context = Object.assign(contextOf(canvas), { fillStyle: colours.paper });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(PICTURE_SCALE, PICTURE_SCALE);
  context.translate(2 * em, above);
  plane.ghost = [];
  surface.refresh(PICTURE_SCALE);
  context.drawImage(surface.canvas, 0, 0, width, height);
  plane.ghost = ghost;
  surface.refresh();
  Object.assign(context, { font: surface.font, textBaseline: "middle" });
  const [middle, half] = [(box.left + box.right) / 2, (box.right - box.left) / 2];
  const room = (2 * half) / columns;
  data.classes.forEach((_, y) => {
    const left = box.left + (y % columns) * room;
    const level = (0.5 - 1.5 * (keyRows - Math.floor(y / columns))) * em;
    context.beginPath();
    traceMarker(context, y, left + 0.5 * em, level, 0.35 * em);
    Object.assign(context, { fillStyle: classColour(surface, y) }).fill();
    context.fillStyle = colours.ink;
    context.fillText(className(data, y), left + 1.3 * em, level, room - 2 * em);
  });
  const [across, up] = findAll(plane.root, ".across, .up")
    .map((axis) => axis.textContent)
    .reverse();
  const caption = word("lab.picture_caption", { step: grouped(step), loss: nats(loss) });
  context.textAlign = "center";
  context.fillText(across, middle, height + 0.7 * em, 2 * half);
  context.fillText(caption, middle, height + 2.7 * em);
  context.rotate(-Math.PI / 2);
  context.fillText(up, -(box.top + box.bottom) / 2, -0.6 * em, 2 * half);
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
    ...(point.values ?? inOwnUnits(data, point, 7)),
    cell(data.classes[point.y]),
  ]);
  const header = [...data.features, data.label || "class"].map(cell);
  // The byte-order mark tells Excel that this is UTF-8.
  return `\ufeff${[header, ...rows].map((row) => row.join(",")).join("\r\n")}\r\n`;
}

/**
 * A script that rebuilds the network on show from its weights, and only then trains it further.
 * @param {string} template With a `$NAME` for each value. @param {import("./state.js").State} state
 */
export function asScript(template, state) {
  const { data, settings } = state.run;
  const { net, step } = shownFrame(state);
  /** @type {Record<string, unknown>} */
  const values = {
    ...data,
    ...settings,
    classes: data.classes,
    log: data.log ?? [false, false],
    step,
    layers: layersOf(net).map(({ w, b }) => [w.map((row) => row.map(single)), b.map(single)]),
    x: data.points.map(({ x1, x2 }) => [x1, x2].map(single)),
    y: data.points.map(({ y }) => y),
  };
  return template.replace(/\$([A-Z][A-Z_1]*)/g, (_, name) => asPython(values[name.toLowerCase()]));
}

/** With the digits that float32 keeps. @param {number} value */
function single(value) {
  return Number(value.toPrecision(9));
}

/** JSON's strings and numbers are Python's too, so a name can never become code. @type {(value: unknown) => string} */
function asPython(value) {
  if (Array.isArray(value)) return `[${value.map(asPython).join(", ")}]`;
  if (typeof value === "boolean") return value ? "True" : "False";
  return value === null ? "None" : JSON.stringify(value);
}
