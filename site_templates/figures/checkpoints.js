// Anyone's classifiers in turn, drawn from the scores that Python asked of them.

import { unpack } from "../scripts/chunks.js";
import { Timeline } from "../scripts/controls/timeline.js";
import { fill, part } from "../scripts/dom.js";
import { LossChart } from "../scripts/draw/chart.js";
import { Plane } from "../scripts/draw/plane.js";
import { nats, percent } from "../scripts/format.js";
import { readDataset } from "../scripts/model/datasets.js";
import { asField } from "../scripts/model/field.js";
import { word } from "../scripts/words.js";

/** @typedef {{step: number, name: string, z: Float32Array, loss?: number, accuracy?: number}} Shot */

/** @param {import("../scripts/figure.js").Figure} figure */
export function checkpointsFigure(figure) {
  const { root } = figure;
  void figure.attempt(
    () => unpack(figure.options.film),
    (
      /** @type {{data: any, size: number, stepped: boolean, charted: boolean, frames: Shot[]}} */ film,
    ) => {
      const data = readDataset(film.data);
      const frames = film.frames.map((shot) => ({
        loss: NaN,
        testLoss: NaN,
        accuracy: NaN,
        ...shot,
      }));
      const plane = new Plane(part(root, "plane"));
      const chart = film.charted ? new LossChart(part(root, "loss-chart")) : null;
      if (chart && !film.stepped) chart.options.unit = word("checkpoints.checkpoint");
      plane.setData(data);
      const timeline = new Timeline(root, () => {
        const frame = frames[timeline.index];
        plane.field = asField(frame.z, film.size, data.edge);
        plane.surface.redraw();
        chart?.show({ data, frames }, frame, null);
        const accuracy = plane.field.undecided
          ? word("outcome.undecided")
          : percent(frame.accuracy);
        fill(root, { step: frame.name, loss: nats(frame.loss), accuracy });
      });
      timeline.setSteps(
        frames.map(({ step }) => step),
        Infinity,
      );
      timeline.begin();
      figure.offer(timeline.actions);
    },
  );
}
