// Plain descent, momentum and Adam, each in a lane of its own down the same ravine.

import { Timeline } from "../scripts/controls/timeline.js";
import { fill, part } from "../scripts/dom.js";
import { LossMap, contourAt, drawWalk } from "../scripts/draw/contours.js";
import { drawLines, drawNote } from "../scripts/draw/marks.js";
import { grouped } from "../scripts/format.js";
import { descend, narrowed, placeOf, surveyLoss } from "../scripts/descent.js";
import { asStep } from "../scripts/model/runs.js";
import { word } from "../scripts/words.js";

const RUNNERS = ["gd", "momentum", "adam"];
/** How long a race may last, and how long a runner is watched to see that it stays. */
const [MOST_STEPS, WATCHED_STEPS] = [150, 200];
/** A narrow ravine needs a fine lattice. */
const LATTICE = 101;

/** @param {import("../scripts/figure.js").Figure} figure */
export function raceFigure(figure) {
  const { root, options } = figure;
  const race = JSON.parse(root.dataset.race ?? "");
  const finishLoss = race.bottom.loss + race.near;
  void figure.requestRuns(([{ data, origin }]) => {
    /** @type {Record<string, {terrain: import("../scripts/descent.js").Terrain, ring: number[][][]}>} */
    const courses = {};
    const ravine = figure.choice("ravine", () => restart());
    const pace = figure.choice("pace", () => restart());
    const timeline = new Timeline(root, () => lanes.forEach(({ map }) => map.surface.redraw()));

    const lanes = RUNNERS.map((optimizer, i) => {
      const map = new LossMap(part(root, optimizer), (surface) => {
        const { places, arrival } = lanes[i];
        const now = Math.min(timeline.index, places.length - 1);
        drawLines(surface, courses[ravine.get()].ring, { colour: surface.colours.ink });
        const towards = [
          race.bottom.weights[0] + 3,
          race.bottom.weights[1] / race[ravine.get()].times,
        ];
        if (i === 0) drawNote(surface, word("race.finish"), [Infinity, -Infinity], { towards });
        drawWalk(surface, places, now, surface.colours.classes[2 + i]);
        const state = now === arrival ? "arrived" : now === MOST_STEPS ? "lost" : "running";
        const text = word(`race.${state}`, { count: now });
        drawNote(surface, text, [Infinity, Infinity]);
        fill(part(root, optimizer), { state: text });
      });
      map.numbered = false;
      return { optimizer, map, places: [[0, 0]], arrival: 0 };
    });

    const restart = (step = Infinity) => {
      const best = race[ravine.get()];
      const points = narrowed(data, best.times);
      if (!(ravine.get() in courses)) {
        const up = options.up.map((/** @type {number} */ end) => end / Math.sqrt(best.times));
        const terrain = surveyLoss(points, options.across, up, LATTICE);
        courses[ravine.get()] = { terrain, ring: contourAt(terrain, finishLoss) };
      }
      const [w1, w2] = placeOf(origin);
      for (const lane of lanes) {
        const { optimizer } = lane;
        const rate = Number(pace.get()) * best[optimizer].rate;
        const recipe = { optimizer, learning_rate: rate };
        const { frames } = descend(points, [w1, w2 / best.times], recipe, WATCHED_STEPS);
        lane.arrival = frames.findLastIndex(({ loss }) => loss > finishLoss) + 1;
        lane.places = frames.slice(0, Math.min(lane.arrival, MOST_STEPS) + 1).map(placeOf);
        lane.map.terrain = courses[ravine.get()].terrain;
        fill(part(root, optimizer), { rate: word("race.rate", { rate: grouped(rate) }) });
      }
      const length = Math.max(...lanes.map(({ places }) => places.length));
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
