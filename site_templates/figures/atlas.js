// A wall of runs on one timeline: any two of a sweep's axes, at one place along the others.

import { Player } from "../scripts/controls/player.js";
import { Timeline } from "../scripts/controls/timeline.js";
import { fill, findAll, input, part, select, stamp } from "../scripts/dom.js";
import { Cell, CellPainter } from "../scripts/draw/cell.js";
import { showSharedClasses } from "../scripts/draw/legend.js";
import { readDataset } from "../scripts/model/datasets.js";
import { allSteps, asStep, indexAtStep, readRun } from "../scripts/model/runs.js";
import { word } from "../scripts/words.js";

/** @typedef {{name: string, values: unknown[], labels: string[]}} Axis */
/**
 * @typedef {object} Entry What site/figures/atlas.py packs for a cell.
 * @property {string} data The name of its dataset's chunk.
 * @property {any} run
 * @property {string} [link] The address of the lab on this run, if the lab can take it.
 * @property {boolean} [stepped] Whether the lab can open it at any step, and not only at its end.
 * @property {{solved: number, count: number, ends: Float32Array[]}} [starts]
 */

/** @param {import("../scripts/figure.js").Figure} figure */
export function atlasFigure(figure) {
  const { root } = figure;
  /** @type {{across: Axis, axes: Axis[], down: string}} */
  const layout = figure.facts.layout;
  const { across, axes } = layout;
  const wall = part(root, "wall");
  const overlay = input(root, "starts");
  const painter = new CellPainter();
  /** @type {{element: HTMLElement, cells: Cell[]}[]} Made as needed, and then reused. */
  const shelves = [];
  /** @type {Map<Cell, Entry>} Those on show. */
  const entries = new Map();
  let step = asStep(figure.options.step);

  const timeline = new Timeline(root, () => {
    step = timeline.atEnd ? Infinity : timeline.steps[timeline.index];
    const shown = timeline.steps[timeline.index];
    player?.draw();
    fill(root, { step: String(shown) });
    // The other starts were kept only as they ended, and would mislead beside an earlier step.
    overlay.checked &&= timeline.atEnd;
    wall.classList.toggle("early", !timeline.atEnd);
    for (const [cell, entry] of entries) {
      cell.others = overlay.checked ? otherStarts(cell, entry) : [];
      if (cell.root instanceof HTMLAnchorElement) aimAtLab(cell.root, entry, shown);
    }
    painter.show([...entries.keys()], shown);
  });
  timeline.clicks = 5;
  const player = figure.options.player ? new Player(figure, timeline) : null;
  /** @type {Cell | undefined} The one that the player shows. */
  let chosen;
  /** @param {Cell} cell */
  const choose = (cell) => {
    if (!player || !cell.run) return;
    chosen = cell;
    for (const other of entries.keys()) other.root.ariaPressed = String(other === cell);
    const names = findAll(cell.root, '[data-show="row"], [data-show="column"]');
    fill(root, { chosen: names.flatMap(({ textContent }) => textContent || []).join(", ") });
    player.hold(cell.run);
  };
  overlay.addEventListener("change", () => {
    timeline.pause();
    timeline.seek(Infinity);
  });

  const addShelf = () => {
    const element = wall.appendChild(stamp(root, "shelf"));
    const cells = across.labels.map((column) => {
      const cell = new Cell(part(element, "cells").appendChild(stamp(root, "cell")));
      fill(cell.root, { column });
      cell.root.addEventListener("click", () => {
        choose(cell);
        player?.draw();
      });
      return cell;
    });
    return { element, cells };
  };

  /** @param {string[]} titles @param {(Entry | null)[][]} rows @param {Record<string, any>} data */
  const hang = (titles, rows, data) => {
    while (shelves.length < rows.length) shelves.push(addShelf());
    entries.clear();
    shelves.forEach(({ element, cells }, i) => {
      element.hidden = i >= rows.length;
      fill(element, { row: titles[i] ?? "" });
      rows[i]?.forEach((entry, k) => {
        const cell = cells[k];
        cell.root.classList.toggle("empty", !entry);
        if (!entry) return;
        cell.run = readRun(entry.run, readDataset(data[entry.data]));
        const { solved, count } = entry.starts ?? {};
        fill(cell.root, {
          starts: count ? word("atlas.starts", { solved: solved ?? 0, count }) : "",
        });
        entries.set(cell, entry);
      });
    });
    const cells = [...entries.keys()];
    if (cells.length === 0) return;
    choose(chosen && entries.has(chosen) ? chosen : cells[0]);
    const runs = cells.flatMap(({ run }) => run ?? []);
    const shared = showSharedClasses(part(root, "classes"), runs);
    // Otherwise each row of the author's own data has a key of its own.
    for (const { element, cells } of shelves) {
      const own = cells.flatMap((cell) => (entries.has(cell) && cell.run) || []);
      showSharedClasses(
        element,
        shared
          ? []
          : own.filter(({ data }) => data.classes.some((name) => Number.isNaN(Number(name)))),
      );
    }
    overlay.disabled = ![...entries.values()].some(({ starts }) => starts);
    overlay.checked &&= !overlay.disabled;
    const steps = allSteps(runs);
    timeline.setSteps(steps, indexAtStep(steps, step));
    figure.offer({ ...timeline.actions, step: click, set });
  };

  const open = () => {
    const axis = axes.find(({ name }) => name === (down?.get() ?? layout.down));
    for (const label of findAll(root, "[data-axis]"))
      label.hidden = label.dataset.axis === axis?.name;
    const titles = axis?.labels ?? [""];
    const names = titles.map((_, row) =>
      ["row", ...axes.map((own) => (own === axis ? row : select(root, own.name).value))].join("-"),
    );
    void figure.request(names, (/** @type {{cells: (Entry | null)[]}[]} */ ...chunks) => {
      const rows = chunks.map(({ cells }) => cells);
      const wanted = [...new Set(rows.flat().flatMap((entry) => entry?.data ?? []))];
      void figure.request(wanted, (...data) =>
        hang(titles, rows, Object.fromEntries(wanted.map((name, i) => [name, data[i]]))),
      );
    });
  };

  /** Where even the smallest type leaves rows off the screen, a clicker scrolls to them. */
  const click = (/** @type {number} */ direction) => {
    if (direction > 0 && timeline.click(direction)) return true;
    const before = root.scrollTop;
    root.scrollBy({ top: direction * 0.7 * root.clientHeight, behavior: "instant" });
    return root.scrollTop !== before || timeline.click(direction);
  };

  /** A phrase gives `down`, `starts`, `step`, or a value of any axis. @param {Record<string, any>} wanted */
  const set = (wanted) => {
    for (const { name, values } of axes) {
      const index = values.findIndex((value) => String(value) === String(wanted[name]));
      if (index >= 0) select(root, name).value = String(index);
    }
    if (axes.some(({ name }) => name === wanted.down)) down?.set(wanted.down);
    overlay.checked = Boolean(wanted.starts);
    step = asStep(wanted.step);
    open();
  };

  const down = axes.length > 1 ? figure.choice("down", open) : null;
  down?.set(layout.down);
  for (const label of findAll(root, "[data-axis]")) label.addEventListener("change", open);
  open();
}

/** @param {Cell} cell @param {Entry} entry */
function otherStarts({ run }, { starts }) {
  if (!run || !starts) return [];
  return starts.ends.map((end) => ({ ...run.origin.net, weights: Float64Array.from(end) }));
}

/** @param {HTMLAnchorElement} anchor @param {Entry} entry @param {number} step */
function aimAtLab(anchor, { link, stepped }, step) {
  if (link) anchor.href = stepped ? `${link}&step=${step}` : link;
  else anchor.removeAttribute("href");
}
