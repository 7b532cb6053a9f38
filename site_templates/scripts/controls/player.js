// A run on show: its plane, timeline and read-outs, and its loss chart if the figure has one.

import { fill, findAll, part } from "../dom.js";
import { finish } from "../scheduler.js";
import { isUndecided, sampleField } from "../model/field.js";
import { grouped, nats, percent } from "../format.js";
import { classesPresent } from "../model/datasets.js";
import { outcomeAt } from "../model/outcomes.js";
import { RULES } from "../model/rules.js";
import { indexAtStep, scoreFrame, stepsOf } from "../model/runs.js";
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

  /** @param {import("../figure.js").Figure} figure */
  constructor({ root }) {
    this.root = root;
    this.plane = new Plane(part(root, "plane"));
    this.timeline = new Timeline(root, () => this.draw());
    this.chart = findAll(root, '[data-part="loss-chart"]').map((chart) => new LossChart(chart))[0];
    this.testSwitch = /** @type {HTMLInputElement | null} */ (root.querySelector('[name="test"]'));
    this.testSwitch?.addEventListener("change", () => this.draw());
  }

  /** Show a run at a step, by default the one on show now. @param {Run} run */
  show(run, step = this.frame?.step ?? 0) {
    if (run.data.points !== this.run?.data.points) this.describe(run.data);
    this.run = run;
    const steps = stepsOf(run);
    this.timeline.setSteps(steps, indexAtStep(steps, step));
  }

  /** @param {import("../model/datasets.js").Dataset} data */
  describe({ note, points, test, shares }) {
    const outside = points.filter(
      ({ x1, x2 }) => Math.max(Math.abs(x1), Math.abs(x2)) > RULES.edge,
    );
    const beyond = outside.length ? ` Points beyond the picture: ${grouped(outside.length)}.` : "";
    fill(this.root, { note: note + beyond, majority: percent(Math.max(...shares)) });
    this.root.classList.toggle("has-test", test.length > 0);
    this.root.classList.toggle("has-note", note !== "");
  }

  draw() {
    const { run, ghost, plane, timeline } = this;
    if (!run) return;
    const stored = run.frames[timeline.index];
    // An earlier frame of a live run may have been scored before its points were changed.
    const scored =
      stored.data === run.data ? stored : finish(scoreFrame(stored.step, stored.net, run.data));
    const frame = (this.frame = this.alter(scored));
    this.onFrame(frame);
    plane.setData(run.data, this.testSwitch?.checked);
    plane.show(frame.net, ghost?.frames[indexAtStep(stepsOf(ghost), frame.step)].net);
    this.chart?.show(run, frame, ghost);
    this.root.classList.toggle("has-ghost", ghost !== null);

    const undecided = isUndecided(finish(sampleField(frame.net, 5)).z);
    const diverged = timeline.atEnd && run.divergedAt !== null;
    /** @param {number} share */
    const accuracy = (share) => (diverged ? "–" : undecided ? "undecided" : percent(share));
    const verdict = verdictOf(run, frame, diverged);
    fill(this.root, {
      step: String(frame.step),
      loss: nats(frame.loss),
      accuracy: accuracy(frame.accuracy),
      "test-loss": nats(frame.testLoss),
      "test-accuracy": accuracy(frame.testAccuracy),
      verdict,
    });
  }
}

/** @param {Run} run @param {Frame} frame @param {boolean} diverged */
function verdictOf(run, frame, diverged) {
  if (run.data.points.length === 0) return "No points yet. Add some of each class.";
  if (classesPresent(run.data) === 1) return "Only one class so far. Add a point of the other.";
  if (diverged) return `Diverged by step ${grouped(run.divergedAt ?? 0)}. Lower the learning rate.`;
  if (outcomeAt(run, frame) === "solved") return "Solved.";
  return outcomeAt(run, frame) === "unstable" ? "Unstable: the loss is above its start." : "";
}
