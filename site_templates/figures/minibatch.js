// Many noisy steps on a few points each, against a few exact steps on all of them.

import { Player } from "../scripts/controls/player.js";
import { fill, part } from "../scripts/dom.js";
import { LossMap, drawBottom, drawWalk } from "../scripts/draw/contours.js";
import { drawDisc, drawLabel, drawNote } from "../scripts/draw/marks.js";
import { nats } from "../scripts/format.js";
import { batchIndices } from "../scripts/model/batches.js";
import { descend, placeOf } from "../scripts/descent.js";
import { asStep, readLesson } from "../scripts/model/runs.js";
import { word } from "../scripts/words.js";

const SHUFFLE = 0;
/** The first colour that is neither class's. */
const COLOUR = 2;

/** @param {import("../scripts/figure.js").Figure} figure */
export function minibatchFigure(figure) {
  const { root, options } = figure;
  const { up, epochs, rate } = options;
  const { bottom } = figure.facts;
  void figure.request(["run-0", "terrain"], (chunk, terrain) => {
    const [{ data, origin }] = readLesson(chunk);
    const count = data.points.length;
    const player = new Player(figure);
    const choice = figure.choice("size", () => set({ size: size() }));
    const size = () => Number(choice.get());
    const batches = () => Math.ceil(count / size());
    const recipe = { optimizer: "gd", learning_rate: rate, seed: SHUFFLE };
    const full = descend(data, placeOf(origin), recipe, epochs);

    const map = new LossMap(part(root, "map"), (surface) => {
      const { run, frame } = player;
      if (!run || !frame) return;
      const { ink, classes } = surface.colours;
      drawBottom(surface, bottom.weights);
      drawLabel(surface, word("minibatch.bottom"), bottom.weights, { shift: [0.8, 1.1] });
      const walks = [
        { frames: full.frames, step: Math.floor(frame.step / batches()), size: count, side: 0 },
        { frames: run.frames, step: frame.step, size: size(), side: 1 },
      ].slice(0, size() < count ? 2 : 1);
      for (const { frames, step, side } of walks.toReversed())
        drawWalk(surface, frames.map(placeOf), step, side ? classes[COLOUR] : ink);
      for (const { frames, step, size: own, side } of walks) {
        const text = word("minibatch.walk", {
          size: own,
          count: step,
          loss: nats(frames[step].loss),
        });
        const towards = placeOf(frames[step]);
        drawNote(surface, text, [towards[0] + 1, up[side]], { towards });
      }
    });
    map.terrain = terrain;
    map.numbered = false;
    player.plane.over = () => {
      const { surface, radius } = player.plane;
      for (const i of batchIndices(player.frame?.step ?? 0, count, size(), SHUFFLE)) {
        const { x1, x2 } = data.points[i];
        drawDisc(surface, [x1, x2], 2.2 * radius, { colour: surface.colours.ink, width: 1.5 });
      }
    };
    player.onFrame = ({ step }) => {
      const epoch = Math.max(1, Math.ceil(step / batches()));
      fill(root, { now: word("minibatch.now", { epoch, epochs }) });
      map.surface.redraw();
    };

    /** @param {{size?: number, step?: number}} chosen */
    const set = (chosen) => {
      choice.set(String(chosen.size ?? options.size));
      const own = { ...recipe, batch_size: size() };
      player.timeline.pause();
      player.show(descend(data, placeOf(origin), own, epochs * batches()), asStep(chosen.step));
    };
    player.timeline.clicks = epochs;
    set({});
    figure.offer({ ...player.timeline.actions, set });
  });
}
