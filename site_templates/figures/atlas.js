// The wall of baked runs, on one timeline.

import { readDataset } from "../scripts/model/datasets.js";
import { fill, findAll, input, part, select, stamp } from "../scripts/dom.js";
import { Errand } from "../scripts/scheduler.js";
import { widthName } from "../scripts/format.js";
import { rowPlace } from "../scripts/lab/settings.js";
import { AtlasCell } from "../scripts/draw/cell.js";
import { Timeline } from "../scripts/controls/timeline.js";
import { indexAtStep } from "../scripts/model/runs.js";

/** @typedef {{dataset: string, activation: string, rate: number}} Row */

/** @param {import("../scripts/figure.js").Figure} figure */
export function atlasFigure(figure) {
  const { root } = figure;
  /** @type {import("../scripts/lab/settings.js").Catalogue} */
  const catalogue = JSON.parse(root.dataset.catalogue ?? "");
  const overlay = input(root, "starts");
  const tracing = new Errand();
  /** @type {{element: HTMLElement, cells: AtlasCell[]}[]} Made as needed, and then reused. */
  const shelves = [];
  /** @type {AtlasCell[]} */
  let cells = [];
  let step = Infinity;

  const timeline = new Timeline(root, () => {
    step = timeline.steps[timeline.index];
    fill(root, { step: String(step) });
    // The other starts were kept only as they ended.
    overlay.checked &&= timeline.atEnd;
    for (const cell of cells) cell.show(step, timeline.atEnd);
    tracing.cancel();
    if (overlay.checked) tracing.request(traceStarts(cells));
  });
  overlay.addEventListener("change", () => timeline.seek(Infinity));

  const addShelf = () => {
    const element = part(root, "wall").appendChild(stamp(root, "shelf"));
    const own = catalogue.widths.map((width) => {
      const cell = part(element, "cells").appendChild(stamp(root, "cell"));
      fill(cell, { width: widthName(width) });
      return new AtlasCell(cell);
    });
    return { element, cells: own };
  };

  const open = () => {
    const axis = /** @type {keyof Row} */ (down.get());
    for (const label of findAll(root, "[data-axis]")) label.hidden = label.dataset.axis === axis;
    const [dataset, activation, rate] = ["dataset", "activation", "rate"].map(
      (name) => select(root, name).value,
    );
    const values = {
      dataset: catalogue.datasets,
      activation: catalogue.activations,
      rate: catalogue.rates,
    }[axis];
    /** @type {Row[]} */
    const rows = values.map((value) => ({
      dataset,
      activation,
      rate: Number(rate),
      [axis]: value,
    }));
    const names = rows.flatMap((row) => [
      `grids-${rowPlace(catalogue, row)}`,
      `data-${catalogue.datasets.indexOf(row.dataset)}`,
    ]);
    void figure.request(names, (...chunks) => {
      while (shelves.length < rows.length) shelves.push(addShelf());
      shelves.forEach(({ element }, i) => (element.hidden = i >= rows.length));
      cells = rows.flatMap((row, i) => {
        const title = (axis === "rate" ? "rate " : "") + select(root, axis).options[i].text;
        fill(shelves[i].element, { row: title });
        const { points } = readDataset(chunks[2 * i + 1]);
        shelves[i].cells.forEach((cell, k) => {
          cell.hold(chunks[2 * i].cells[k], points, { ...row, width: catalogue.widths[k] }, title);
        });
        return shelves[i].cells;
      });
      overlay.disabled = !cells.some(({ grids }) => grids?.starts);
      overlay.checked &&= !overlay.disabled;
      timeline.setSteps(catalogue.gridSteps, indexAtStep(catalogue.gridSteps, step));
      figure.offer(timeline.actions);
    });
  };
  const down = figure.choice("down", open);
  for (const label of findAll(root, "[data-axis]")) label.addEventListener("change", open);
  open();
}

/** @param {AtlasCell[]} cells */
function* traceStarts(cells) {
  for (const cell of cells) yield* cell.traceStarts();
}
