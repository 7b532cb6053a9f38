// Rows of cells as a dataset: two columns and a label, scaled to the plane, with a fifth held out.

import { jaxDraws } from "../model/random.js";
import { Refusal, cellNumber, isMissing } from "./cells.js";

/** @typedef {import("./cells.js").Row} Row */
/** @typedef {import("../model/datasets.js").Point} Point */
/**
 * @typedef {object} Reading The reader's answers.
 * @property {boolean} header Whether the first row names the columns.
 * @property {string} decimal
 * @property {number[]} columns Across, up and the label.
 */

const HELD_OUT = 1 / 5;
const LONGEST_NAME = 80;
const SAMPLED_ROWS = 200;

/**
 * A first answer, for the reader to correct: the label is a column of few values, the first of
 * words or else the last of numbers. The axes are the first two others that hold numbers.
 * @param {Row[]} rows @param {string} decimal @param {number} mostClasses
 * @returns {Reading}
 */
export function suggestReading(rows, decimal, mostClasses) {
  const isNumber = (/** @type {string} */ cell) => !Number.isNaN(cellNumber(cell, decimal));
  const stride = Math.ceil(rows.length / SAMPLED_ROWS);
  const body = rows.slice(1).filter((_, i) => i % stride === 0);
  const all = rows[0].cells.map((_, column) => {
    const cells = body.map((row) => row.cells[column]).filter((cell) => !isMissing(cell));
    const numeric = 2 * cells.filter(isNumber).length > cells.length;
    return { column, numeric, values: new Set(cells).size };
  });
  const few = all.filter(({ values }) => values > 1 && values <= mostClasses);
  const label = few.find(({ numeric }) => !numeric) ?? few.at(-1) ?? all[all.length - 1];
  const others = all.filter((one) => one !== label);
  const axes = [...others.filter((one) => one.numeric), ...others.filter((one) => !one.numeric)];
  const header = all.some(({ column, numeric }) => {
    const cell = rows[0].cells[column];
    return numeric && !isNumber(cell) && !isMissing(cell);
  });
  return { header, decimal, columns: [axes[0], axes[1], label].map((one) => one?.column ?? 0) };
}

/**
 * @param {Row[]} rows @param {Reading} reading @param {string[]} names Of every column.
 * @param {{mostClasses: number, mostPoints: number}} limits
 */
export function readTable(rows, { header, decimal, columns }, names, { mostClasses, mostPoints }) {
  if (new Set(columns).size < 3) throw new Refusal("same");
  const [across, up, label] = columns.map((column) => names[column].slice(0, LONGEST_NAME));
  const features = [across, up];
  const body = rows.slice(+header);
  const long = body.find(({ cells }) => cells.slice(names.length).some(Boolean));
  if (long)
    throw new Refusal("ragged", {
      line: long.line,
      found: long.cells.length,
      wanted: names.length,
    });
  const whole = body.filter(({ cells }) => !columns.some((column) => isMissing(cells[column])));
  if (whole.length < 2) throw new Refusal("few");

  const values = whole.map(({ line, cells }) =>
    features.map((name, axis) => {
      const cell = cells[columns[axis]];
      const value = cellNumber(cell, decimal);
      if (!Number.isNaN(value)) return value;
      const cause = /^[-+−]?[\d.,]+$/.test(cell) ? "mark" : "number";
      throw new Refusal(cause, { name, line, cell: cell.slice(0, LONGEST_NAME) });
    }),
  );
  // 1 and 1.0 are one class.
  const labels = whole.map(({ cells }) => {
    const number = cellNumber(cells[columns[2]], decimal);
    return Number.isNaN(number) ? cells[columns[2]].slice(0, LONGEST_NAME) : String(number);
  });
  const classes = [...new Set(labels)];
  if (classes.length < 2) throw new Refusal("one_class", { name: label, cell: classes[0] });
  if (classes.length > mostClasses)
    throw new Refusal("many_classes", { name: label, found: classes.length, most: mostClasses });
  classes.sort((a, b) => Number(a) - Number(b) || a.localeCompare(b, "en"));

  const ranges = features.map((name, axis) => {
    // Halves, whose sums and differences cannot overflow.
    const halves = Float64Array.from(values, (pair) => pair[axis] / 2).sort();
    const [low, high] = [halves[0], halves[halves.length - 1]];
    if (low === high) throw new Refusal("constant", { name, cell: 2 * low });
    return [low + high, high - low];
  });
  const [center, spread] = [0, 1].map((which) => ranges.map((range) => range[which]));
  const all = values.map((pair, i) => {
    const [x1, x2] = pair.map((value, axis) => Math.fround((value - center[axis]) / spread[axis]));
    return { x1, x2, y: classes.indexOf(labels[i]), values: pair };
  });
  return {
    names: { features, label, classes, center, spread },
    ...splitPoints(all, classes.length, mostPoints),
    rows: whole.length,
    dropped: body.length - whole.length,
  };
}

/**
 * Training and test points in the table's order, each with the classes in the table's shares.
 * @param {Point[]} all @param {number} classes @param {number} most
 */
function splitPoints(all, classes, most) {
  const kept = Math.min(1, (most - classes) / all.length);
  const luck = jaxDraws(0, all.length).uniform;
  const [training, held] = [new Set(), new Set()];
  for (let y = 0; y < classes; y++) {
    const own = [...all.keys()].filter((i) => all[i].y === y).sort((a, b) => luck[a] - luck[b]);
    const count = all.length > most ? Math.ceil(kept * own.length) : own.length;
    own
      .slice(0, count)
      .forEach((i, rank) => (rank < Math.round(HELD_OUT * count) ? held : training).add(i));
  }
  const [points, test] = [training, held].map((part) => all.filter((_, i) => part.has(i)));
  return { points, test };
}
