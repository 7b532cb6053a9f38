// Under the title: sixteen units, and the boundary that they add up to.

import { find, part, prefersStillness } from "../scripts/dom.js";
import { finish } from "../scripts/scheduler.js";
import { drawUnit, sampleUnits } from "../scripts/draw/heatmap.js";
import { Player } from "../scripts/controls/player.js";
import { Surface } from "../scripts/draw/surface.js";
import { readLesson } from "../scripts/model/runs.js";

/** @param {import("../scripts/figure.js").Figure} figure */
export function openingFigure(figure) {
  const player = new Player(figure);
  /** @type {import("../scripts/draw/heatmap.js").Sheet | null} */
  let sheet = null;
  const tiles = new Surface(find(part(figure.root, "tiles"), "canvas", HTMLCanvasElement), () => {
    const count = player.frame?.net.sizes[1] ?? 0;
    const columns = Math.round(Math.sqrt((count * tiles.width) / tiles.height));
    const gap = tiles.width / 60;
    const pitch = (tiles.width - 1 + gap) / columns;
    for (let unit = 0; sheet && unit < count; unit++) {
      const [left, top] = [unit % columns, Math.floor(unit / columns)].map((i) => 0.5 + i * pitch);
      drawUnit(tiles, sheet, 2 + unit, {
        left,
        top,
        right: left + pitch - gap,
        bottom: top + pitch - gap,
      });
    }
  });
  player.onFrame = ({ net }) => {
    sheet = finish(sampleUnits(net, 32));
    tiles.redraw();
  };
  const open = () =>
    figure.request([`run-${dataset.get()}`], (chunk) => {
      player.show(readLesson(chunk)[0], prefersStillness() ? Infinity : 0);
      if (!prefersStillness()) player.timeline.play();
      figure.offer(player.timeline.actions);
    });
  const dataset = figure.choice("dataset", open);
  void open();
}
