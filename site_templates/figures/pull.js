// One point that the reader drags, and its pull on the tip of the weight arrow.

import { addHandle } from "../scripts/controls/handle.js";
import { fill, part } from "../scripts/dom.js";
import { drawPull, drawWeightArrow, inHundredths } from "../scripts/draw/arrow.js";
import { DOTTED, classColour, drawLabel, drawLines, drawNote } from "../scripts/draw/marks.js";
import { Plane } from "../scripts/draw/plane.js";
import { cycle } from "../scripts/figure.js";
import { decimal } from "../scripts/format.js";
import { withPoints } from "../scripts/model/datasets.js";
import { chancesAt } from "../scripts/model/networks.js";
import { pullOf } from "../scripts/model/pulls.js";
import { Trainer } from "../scripts/model/training.js";
import { word } from "../scripts/words.js";

/** @typedef {import("../scripts/model/datasets.js").Point} Point */

/** The errors below which a point is called slack, and unsure. */
const [SLACK, UNSURE] = [0.2, 0.6];

/** @param {import("../scripts/figure.js").Figure} figure */
export function pullFigure(figure) {
  const { root } = figure;
  void figure.requestRuns(([{ data, origin }]) => {
    const { net } = origin;
    /** @type {Point} */
    let point = { x1: figure.options.point[0], x2: figure.options.point[1], y: 1 };
    const label = figure.choice("label", () => set({ y: Number(label.get()) }));
    const plane = new Plane(part(root, "plane"));
    plane.under = () => {
      const { surface } = plane;
      const spoke = [0, 1].map((share) => [share * point.x1, share * point.x2]);
      const colour = classColour(surface, point.y);
      drawLines(surface, [spoke], { colour, width: 2, dash: DOTTED });
      drawLabel(surface, "x", [point.x1 / 2, point.x2 / 2], { shift: [0.7, -0.7], bold: true });
    };
    plane.over = () => {
      const { surface } = plane;
      drawWeightArrow(surface, net.weights);
      const stroke = { colour: surface.colours.ink, width: 2.5 };
      const towards = drawPull(surface, net.weights, pullOf(net, [point]), stroke);
      drawNote(surface, word("pull.next"), [-Infinity, -Infinity]);
      drawNote(surface, word("pull.its_pull"), [towards[0] + 0.15, towards[1] + 0.35], { towards });
    };

    /** @param {Partial<Point>} chosen */
    const set = (chosen) => {
      const [x1, x2] = inHundredths([chosen.x1 ?? point.x1, chosen.x2 ?? point.x2]);
      point = { x1, x2, y: chosen.y ?? point.y };
      label.set(String(point.y));
      const trainer = new Trainer({ net, step: 0 }, [point], { optimizer: "gd", learning_rate: 1 });
      trainer.advance();
      plane.setData(withPoints(data, [point], []));
      plane.show(net, trainer.net);
      fill(root, working(net, point));
    };
    addHandle(plane, "point", () => point, set);
    set(point);
    const across = { x1: -point.x1, x2: -point.x2 };
    const tour = [point, { x1: 0.1, x2: 0.9, y: 1 }, { ...across, y: 1 }, { ...across, y: 0 }];
    figure.offer({ set, ...cycle(tour, set) });
  });
}

/** Each line is worked from the rounded line above it, as a reader would. @param {import("../scripts/model/numerics.js").Net} net @param {Point} point */
function working(net, point) {
  const { x1, x2, y } = point;
  const [p] = inHundredths([chancesAt(net, point)[1]]);
  const wrongness = Math.abs(p - y);
  const mood = wrongness < SLACK ? "slack" : wrongness < UNSURE ? "unsure" : "hard";
  const numbers = {
    p,
    error: p - y,
    strength: y - p,
    x1,
    x2,
    dw1: (y - p) * x1,
    dw2: (y - p) * x2,
  };
  return {
    ...Object.fromEntries(Object.entries(numbers).map(([name, value]) => [name, decimal(value)])),
    y: String(y),
    reading: word(`pull.${mood}_${y}`),
  };
}
