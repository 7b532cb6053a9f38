// Gradient descent as a walk on the surface of the loss, beside the line that each place stands for.

import { nudge } from "../scripts/controls/handle.js";
import { Player } from "../scripts/controls/player.js";
import { clamp, fill, input, part } from "../scripts/dom.js";
import { LossMap, drawBottom, drawWalk } from "../scripts/draw/contours.js";
import { drawNote } from "../scripts/draw/marks.js";
import { Relief } from "../scripts/draw/relief.js";
import { cycle } from "../scripts/figure.js";
import { decimal, grouped, nats } from "../scripts/format.js";
import { descend, placeOf } from "../scripts/descent.js";
import { asStep, readLesson } from "../scripts/model/runs.js";
import { word } from "../scripts/words.js";

/** Units of weight to one of a plane's, for the arrow keys. */
const KEY_SCALE = 10;

/** @param {import("../scripts/figure.js").Figure} figure */
export function landscapeFigure(figure) {
  const { root } = figure;
  const { across, up, steps, rates } = figure.options;
  /** @type {{weights: number[], loss: number}} */
  const bottom = figure.facts.bottom;
  void figure.request(["run-0", "terrain"], (chunk, terrain) => {
    const [{ data, origin }] = readLesson(chunk);
    const player = new Player(figure);
    const [handle, slider] = [part(root, "start"), input(root, "rate")];
    let [start, rate] = [placeOf(origin), rates.walk];
    const frames = () => player.run?.frames ?? [origin];
    const now = () => player.frame?.step ?? 0;

    const map = new LossMap(part(root, "map"), (surface) => {
      const [w1, w2] = bottom.weights;
      drawBottom(surface, bottom.weights);
      drawWalk(surface, frames().map(placeOf), now(), surface.colours.ink);
      const lowest = word("landscape.bottom", { loss: nats(bottom.loss) });
      drawNote(surface, lowest, [across[1], w2 + 0.7 * (up[1] - w2)], { towards: [w1, w2] });
      const beside = [start[0], start[1] + (start[1] > 0.6 * up[1] ? -0.3 : 0.3) * up[1]];
      drawNote(surface, word("landscape.start"), beside, { colour: surface.colours.accent });
      const [left, top] = [`${surface.x(start[0])}px`, `${surface.y(start[1])}px`];
      Object.assign(handle.style, { left, top });
    });
    map.terrain = terrain;
    const relief = new Relief(part(root, "relief"), terrain, (surface) => {
      const places = frames().map((frame) => relief.project(placeOf(frame), frame.loss));
      drawBottom(surface, relief.project(bottom.weights, bottom.loss));
      drawWalk(surface, places, now(), surface.colours.ink);
    });
    player.onFrame = (frame) => {
      const { step, loss } = frame;
      const [w1, w2] = placeOf(frame).map((weight) => decimal(weight, 1));
      fill(root, { line: word("landscape.line", { w1, w2 }) });
      fill(root, { now: word("landscape.now", { step, loss: nats(loss) }) });
      map.surface.redraw();
      relief.surface.redraw();
    };

    /** @param {{start?: number[], rate?: number, step?: number}} changes */
    const change = (changes) => {
      [start, rate] = [changes.start ?? start, changes.rate ?? rate];
      slider.ariaValueText = grouped(rate);
      fill(root, { rate: grouped(rate) });
      player.timeline.pause();
      const run = descend(data, start, { optimizer: "gd", learning_rate: rate }, steps);
      player.show(run, asStep(changes.step));
    };
    /** @param {{start?: number[], rate?: number, step?: number}} chosen */
    const set = (chosen) => {
      change({ start: placeOf(origin), rate: rates.walk, ...chosen });
      slider.value = String(Math.log10(rate));
    };
    slider.addEventListener("input", () =>
      change({ rate: Number((10 ** slider.valueAsNumber).toPrecision(2)) }),
    );
    const release = () => {
      change({});
      player.timeline.begin();
    };
    holdStart(handle, map.surface, {
      where: () => start,
      move: (to) => change({ start: to, step: 0 }),
      release,
    });
    set({});
    const tour = [rates.walk, rates.crawl, rates.zigzag, rates.leaps].map((own) => ({ rate: own }));
    const { toggle, pause } = player.timeline.actions;
    figure.offer({ set, toggle, pause, ...cycle(tour, set) });
  });
}

/**
 * A mouse can take hold anywhere on the map. A finger must use the handle, and so can still scroll.
 * @param {HTMLElement} handle @param {import("../scripts/draw/surface.js").Surface} surface
 * @param {{where: () => number[], move: (to: number[]) => void, release: () => void}} start
 */
function holdStart(handle, surface, { where, move, release }) {
  /** @param {import("../scripts/model/datasets.js").Place} place */
  const moveTo = ({ x1, x2 }, scale = 1) =>
    move([
      clamp(scale * x1, surface.across[0], surface.across[1]),
      clamp(scale * x2, surface.up[0], surface.up[1]),
    ]);
  for (const element of [handle, surface.canvas]) {
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || (element !== handle && event.pointerType === "touch")) return;
      element.setPointerCapture(event.pointerId);
      if (element === handle) move(where());
      else moveTo(surface.locate(event));
    });
    element.addEventListener("pointermove", (event) => {
      if (element.hasPointerCapture(event.pointerId)) moveTo(surface.locate(event));
    });
    element.addEventListener("pointerup", (event) => {
      if (element.hasPointerCapture(event.pointerId)) release();
    });
  }
  handle.addEventListener("keydown", (event) => {
    const [x1, x2] = where().map((weight) => weight / KEY_SCALE);
    const to = nudge({ x1, x2 }, event);
    if (to) moveTo(to, KEY_SCALE);
  });
  // A click with no pointer behind it is Enter, Space or a screen reader's press.
  handle.addEventListener("click", (event) => event.detail === 0 && release());
}
