// Six ways to fail, each beside its cure.

import { readouts } from "../scripts/controls/player.js";
import { Timeline } from "../scripts/controls/timeline.js";
import { fill, find, findAll, part } from "../scripts/dom.js";
import { Cell, CellPainter } from "../scripts/draw/cell.js";
import { LossChart } from "../scripts/draw/chart.js";
import { drawUnit, sampleUnits } from "../scripts/draw/heatmap.js";
import { drawLines, drawNote } from "../scripts/draw/marks.js";
import { Surface } from "../scripts/draw/surface.js";
import { deadUnits } from "../scripts/model/networks.js";
import { allSteps, frameAt, readLesson } from "../scripts/model/runs.js";
import { finish } from "../scripts/scheduler.js";
import { word } from "../scripts/words.js";

/** @typedef {import("../scripts/model/runs.js").Run} Run */

/** Slow enough that an overshooting run does not strobe. */
const WOBBLE_FRAMES_PER_SECOND = 5;
/** The classes whose colours the failure's curve and the cure's take, as in failures.css. */
const COLOURS = [3, 2];
const TILE_LATTICE = 20;
const FEWEST_TILES = 8;

/** @param {import("../scripts/figure.js").Figure} figure */
export function failuresFigure(figure) {
  const { root } = figure;
  const cards = findAll(root, '[data-part="failure"] label');
  const names = cards.map((card) => find(card, "input", HTMLInputElement).value);
  const wanted = ["links", ...names.flatMap((_, i) => [`run-${2 * i}`, `run-${2 * i + 1}`])];
  void figure.request(wanted, ({ links }, ...chunks) => {
    const runs = chunks.flatMap(readLesson);
    const thumbnails = cards.map((card, i) => Object.assign(new Cell(card), { run: runs[2 * i] }));
    new CellPainter().show(thumbnails, Infinity);

    const panels = ["failure-run", "cure-run"].map((name) => part(root, name));
    const cells = panels.map((panel) => new Cell(panel));
    const tiles = cells.map(addTiles);
    const anchors = findAll(root, '[data-part="open"]');
    const lab = anchors[0]?.getAttribute("href")?.split("?")[0];
    const painter = new CellPainter();
    const chart = new LossChart(part(root, "loss-chart"));
    const first = () => 2 * names.indexOf(failure.get());
    const pair = () => runs.slice(first(), first() + 2);
    const tested = () => failure.get() === "overfit";

    const timeline = new Timeline(root, () => {
      const step = timeline.steps[timeline.index];
      painter.show(cells, step);
      pair().forEach((run, i) => {
        const texts = readouts(run, frameAt(run, step));
        const scores = { accuracy: texts.accuracy, test: texts["test-accuracy"] };
        fill(panels[i], { right: word(tested() ? "failures.tested" : "failures.right", scores) });
        tiles[i].redraw();
      });
      // An overfitted run has the better training loss, so there the test loss is what to compare.
      const curves = pair().map((run) => oneCurve(run, tested() ? "testLoss" : "loss"));
      const frames = curves.map((curve) => frameAt(curve, step));
      chart.compare(curves, frames, COLOURS);
      fill(root, { step: String(step) });
    });
    chart.overlays.push(() => drawSign(chart, word(`failures.signs.${failure.get()}`)));
    const usualSpeed = timeline.framesPerSecond;

    const open = () => {
      const name = failure.get();
      for (const story of findAll(root, "[data-story]"))
        story.classList.toggle("chosen", story.dataset.story === name);
      pair().forEach((run, i) => (cells[i].run = run));
      anchors.forEach((anchor, i) => anchor.setAttribute("href", `${lab}?${links[first() + i]}`));
      fill(root, { series: word(tested() ? "failures.test_loss" : "failures.loss") });
      timeline.framesPerSecond = name === "overshoot" ? WOBBLE_FRAMES_PER_SECOND : usualSpeed;
      timeline.pause();
      timeline.setSteps(allSteps(pair()), Infinity);
    };
    const failure = figure.choice("failure", open);
    /** @param {string} name */
    const set = (name) => {
      if (!names.includes(name)) return false;
      failure.set(name);
      open();
      return true;
    };
    open();
    figure.offer({
      ...timeline.actions,
      step: (direction) => set(names[names.indexOf(failure.get()) + direction]),
      rewind: () => set(names[0]),
      set,
    });
  });
}

/** The run as a chart sees it, with just this series. @param {Run} run @param {"loss" | "testLoss"} series */
function oneCurve(run, series) {
  const frames = run.frames.map((frame) => ({ ...frame, loss: frame[series], testLoss: NaN }));
  return { ...run, frames };
}

/** Words that point at the late part of the failure's curve. @param {LossChart} chart @param {string} text */
function drawSign({ surface, shown, along }, text) {
  const { frames } = shown?.runs[0] ?? { frames: [] };
  const top = surface.up[1];
  // The highest point of a stretch, so that the words clear a zigzag.
  const stretch = frames.slice(0.8 * frames.length, Math.ceil(0.9 * frames.length));
  const { step, loss } = stretch.reduce((a, b) => (b.loss > a.loss ? b : a));
  const towards = [along(step), Math.min(loss, top)];
  const high = towards[1] > 0.7 * top;
  const place = [towards[0] * (high ? 0.65 : 1), high ? top : towards[1] + 0.22 * top];
  drawNote(surface, text, place, { towards });
}

/** A row of tiles under a picture, one for each hidden unit. Dead ones are crossed out. @param {Cell} cell */
function addTiles(cell) {
  const surface = new Surface(find(cell.root, ".tiles canvas", HTMLCanvasElement), () => {
    const { net, run } = cell;
    if (!net || !run) return;
    const [inputs, width] = net.sizes;
    const sheet = finish(sampleUnits(net, TILE_LATTICE, run.data.edge));
    const dead = deadUnits(net, run.data.points);
    const pitch = (surface.width + 1) / Math.max(FEWEST_TILES, width);
    surface.map([0, surface.width], [surface.height, 0]);
    for (let unit = 0; unit < width; unit++) {
      const [left, top] = [unit * pitch + 0.5, 0.5];
      const [right, bottom] = [left + pitch - 2, top + pitch - 2];
      drawUnit(surface, sheet, inputs + unit, { left, top, right, bottom });
      const cross = [
        [left, right],
        [right, left],
      ].map(([from, to]) => [
        [from, top],
        [to, bottom],
      ]);
      if (dead[unit]) drawLines(surface, cross, { colour: surface.colours.classes[COLOURS[0]] });
    }
  });
  return surface;
}
