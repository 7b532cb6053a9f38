// Draws a state: the plane, the network, the chart and the read-outs.

import { describeData, readouts } from "../controls/player.js";
import { fill, findAll, input, part } from "../dom.js";
import { LossChart } from "../draw/chart.js";
import { Diagram } from "../draw/diagram.js";
import { Plane } from "../draw/plane.js";
import { RULES } from "../model/rules.js";
import { isNameless } from "./data.js";
import { netAt, withPast } from "./history.js";
import { isOffered } from "./knobs.js";
import { isCatchingUp, shownFrame } from "./state.js";

export class View {
  /** @param {HTMLElement} root @param {Required<import("../draw/diagram.js").Options>} actions */
  constructor(root, actions) {
    this.root = root;
    this.actions = actions;
    this.plane = new Plane(part(root, "plane"));
    this.chart = new LossChart(part(root, "loss-chart"));
    this.diagram = new Diagram(root, this.plane);
    this.diagram.overlays.push(() => {
      findAll(part(root, "widths"), ".stepper").forEach((stepper, i) => {
        const units = this.diagram.layers[i + 1] ?? this.diagram.inputs;
        const middle = (units[0].left + units[units.length - 1].right) / 2;
        stepper.style.setProperty("--at", `${middle}px`);
      });
    });
  }

  /** @param {import("./state.js").State} state */
  show(state) {
    const { root, plane, actions } = this;
    const { run, ghost, test } = state;
    const { data } = run;
    input(root, "test").checked = test;
    const frame = shownFrame(state);
    // The old picture stays until the new run has moved, so that step 0 does not flash past.
    if (plane.data && frame.step === 0 && isCatchingUp(state)) return;
    const switches = isOffered(state, "feature_map");
    this.diagram.options = {
      toggle: switches ? actions.toggle : undefined,
      edit: isOffered(state, "weights") ? actions.edit : undefined,
    };
    plane.setData(data, test);
    plane.show(frame.net, ghost ? netAt(ghost, frame.step) : undefined);
    this.diagram.show(frame.net, data, switches ? RULES.features : undefined);
    const origin = { ...run.origin, step: run.changedAt };
    this.chart.show({ ...withPast(run), origin }, frame, ghost && withPast(ghost));

    describeData(root, data);
    const batches = Math.ceil(data.points.length / (run.settings.batch_size ?? Infinity));
    fill(root, {
      ...readouts(run, frame),
      epoch: String(Math.floor(frame.step / (batches || 1))),
    });
    root.classList.toggle("has-note", !isNameless(data));
    root.classList.toggle("has-ghost", ghost !== null);
    root.classList.toggle("has-batches", batches > 1);
    root.classList.toggle("at-start", frame.step === 0);
  }
}
