// All that the lab shows, as one value that is never changed in place. Each action is a function
// from one state to the next, so Undo, links, the browser's history and exports all read the same thing.

import { finish } from "../scheduler.js";
import { withPoints } from "../model/datasets.js";
import { startingNet } from "../model/random.js";
import { RULES } from "../model/rules.js";
import { frameAt, scoreFrame } from "../model/runs.js";
import { classRange, isNameless, makeData, withClasses } from "./data.js";
import { beginRun, branchRun, canTrain } from "./history.js";
import { OWN, differences, withDefaults } from "./settings.js";

/** @typedef {import("./data.js").Data} Data */
/** @typedef {import("./history.js").Frame} Frame */
/** @typedef {import("./history.js").Run} Run */
/** @typedef {import("./settings.js").Settings} Settings */
/** @typedef {import("../model/numerics.js").Net} Net */
/**
 * @typedef {object} State
 * @property {Run} run
 * @property {number} step To show. While the run has no frame there, it is catching up.
 * @property {Run | null} ghost The run before the last change.
 * @property {Data | null} own The reader's points, which are kept while another dataset is on show.
 * @property {import("./data.js").Files} files
 * @property {string[] | null} controls The only ones to show.
 * @property {boolean} test Whether the test points are drawn.
 */

/** @type {WeakMap<Frame, Frame>} */
const rescored = new WeakMap();

/** The network that a seed gives. @param {Settings} settings */
export function seededNet(settings) {
  return startingNet({ ...settings, hidden: settings.width, features: settings.feature_map });
}

/** @param {Settings} settings @param {Data} data @param {Net | null} start */
export function freshRun(settings, data, start = null) {
  return beginRun(settings, data, { step: 0, net: start ?? seededNet(settings) }, start);
}

/** The frame on show, scored on the points on show. @param {State} state @returns {Frame} */
export function shownFrame({ run, step }) {
  const frame = frameAt(run, step);
  if (frame.data === run.data) return frame;
  if (rescored.get(frame)?.data !== run.data)
    rescored.set(frame, { ...frame, ...finish(scoreFrame(frame.step, frame.net, run.data)) });
  return rescored.get(frame) ?? frame;
}

/** @param {State} state */
export function isCatchingUp({ run, step }) {
  const frame = frameAt(run, step);
  return frame.step < step && canTrain(run, frame);
}

/** A new run in the old one's place. @param {State} state @param {Run} run @returns {State} */
function replacing(state, run) {
  // A run that has not been seen at this step is nothing to compare with.
  const seen = state.step > 0 && !isCatchingUp(state);
  return { ...state, run, ghost: seen ? state.run : state.ghost };
}

/**
 * Settings with a change, and with what it brings along.
 * @param {State} state @param {Partial<Settings>} change @returns {Settings}
 */
function settled({ run, own, files }, change) {
  const settings = { ...run.settings, ...change };
  const { dataset, optimizer } = settings;
  if (optimizer !== run.settings.optimizer)
    settings.learning_rate = change.learning_rate ?? RULES.usualRates[optimizer];
  const given = dataset === OWN ? own : files.get(dataset);
  if (given && dataset !== run.settings.dataset)
    Object.assign(settings, { noise: null, classes: given.classes.length });
  const [least, most] = classRange(dataset, given);
  return withDefaults({ ...settings, classes: Math.min(most, Math.max(least, settings.classes)) });
}

/** Whether a change can be made in mid-run. @param {State} state @param {Partial<Settings>} change */
export function canCarryOn(state, change) {
  const { run, step } = state;
  const changed = differences(run.settings, settled(state, change));
  const restarts = changed.some((name) => RULES.knobs[name].restarts);
  return !restarts && !isCatchingUp(state) && canTrain(run, frameAt(run, step));
}

/**
 * Change some settings. The new run is shown at the same step, trained from its start, unless it
 * is to carry on from the frame on show.
 * @param {State} state @param {Partial<Settings>} change @returns {State}
 */
export function turn(state, change, carryOn = false) {
  const { run, files } = state;
  const settings = settled(state, change);
  const groups = differences(run.settings, settings).map((name) => RULES.knobs[name].group);
  const own =
    state.own && settings.dataset === OWN ? withClasses(state.own, settings.classes) : state.own;
  const data = groups.includes("data") ? makeData(settings, own, files) : run.data;
  if (carryOn)
    return replacing({ ...state, own }, branchRun(run, shownFrame(state), { settings, data }));
  const reshaped = groups.includes("network") || settings.classes !== run.settings.classes;
  return replacing({ ...state, own }, freshRun(settings, data, reshaped ? null : run.start));
}

/** Back to step 0, with the same starting weights. @param {State} state @returns {State} */
export function restart(state) {
  const { run } = state;
  const straight = !run.changedAt && !run.past.length && run.frames[0].step === 0;
  return { ...(straight ? state : turn(state, {})), step: 0 };
}

/** @param {State} state @param {number} index @param {number} value @returns {State} */
export function editWeight(state, index, value) {
  const frame = shownFrame(state);
  const net = { ...frame.net, weights: frame.net.weights.with(index, value) };
  return { ...replacing(state, branchRun(state.run, frame, { net })), step: frame.step };
}

/**
 * The points become the reader's, noise and all. A toy set's test points no longer go with them.
 * @param {State} state @param {import("../model/datasets.js").Point[]} points @returns {State}
 */
export function editPoints(state, points) {
  const { run } = state;
  const frame = shownFrame(state);
  const test = isNameless(run.data) ? [] : run.data.test;
  const own = withPoints({ ...run.data, name: OWN, note: "" }, points, test);
  const settings = { ...run.settings, dataset: OWN, noise: null };
  const next = branchRun(run, frame, { settings, data: own });
  return { ...state, own, run: next, step: frame.step, ghost: null };
}

/** Start afresh on other points of the reader's. @param {State} state @param {Data} own @returns {State} */
export function takeData(state, own) {
  const settings = {
    ...state.run.settings,
    dataset: OWN,
    noise: null,
    classes: own.classes.length,
  };
  return { ...state, own, run: freshRun(settings, own), step: 0, ghost: null };
}
