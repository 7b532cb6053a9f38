// Bringing a table: choosing, dropping or pasting it, and the preview that asks how to read it.

import { button, fill, find, input, part, select } from "../dom.js";
import { Picture } from "../draw/picture.js";
import { grouped } from "../format.js";
import { withPoints } from "../model/datasets.js";
import { RULES } from "../model/rules.js";
import { word } from "../words.js";
import { Refusal, splitCells, suggestEncoding, suggestSeparator } from "./cells.js";
import { emptyPlane } from "./data.js";
import { readTable, suggestReading } from "./table.js";

/** @typedef {import("./data.js").Data} Data */

const MOST_MEGABYTES = 5;
const MOST_COLUMNS = 500;
const PREVIEW_ROWS = 5;
const PREVIEW_COLUMNS = 30;
const ROLES = ["across", "up", "label"];

export class TableDialog {
  /** @type {Uint8Array | null} The chosen file. Pasted text has none. */
  bytes = null;
  text = "";
  /** @type {import("./cells.js").Row[]} */
  rows = [];
  /** @type {Data | null} What the answers give, if they can be followed. */
  data = null;
  /** Counts the files chosen, so that a slow one cannot replace a later one. */
  files = 0;

  /** @param {HTMLElement} root @param {(data: Data) => void} take */
  constructor(root, take) {
    const dialog = (this.dialog = find(root, '[data-part="table"]', HTMLDialogElement));
    this.picture = new Picture(find(dialog, "canvas", HTMLCanvasElement));
    /** @type {(name: string, then: () => void) => void} */
    const onChange = (name, then) =>
      find(dialog, `[name="table-${name}"]`, HTMLElement).addEventListener("change", () =>
        this.attempt(then),
      );
    onChange("encoding", () => this.decode());
    onChange("separator", () => this.split());
    onChange("decimal", () => this.suggest());
    for (const name of ["header", ...ROLES]) onChange(name, () => this.read());
    const chooser = input(dialog, "table-file");
    button(dialog, "table-choose").addEventListener("click", () => chooser.click());
    chooser.addEventListener("change", () => {
      if (chooser.files?.[0]) void this.openFile(chooser.files[0]);
      chooser.value = "";
    });
    // A phone can paste only into a field.
    const field = find(dialog, "textarea", HTMLTextAreaElement);
    field.addEventListener("input", () => {
      this.openText(field.value);
      field.value = "";
    });
    button(root, "table").addEventListener("click", () => dialog.showModal());
    button(dialog, "table-use").addEventListener("click", () => {
      if (!this.data) return;
      dialog.close();
      take(this.data);
    });
  }

  /** @param {string} name */
  answer(name) {
    return select(this.dialog, `table-${name}`);
  }

  /** @param {File} file */
  async openFile(file) {
    const turn = ++this.files;
    const fits = file.size <= MOST_MEGABYTES * 1e6;
    const buffer = fits ? await file.arrayBuffer().catch(() => null) : null;
    if (turn !== this.files) return;
    this.begin(() => {
      if (!fits) throw new Refusal("huge", { most: MOST_MEGABYTES });
      if (!buffer) throw new Refusal("unreadable");
      this.bytes = new Uint8Array(buffer);
      this.answer("encoding").value = suggestEncoding(this.bytes);
      this.decode();
    });
  }

  /** @param {string} text */
  openText(text) {
    this.files++;
    this.begin(() => {
      if (text.length > MOST_MEGABYTES * 1e6) throw new Refusal("huge", { most: MOST_MEGABYTES });
      this.takeText(text);
    });
  }

  /** @param {() => void} first */
  begin(first) {
    Object.assign(this, { bytes: null, rows: [] });
    if (!this.dialog.open) this.dialog.showModal();
    this.attempt(first);
  }

  /** Read again from some stage on, and show the result or the reason that there is none. @param {() => void} stage */
  attempt(stage) {
    this.data = null;
    try {
      stage();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fill(this.dialog, { reading: word(`spreadsheet.refusal.${error.message}`, error.values) });
    }
    const data = /** @type {Data | null} */ (this.data);
    part(this.dialog, "preview").hidden = this.rows.length === 0;
    part(this.dialog, "encoding").hidden = !this.bytes;
    this.dialog.classList.toggle("refused", !data);
    button(this.dialog, "table-use").ariaDisabled = String(!data);
    this.picture.points = data?.points ?? [];
    this.picture.surface.redraw();
  }

  decode() {
    this.takeText(new TextDecoder(this.answer("encoding").value).decode(this.bytes ?? undefined));
  }

  /** @param {string} text */
  takeText(text) {
    this.text = text;
    this.answer("separator").value = suggestSeparator(text);
    this.split();
  }

  split() {
    this.rows = splitCells(this.text, this.answer("separator").value);
    if (this.rows.length === 0) throw new Refusal("empty");
    if (this.rows[0].cells.length > MOST_COLUMNS) {
      this.rows = [];
      throw new Refusal("wide", { most: MOST_COLUMNS });
    }
    const cells = this.rows.slice(0, 100).flatMap((row) => row.cells);
    // 1,234 could be either, so it suggests nothing, and the reader is asked.
    const commas = cells.some((cell) => /^[-−]?(\d+,(\d\d?|\d{4,})|0,\d+)$/.test(cell));
    this.answer("decimal").value = commas ? "," : ".";
    this.suggest();
  }

  suggest() {
    const decimal = this.answer("decimal").value;
    const { header, columns } = suggestReading(this.rows, decimal, RULES.knobs.classes.most);
    input(this.dialog, "table-header").checked = header;
    this.read(columns);
  }

  read(columns = ROLES.map((role) => this.answer(role).selectedIndex)) {
    const { rows, dialog } = this;
    const header = input(dialog, "table-header").checked;
    const names = rows[0].cells.map(
      (cell, i) => (header && cell) || word("spreadsheet.column", { number: i + 1 }),
    );
    ROLES.forEach((role, i) => {
      this.answer(role).replaceChildren(...names.map((name) => new Option(name)));
      this.answer(role).selectedIndex = columns[i];
    });
    this.showCells(
      [names, ...rows.slice(+header, PREVIEW_ROWS + +header).map((row) => row.cells)],
      columns,
    );
    if (names.length < 3) throw new Refusal("narrow", { count: names.length });
    const reading = { header, columns, decimal: this.answer("decimal").value };
    const limits = { mostClasses: RULES.knobs.classes.most, mostPoints: RULES.mostPoints };
    const { points, test, ...table } = readTable(rows, reading, names, limits);
    const counts = {
      training: grouped(points.length),
      test: grouped(test.length),
      rows: grouped(table.rows),
    };
    const note = [
      word(
        points.length + test.length < table.rows ? "spreadsheet.sampled" : "spreadsheet.used",
        counts,
      ),
      table.dropped ? word("spreadsheet.dropped", { count: table.dropped }) : "",
    ]
      .join(" ")
      .trim();
    this.data = {
      ...withPoints({ ...emptyPlane(2), ...table.names, note }, points, test),
      private: true,
    };
    const classes = table.names.classes.map((name, y) => {
      const count = [...points, ...test].filter((point) => point.y === y).length;
      return `${name} (${grouped(count)})`;
    });
    fill(dialog, {
      reading: `${word("spreadsheet.classes", { names: classes.join(", ") })} ${note}`,
    });
  }

  /** @param {string[][]} rows The first holds the names. @param {number[]} chosen */
  showCells(rows, chosen) {
    const table = find(this.dialog, "table", HTMLTableElement);
    table.replaceChildren();
    rows.forEach((cells, i) => {
      const row = table.insertRow();
      rows[0].forEach((_, column) => {
        if (column >= PREVIEW_COLUMNS && !chosen.includes(column)) return;
        const cell = row.appendChild(document.createElement(i ? "td" : "th"));
        cell.textContent = cells[column]?.slice(0, 80) ?? "";
        cell.classList.toggle("chosen", chosen.includes(column));
      });
    });
  }
}
