// Under the title: the hidden units, and the boundary that they add up to.

import { fill, find, part } from "../scripts/dom.js";
import { finish } from "../scripts/scheduler.js";
import { drawUnit, sampleUnits } from "../scripts/draw/heatmap.js";
import { Player } from "../scripts/controls/player.js";
import { Surface } from "../scripts/draw/surface.js";
import { readLesson } from "../scripts/model/runs.js";
import { word } from "../scripts/words.js";

/** @param {import("../scripts/figure.js").Figure} figure */
export function openingFigure(figure) {
  const player = new Player(figure);
  /** @type {import("../scripts/draw/heatmap.js").Sheet | null} */
  let sheet = null;
  const tiles = new Surface(find(part(figure.root, "tiles"), "canvas", HTMLCanvasElement), () => {
    const [features = 0, count = 0, outputs] = player.frame?.net.sizes ?? [];
    if (!outputs) return;
    const columns = Math.ceil(Math.sqrt((count * tiles.width) / tiles.height) - 0.1);
    const gap = tiles.width / 60;
    const pitch = (tiles.width - 1 + gap) / columns;
    for (let unit = 0; sheet && unit < count; unit++) {
      const [left, top] = [unit % columns, Math.floor(unit / columns)].map((i) => 0.5 + i * pitch);
      drawUnit(tiles, sheet, features + unit, {
        left,
        top,
        right: left + pitch - gap,
        bottom: top + pitch - gap,
      });
    }
  });
  player.onFrame = ({ net }) => {
    sheet = finish(sampleUnits(net, 48, player.run?.data.edge));
    const [, count, outputs] = net.sizes;
    fill(figure.root, { parts: outputs ? word("opening.parts", { count }) : "" });
    tiles.redraw();
  };
  const open = () =>
    figure.request([`run-${dataset.get()}`], (chunk) => {
      player.show(readLesson(chunk)[0], Infinity);
      player.timeline.begin();
      figure.offer(player.timeline.actions);
    });
  const dataset = figure.choice("dataset", open);
  void open();
}
