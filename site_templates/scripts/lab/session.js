// Holds the lab's state and those before it, and keeps the run supplied with frames.

import { Timeline } from "../controls/timeline.js";
import { tell } from "../dom.js";
import { frameAt, indexAtStep } from "../model/runs.js";
import { word } from "../words.js";
import { canTrain, stepsInReach } from "./history.js";
import { SPEEDS, frameGap } from "./pace.js";
import { isCatchingUp } from "./state.js";
import { Supply } from "./supply.js";

/** @typedef {import("./state.js").State} State */
/** @typedef {import("./history.js").Run} Run */

/** A loss that is this far from a link's, as a share of it, belongs to another course. */
const STRAYED = 0.05;
const MOST_UNDOS = 200;
/** In all the runs that Undo can bring back. The oldest go first. */
const MOST_UNDO_WEIGHTS = 10_000_000;

export class Session {
  /** @type {State[]} */
  undos = [];
  /** @type {State[]} */
  redos = [];
  /** @type {(() => void)[]} Each is called when the state has changed, once before the next paint. */
  views = [];
  /** @type {(() => void)[]} Each is called at once when the reader acts, or undoes an action. */
  onAction = [];
  speed = SPEEDS.normal;
  /** When a playing run may next be made longer. */
  due = 0;
  planned = false;
  /** Whether any state has been drawn yet. */
  seen = false;
  /** Whether the timeline is being told of the state, and not the other way round. */
  telling = false;

  /**
   * @param {import("../figure.js").Figure} figure @param {import("./supply.js").Row[]} rows
   * @param {State} state
   */
  constructor(figure, rows, state) {
    this.root = figure.root;
    this.state = state;
    this.supply = new Supply(figure, rows, (run, longer) => this.receive(run, longer));
    this.timeline = new Timeline(figure.root, () => {
      if (!this.telling)
        this.show({ ...this.state, step: this.timeline.steps[this.timeline.index] });
    });
    this.timeline.source = {
      train: () => this.pump(),
      step: () => {
        const { run, step } = this.state;
        const frame = frameAt(run, step);
        const next = isCatchingUp(this.state) && step - frame.step < 10 ? step : frame.step;
        if (canTrain(run, frame)) this.show({ ...this.state, step: next + 1 });
      },
    };
    this.setSpeed("normal");
    this.show(state);
  }

  /** @param {string} name */
  setSpeed(name) {
    this.speed = SPEEDS[name];
    this.timeline.framesPerSecond = this.speed.framesPerSecond;
    this.due = 0;
  }

  /** Go to a state that Undo can come back from. @param {State} state */
  act(state) {
    const undos = [...this.undos.slice(1 - MOST_UNDOS), this.state];
    const counted = new Set();
    let weights = 0;
    const tooOld = undos.findLastIndex(({ run: { frames } }) => {
      if (!counted.has(frames[0])) weights += frames.length * frames[0].net.weights.length;
      counted.add(frames[0]);
      return weights > MOST_UNDO_WEIGHTS;
    });
    this.undos = undos.slice(tooOld + 1);
    this.redos = [];
    this.onAction.forEach((listener) => listener());
    this.show(state);
  }

  /** @param {number} direction −1 undoes, and 1 does again. */
  travel(direction) {
    const [from, to] = direction < 0 ? [this.undos, this.redos] : [this.redos, this.undos];
    const state = from.pop();
    if (!state) return;
    to.push(this.state);
    this.timeline.pause();
    this.onAction.forEach((listener) => listener());
    this.show(state);
  }

  /** Go to a state, as part of the last action or of watching it. @param {State} state */
  show(state) {
    this.state = state;
    const steps = stepsInReach(state.run);
    this.telling = true;
    this.timeline.setSteps(steps, indexAtStep(steps, state.step));
    this.telling = false;
    this.pump();
    if (this.planned) return;
    this.planned = true;
    requestAnimationFrame(() => {
      this.planned = false;
      this.seen = true;
      this.views.forEach((view) => view());
    });
  }

  /** Ask for the frames that are wanted next, if any are. */
  pump() {
    const { state, supply, timeline, speed } = this;
    const { run, step } = state;
    if (supply.load(run) || supply.busy) return;
    const frame = frameAt(run, step);
    if (isCatchingUp(state)) return supply.train(run, frame, step);
    if (!timeline.playing || !timeline.atEnd) return;
    if (!canTrain(run, frame)) return timeline.pause();
    const now = performance.now();
    if (now < this.due || !timeline.visible || document.hidden) return;
    this.due = Math.max(now, this.due + 1000 / speed.framesPerSecond);
    const paced = Number.isFinite(speed.longestGap);
    const gap = paced ? Math.min(speed.longestGap, frameGap(frame.step)) : Infinity;
    supply.train(run, frame, frame.step + gap);
  }

  /** @param {Run} run @param {Run} longer */
  receive(run, longer) {
    const { state, timeline } = this;
    const end = longer.frames[longer.frames.length - 1];
    if (run !== state.run) return this.pump();
    const [linked, again] = [run.past, longer.frames].map(
      (frames) => frames.find(({ step }) => step === state.step)?.loss ?? NaN,
    );
    if (Math.abs(again / linked - 1) > STRAYED) tell(this.root, word("lab.strayed"));
    if (isCatchingUp(state) || longer.origin !== run.origin)
      return this.show({ ...state, run: longer });
    if (timeline.playing && timeline.atEnd) this.show({ ...state, run: longer, step: end.step });
    else this.pump();
  }
}
