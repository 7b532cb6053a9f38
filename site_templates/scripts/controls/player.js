// A run on show: its plane, timeline and read-outs, and its loss chart if the figure has one.

import { fill, findAll, part } from "../dom.js";
import { finish } from "../scheduler.js";
import { sampleField } from "../model/field.js";
import { grouped, nats, percent } from "../format.js";
import { classesPresent } from "../model/datasets.js";
import { bestFrame, isSolved, overfits, verdictAt } from "../model/outcomes.js";
import { RULES } from "../model/rules.js";
import { frameAt, indexAtStep, stepsOf } from "../model/runs.js";
import { word } from "../words.js";
import { LossChart } from "../draw/chart.js";
import { Plane } from "../draw/plane.js";
import { Timeline } from "./timeline.js";

/** @typedef {import("../model/runs.js").Run} Run */
/** @typedef {import("../model/runs.js").Frame} Frame */

export class Player {
  /** @type {Run | null} */
  run = null;
  /** @type {Run | null} An earlier run to compare with. */
  ghost = null;
  /** @type {Frame | null} */
  frame = null;
  /** @type {(frame: Frame) => Frame} Lets a figure alter the network that is shown. */
  alter = (frame) => frame;
  /** @type {(frame: Frame) => void} Called before each frame is drawn. */
  onFrame = () => {};

  /**
   * @param {import("../figure.js").Figure} figure
   * @param {Timeline} [timeline] One that the figure already has, and that calls `draw`.
   */
  constructor({ root }, timeline) {
    this.root = root;
    this.plane = new Plane(part(root, "plane"));
    this.timeline = timeline ?? new Timeline(root, () => this.draw());
    this.chart = findAll(root, '[data-part="loss-chart"]').map((chart) => new LossChart(chart))[0];
    this.testSwitch = /** @type {HTMLInputElement | null} */ (root.querySelector('[name="test"]'));
    this.testSwitch?.addEventListener("change", () => this.draw());
  }

  /** Show a run at a step, by default the one on show now. @param {Run} run */
  show(run, step = this.frame?.step ?? 0) {
    this.hold(run);
    const steps = stepsOf(run);
    this.timeline.setSteps(steps, indexAtStep(steps, step));
  }

  /** Take a run, to be drawn when the timeline next asks. @param {Run} run */
  hold(run) {
    if (run.data.points !== this.run?.data.points) describeData(this.root, run.data);
    this.run = run;
  }

  draw() {
    const { run, ghost, plane, timeline } = this;
    if (!run) return;
    const frame = (this.frame = this.alter(frameAt(run, timeline.steps[timeline.index])));
    this.onFrame(frame);
    plane.setData(run.data, this.testSwitch?.checked);
    plane.show(frame.net, ghost ? frameAt(ghost, frame.step).net : undefined);
    this.chart?.show(run, frame, ghost);
    this.root.classList.toggle("has-ghost", ghost !== null);

    fill(this.root, { ...readouts(run, frame), verdict: describeOutcome(run, frame) });
  }
}

/**
 * Say which points are on show, and what always choosing the commonest class scores.
 * @param {HTMLElement} root @param {import("../model/datasets.js").Dataset} data
 */
export function describeData(root, { count, note, points, test, shares, edge = RULES.edge }) {
  const outside = points.filter(({ x1, x2 }) => Math.max(Math.abs(x1), Math.abs(x2)) > edge);
  const beyond = outside.length ? word("player.beyond", { count: grouped(outside.length) }) : "";
  const counts = { shown: grouped(points.length), count: grouped(count ?? 0) };
  const notes = [note, count ? word("player.thinned", counts) : "", beyond];
  fill(root, { note: notes.join(" ").trim(), majority: percent(Math.max(...shares)) });
  root.classList.toggle("has-test", test.length > 0);
  root.classList.toggle("has-note", note !== "");
}

/**
 * A frame's numbers, as the page prints them. Where the network's choices are rounding noise, or
 * it is about to overflow, it has no accuracy.
 * @param {Run} run @param {Frame} frame
 */
export function readouts(run, frame) {
  const { undecided } = finish(sampleField(frame.net, 8, run.data.edge));
  const diverged = verdictAt(run, frame).outcome === "diverged";
  /** @param {number} share */
  const accuracy = (share) =>
    diverged ? "–" : undecided ? word("outcome.undecided") : percent(share);
  return {
    step: String(frame.step),
    loss: nats(frame.loss),
    accuracy: accuracy(frame.accuracy),
    "test-loss": nats(frame.testLoss),
    "test-accuracy": accuracy(frame.testAccuracy),
  };
}

/** A sentence on how the run is doing, or none. @param {Run} run @param {Frame} frame */
export function describeOutcome(run, frame) {
  const { data } = run;
  if (classesPresent(data) < 2)
    return word(data.points.length ? "outcome.one_class" : "outcome.no_points");
  const { outcome, cause } = verdictAt(run, frame);
  if (outcome === "diverged")
    return word("outcome.diverged", { step: grouped(run.divergedAt ?? 0) });
  if (outcome === "unstable") return word(`outcome.${cause}`);
  if (overfits(run, frame))
    return word("outcome.overfits", { step: grouped(bestFrame(run, frame.step)?.step ?? 0) });
  if (outcome === "solved") return word("outcome.solved");
  // A high accuracy can hide a rare class that the network misses.
  const hidden = isSolved(frame.accuracy);
  return hidden ? word("outcome.rare_class", { balanced: percent(frame.balanced) }) : "";
}
