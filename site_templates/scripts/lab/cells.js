// A reader's file or pasted text as rows of cells. What cannot be known for sure is a choice in
// the preview, for which this only suggests a first answer.

/** @typedef {{line: number, cells: string[]}} Row */

/** A reason that the reader can act on: the key of its sentence, and the values in it. */
export class Refusal extends Error {
  /** @param {string} key @param {Record<string, string | number>} values */
  constructor(key, values = {}) {
    super(key);
    this.values = values;
  }
}

/** @type {Record<string, string>} In the order of preference. */
const SEPARATORS = { tab: "\t", semicolon: ";", comma: ",", space: " " };
const SAMPLED_CHARACTERS = 20_000;

/** @param {Uint8Array} bytes */
export function suggestEncoding(bytes) {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  if (bytes.includes(0)) throw new Refusal("binary");
  return new TextDecoder().decode(bytes).includes("\ufffd") ? "windows-1252" : "utf-8";
}

/** The first separator that cuts most rows into three cells or more. @param {string} text */
export function suggestSeparator(text) {
  const lines = text
    .slice(0, SAMPLED_CHARACTERS)
    .trim()
    .split(/[\r\n]+/);
  const cuts = (/** @type {string} */ mark) =>
    2 * lines.filter((line) => line.split(mark).length > 2).length > lines.length;
  const names = Object.keys(SEPARATORS);
  return (
    names.find((name) => cuts(SEPARATORS[name])) ??
    names.find((name) => lines[0].includes(SEPARATORS[name])) ??
    "comma"
  );
}

/**
 * Cells may be quoted, as in CSV. Rows with nothing in them are left out.
 * @param {string} text @param {string} separator A name in `SEPARATORS`. @returns {Row[]}
 */
export function splitCells(text, separator) {
  const spaced = separator === "space";
  const mark = spaced ? " \t" : SEPARATORS[separator];
  const padding = spaced ? "[ \t]*" : " *";
  const cell = new RegExp(
    `${padding}(?:"([^"]*(?:""[^"]*)*)"${spaced ? "" : " *"}|([^${mark}\r\n]*))([${mark}]|\r\n?|\n|$)`,
    "y",
  );
  /** @type {Row[]} */
  const rows = [];
  let row = { line: 1, cells: /** @type {string[]} */ ([]) };
  for (let line = 1, ended = false; !ended;) {
    const [, quoted, bare, end] = /** @type {RegExpExecArray} */ (cell.exec(text));
    if (!spaced || bare !== "") row.cells.push((quoted?.replaceAll('""', '"') ?? bare).trim());
    line += quoted?.match(/\r\n?|\n/g)?.length ?? 0;
    ended = end === "";
    if (!ended && mark.includes(end)) continue;
    if (row.cells.some(Boolean)) rows.push(row);
    row = { line: ++line, cells: [] };
  }
  return rows;
}

/** @param {string | undefined} cell */
export function isMissing(cell) {
  return /^(|\?|na|n\/a|#n\/a|nan|null)$/i.test(cell ?? "");
}

/** NaN unless the whole cell is one number. @param {string} cell @param {string} decimal */
export function cellNumber(cell, decimal) {
  if (cell.includes(decimal === "." ? "," : ".")) return NaN;
  const plain = cell.replace(",", ".").replace("−", "-");
  const value = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
  return Number.isFinite(value) ? value : NaN;
}
