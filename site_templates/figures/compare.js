// Several runs side by side, on one timeline and one chart.

import { Timeline } from "../scripts/controls/timeline.js";
import { fill, findAll, part } from "../scripts/dom.js";
import { Cell, CellPainter } from "../scripts/draw/cell.js";
import { LossChart } from "../scripts/draw/chart.js";
import { showSharedClasses } from "../scripts/draw/legend.js";
import { allSteps, asStep, frameAt, indexAtStep } from "../scripts/model/runs.js";

/** @param {import("../scripts/figure.js").Figure} figure */
export function compareFigure(figure) {
  const { root, options } = figure;
  void figure.requestRuns((runs) => {
    const cells = findAll(root, '[data-part="cell"]').map((element) => new Cell(element));
    cells.forEach((cell, i) => (cell.run = runs[i]));
    const painter = new CellPainter();
    const chart = options.chart ? new LossChart(part(root, "loss-chart")) : null;
    const { colours } = figure.facts;
    const steps = allSteps(runs);
    const timeline = new Timeline(root, () => {
      const step = steps[timeline.index];
      fill(root, { step: String(step) });
      painter.show(cells, step);
      chart?.compare(
        runs,
        runs.map((run) => frameAt(run, step)),
        colours,
      );
    });
    showSharedClasses(part(root, "classes"), runs);
    root.classList.toggle(
      "has-test",
      runs.some(({ data }) => data.test.length > 0),
    );
    const set = (/** @type {{step?: unknown}} */ { step }) =>
      timeline.setSteps(steps, indexAtStep(steps, asStep(step)));
    set(options);
    figure.offer({ ...timeline.actions, set });
  });
}
