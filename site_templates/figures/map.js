// A sweep over two settings as a map, and the run that the reader points at.

import { ARROW_KEYS } from "../scripts/controls/handle.js";
import { clamp, fill, find, findAll, nearest, part } from "../scripts/dom.js";
import { LossChart } from "../scripts/draw/chart.js";
import { showClasses } from "../scripts/draw/legend.js";
import { drawLines, drawNote } from "../scripts/draw/marks.js";
import { Picture } from "../scripts/draw/picture.js";
import { quickLattice } from "../scripts/draw/plane.js";
import { Surface, blankCanvas, contextOf } from "../scripts/draw/surface.js";
import { drawTicks, marginFor } from "../scripts/draw/ticks.js";
import { cycle } from "../scripts/figure.js";
import { grouped, nats, percent } from "../scripts/format.js";
import { linkQuery } from "../scripts/lab/href.js";
import { packFloats } from "../scripts/lab/packing.js";
import { isAllowed } from "../scripts/lab/settings.js";
import { sampleField } from "../scripts/model/field.js";
import { endedRun, outcomesOf } from "../scripts/model/sweeps.js";
import { Sketcher } from "../scripts/scheduler.js";
import { word } from "../scripts/words.js";

/** @typedef {{name: import("../scripts/lab/settings.js").Name, values: number[], ticks: number[][]}} Side */
/** @typedef {number[]} Spot A cell's place across, and up. */

const FINE_LATTICE = 144;
/** How many of a clicker's steps cross a map that has no notes. */
const CLICKS = 8;

/** @param {import("../scripts/figure.js").Figure} figure */
export function mapFigure(figure) {
  const { root } = figure;
  void figure.request(["map"], (chunk) => {
    /** @type {{sides: Side[], notes: {text: string, at: Spot}[]}} */
    const { sides, notes } = chunk;
    const counts = sides.map(({ values }) => values.length);
    const rowAt = (/** @type {Spot} */ [x, y]) => chunk.cells[y * counts[0] + x];
    const showRun = runViewer(root, sides);
    const handle = part(root, "chosen");
    /** @type {Spot} */
    let chosen = chunk.first;
    let shown = chosen;

    const paintGround = groundPainter(chunk, counts);
    const surface = new Surface(find(part(root, "map"), "canvas", HTMLCanvasElement), () => {
      paintGround(surface);
      for (const { text, at } of notes)
        drawNote(surface, text, [at[0], at[1] + 0.5 + 0.055 * counts[1]]);
      if (shown !== chosen)
        drawLines(surface, sidesOf(shown), { colour: surface.colours.accent, width: 2 });
      const [left, top] = [surface.x(chosen[0]), surface.y(chosen[1])];
      Object.assign(handle.style, { left: `${left}px`, top: `${top}px` });
    });

    /** @param {Spot} spot */
    const show = (spot) => {
      shown = spot;
      // A screen reader hears of a run that is chosen, and not of each that a pointer crosses.
      part(root, "told").ariaLive = spot === chosen ? "polite" : "off";
      showRun(endedRun(chunk, rowAt(spot)), spot);
      surface.redraw();
    };
    const onMap = (/** @type {Spot} */ spot) =>
      spot.map((at, axis) => clamp(Math.round(at), 0, counts[axis] - 1));
    const choose = (/** @type {Spot} */ spot) => show((chosen = onMap(spot)));
    const under = (/** @type {MouseEvent} */ event) => onMap(Object.values(surface.locate(event)));

    const area = find(part(root, "map"), ".window", HTMLElement);
    area.addEventListener("pointermove", (event) => {
      const spot = under(event);
      if (area.hasPointerCapture(event.pointerId)) choose(spot);
      else if (event.pointerType !== "touch" && String(spot) !== String(shown)) show(spot);
    });
    area.addEventListener("pointerdown", (event) => {
      // A finger anywhere but on the handle may be starting to scroll.
      if (event.button === 0 && (event.target === handle || event.pointerType !== "touch"))
        area.setPointerCapture(event.pointerId);
    });
    area.addEventListener("click", (event) => {
      if (event.detail === 0) return; // It came from the keyboard, and has no place.
      choose(under(event));
      handle.focus({ preventScroll: true });
    });
    area.addEventListener("pointerleave", () => show(chosen));
    handle.addEventListener("keydown", (event) => {
      if (!(event.key in ARROW_KEYS)) return;
      event.preventDefault();
      choose(chosen.map((at, axis) => at + ARROW_KEYS[event.key][axis]));
    });

    const stops = Math.min(CLICKS, counts[0] - 1);
    const tour = notes.length
      ? notes.map(({ at }) => at)
      : Array.from({ length: stops + 1 }, (_, i) =>
          onMap([(i / stops) * (counts[0] - 1), chosen[1]]),
        );
    const stop = tour.findIndex((spot) => String(spot) === String(chosen));
    show(chosen);
    figure.offer({
      ...cycle(tour, choose, stop),
      set: (/** @type {{at?: number[]}} */ { at }) =>
        choose(at ? sides.map(({ values }, axis) => nearest(values, at[axis])) : chunk.first),
    });
  });
}

/** A cell's four edges, towards its neighbours in the order of `ARROW_KEYS`. @param {Spot} spot */
function sidesOf([x, y]) {
  return Object.values(ARROW_KEYS).map(([dx, dy]) =>
    [-1, 1].map((end) => [x + (dx + end * dy) / 2, y + (dy + end * dx) / 2]),
  );
}

/**
 * Draws the cells, the line round those that are solved, and the axes.
 * @param {any} chunk @param {number[]} counts @returns {(surface: Surface) => void}
 */
function groundPainter(chunk, [columns, rows]) {
  const outcomes = outcomesOf(chunk);
  const solved = (/** @type {number} */ x, /** @type {number} */ y) =>
    x >= 0 && x < columns && outcomes[chunk.cells[y * columns + x]] === "solved";
  const spots = Array.from(chunk.cells, (_, i) => [i % columns, Math.floor(i / columns)]);
  const neighbours = Object.values(ARROW_KEYS);
  const border = spots
    .filter(([x, y]) => solved(x, y))
    .flatMap(([x, y]) =>
      sidesOf([x, y]).filter((_, i) => !solved(x + neighbours[i][0], y + neighbours[i][1])),
    );
  const [across, up] = chunk.sides.map((/** @type {Side} */ { ticks }) =>
    ticks.map(([at, value]) => ({ at, text: grouped(value) })),
  );
  const image = blankCanvas(columns, rows);
  let looks = -1;

  return (surface) => {
    const { context, colours } = surface;
    if (looks !== surface.looks) {
      looks = surface.looks;
      const pen = contextOf(image);
      pen.clearRect(0, 0, columns, rows);
      spots.forEach(([x, y], i) => {
        const shade = chunk.shades[i];
        pen.fillStyle = shade < 0 ? colours.test : colours.muted;
        pen.globalAlpha = Math.abs(shade);
        pen.fillRect(x, rows - 1 - y, 1, 1);
      });
    }
    const margins = [marginFor(surface, up, 2.9), 0.1, 0.1, 1.7];
    surface.map([-0.5, columns - 0.5], [-0.5, rows - 0.5], margins);
    const { left, top, right, bottom } = surface.box;
    context.imageSmoothingEnabled = false;
    context.drawImage(image, left, top, right - left, bottom - top);
    Object.assign(context, { strokeStyle: colours.rule, lineWidth: 1 });
    context.strokeRect(left, top, right - left, bottom - top);
    drawLines(surface, border, { colour: colours.ink, alpha: 0.75 });
    drawTicks(surface, across, up);
  };
}

/**
 * Shows a run beside the map: its settings, boundary, loss curve and link.
 * @param {HTMLElement} root @param {Side[]} sides
 * @returns {(run: import("../scripts/model/sweeps.js").Ended, spot: Spot) => void}
 */
function runViewer(root, sides) {
  const picture = new Picture(find(part(root, "picture"), "canvas", HTMLCanvasElement));
  const [chart] = findAll(root, '[data-part="loss-chart"]').map((own) => new LossChart(own));
  if (chart) chart.options.unit = word("chart.steps");
  const anchor = root.querySelector('[data-part="open"]');
  const lab = anchor?.getAttribute("href")?.split("?")[0];
  const sketcher = new Sketcher();

  /** @param {import("../scripts/model/sweeps.js").Ended} run @param {number} size */
  function* draw({ net, data, outcome }, size) {
    const field = outcome === "diverged" ? null : yield* sampleField(net, size, data.edge);
    Object.assign(picture, { field, points: data.points, edge: data.edge });
    picture.surface.redraw();
  }

  return (run, spot) => {
    const last = run.frames[run.frames.length - 1];
    const values = sides.map(({ values }, axis) => values[spot[axis]]);
    const names = sides.map(({ name }, axis) => {
      const value = values[axis];
      const text = grouped(Number.isInteger(value) ? value : Number(value.toPrecision(3)));
      return `${word(`axes.names.${name}`)} ${text}`;
    });
    const scores = word(last.testLoss >= 0 ? "map.tested" : "map.scores", {
      loss: nats(last.loss),
      test: nats(last.testLoss),
      accuracy: percent(run.accuracy),
    });
    fill(root, {
      settings: names.join(" · "),
      outcome: word(`map.outcomes.${run.outcome}`),
      scores: run.outcome === "diverged" ? "" : scores,
    });
    showClasses(part(root, "picture"), run.data);
    sketcher.show(draw(run, quickLattice(run.net)), draw(run, FINE_LATTICE));
    chart?.show(run, last, null);
    const query = labQuery(run, sides, values);
    if (query) anchor?.setAttribute("href", `${lab}?${query}`);
    else anchor?.removeAttribute("href");
  };
}

/**
 * Large rates amplify rounding, so a run goes as its weights, and the lab opens on this very picture.
 * @param {import("../scripts/model/sweeps.js").Ended} run @param {Side[]} sides
 * @param {number[]} values
 */
function labQuery({ link, net, steps, frames, outcome }, sides, values) {
  // The link is already that of the run's width, which the lab holds as a list.
  const own = sides.flatMap(({ name }, axis) => (name === "width" ? [] : { name, axis }));
  if (!link || !own.every(({ name, axis }) => isAllowed(name, values[axis]))) return null;
  // A start and an end alone would make a straight line that the loss never followed.
  const earlier = frames.length > 2 ? frames.slice(0, -1) : [];
  const past = packFloats(earlier.flatMap(({ step, loss, testLoss }) => [step, loss, testLoss]));
  const query = new URLSearchParams(link.split("?")[1]);
  return linkQuery({
    ...Object.fromEntries(query),
    ...Object.fromEntries(own.map(({ name, axis }) => [name, values[axis]])),
    step: steps,
    changed: query.has("changed") ? steps : null,
    ...(outcome === "diverged" ? {} : { weights: packFloats(net.weights), past: past || null }),
  });
}
