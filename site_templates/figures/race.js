// Plain descent, momentum and Adam, each in a lane of its own down the same ravine.

import { Timeline } from "../scripts/controls/timeline.js";
import { fill, part } from "../scripts/dom.js";
import { LossMap, contourAt, drawWalk } from "../scripts/draw/contours.js";
import { drawLines, drawNote } from "../scripts/draw/marks.js";
import { grouped } from "../scripts/format.js";
import { asStep } from "../scripts/model/runs.js";
import { word } from "../scripts/words.js";

/**
 * @typedef {object} Course A ravine, as site/figures/race.py packs it.
 * @property {import("../scripts/draw/contours.js").Terrain} terrain
 * @property {number[]} bottom
 * @property {number} finish The loss at the finish line.
 * @property {Record<string, {optimizer: string, rate: number, arrived: boolean, places: number[][]}[]>} paces
 */

/** @param {import("../scripts/figure.js").Figure} figure */
export function raceFigure(figure) {
  const { root } = figure;
  void figure.request(["courses"], (/** @type {Record<string, Course>} */ courses) => {
    const ravine = figure.choice("ravine", () => restart());
    const pace = figure.choice("pace", () => restart());
    const lanes = () => courses[ravine.get()].paces[pace.get()];
    const timeline = new Timeline(root, () => maps.forEach(({ surface }) => surface.redraw()));
    /** @type {number[][][]} */
    let ring = [];

    const maps = lanes().map(({ optimizer }, i) => {
      const map = new LossMap(part(root, optimizer), (surface) => {
        const { places, arrived, rate } = lanes()[i];
        const now = Math.min(timeline.index, places.length - 1);
        const [w1, w2] = courses[ravine.get()].bottom;
        drawLines(surface, ring, { colour: surface.colours.ink });
        if (i === 0)
          drawNote(surface, word("race.finish"), [Infinity, -Infinity], { towards: [w1 + 3, w2] });
        drawWalk(surface, places, now, surface.colours.classes[2 + i]);
        const end = now < places.length - 1 ? "running" : arrived ? "arrived" : "lost";
        const state = word(`race.${end}`, { count: now });
        drawNote(surface, state, [Infinity, Infinity]);
        fill(part(root, optimizer), { state, rate: word("race.rate", { rate: grouped(rate) }) });
      });
      map.numbered = false;
      return map;
    });

    const restart = (step = Infinity) => {
      const { terrain, finish } = courses[ravine.get()];
      ring = contourAt(terrain, finish);
      for (const map of maps) map.terrain = terrain;
      const length = Math.max(...lanes().map(({ places }) => places.length));
      timeline.pause();
      timeline.setSteps([...Array(length).keys()], step);
    };
    /** @param {{ravine?: string, pace?: number, step?: number}} chosen */
    const set = (chosen) => {
      ravine.set(chosen.ravine ?? "narrow");
      pace.set(String(chosen.pace ?? 1));
      restart(asStep(chosen.step));
    };
    set({});
    figure.offer({ ...timeline.actions, set });
  });
}
