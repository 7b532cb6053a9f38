// Six ways to fail, each beside its cure.

import { find, findAll } from "../scripts/dom.js";
import { finish } from "../scripts/scheduler.js";
import { sampleField } from "../scripts/model/field.js";
import { PlaneCursor } from "../scripts/controls/cursor.js";
import { Diagram } from "../scripts/draw/diagram.js";
import { Picture } from "../scripts/draw/picture.js";
import { Player } from "../scripts/controls/player.js";

/** Slow enough that an overshooting run does not strobe. */
const WOBBLE_FRAMES_PER_SECOND = 5;

/** @param {import("../scripts/figure.js").Figure} figure */
export function failuresFigure(figure) {
  const { root } = figure;
  const cards = findAll(root, '[data-part="failure"] label');
  const names = cards.map((card) => find(card, "input", HTMLInputElement).value);
  void figure.requestRuns((runs) => {
    const pairs = names.map((_, i) => runs.slice(2 * i, 2 * i + 2));
    pairs.forEach(([{ frames, data }], i) => {
      const picture = new Picture(find(cards[i], "canvas", HTMLCanvasElement));
      picture.points = data.points;
      picture.field = finish(sampleField(frames[frames.length - 1].net, 72));
    });
    const player = new Player(figure);
    const diagram = new Diagram(root, player.plane);
    new PlaneCursor(player.plane, { move: (place) => diagram.follow(place) });
    player.onFrame = ({ net, data }) => diagram.show(net, data);
    const usualSpeed = player.timeline.framesPerSecond;

    /** @param {number} [step] */
    const show = (step) => {
      const [failed, cured] = pairs[names.indexOf(failure.get())];
      const curing = version.get() === "cure";
      for (const story of findAll(root, "[data-story]")) {
        story.classList.toggle("chosen", story.dataset.story === failure.get());
      }
      player.timeline.framesPerSecond =
        failure.get() === "overshoot" ? WOBBLE_FRAMES_PER_SECOND : usualSpeed;
      player.ghost = curing ? failed : null;
      player.show(curing ? cured : failed, step);
    };
    const open = () => {
      version.set("failure");
      if (player.testSwitch) player.testSwitch.checked = failure.get() === "overfit";
      player.timeline.pause();
      show(Infinity);
    };
    const failure = figure.choice("failure", open);
    const version = figure.choice("version", () => show());
    open();
    const set = (/** @type {string} */ name) => {
      failure.set(name);
      open();
    };
    figure.offer({ ...player.timeline.actions, set });
  });
}
