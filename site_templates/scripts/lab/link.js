// A state as a link, and back. Links are a stored format, which docs/lab.md describes.

import { bestFrame, verdictAt } from "../model/outcomes.js";
import { RULES } from "../model/rules.js";
import { frameAt } from "../model/runs.js";
import { Trainer } from "../model/training.js";
import { applies, classRange, makeData } from "./data.js";
import { beginRun, netAt, thinned, withPast } from "./history.js";
import { LINK_VERSION, linkQuery } from "./href.js";
import { insist, packData, packFloats, unpackData, unpackFloats } from "./packing.js";
import {
  NAMES,
  OWN,
  isAllowed,
  isToy,
  parseAmount,
  parseSetting,
  unusual,
  withDefaults,
} from "./settings.js";
import { freshRun, seededNet, shownFrame } from "./state.js";

/** @typedef {import("./state.js").State} State */
/** @typedef {import("./history.js").Run} Run */
/** @typedef {import("./history.js").Frame} Frame */

/** Longer addresses are cut short by mail, chat and course software. */
export const LONGEST_LINK = 8000;
const PAST_FRAMES = 48;
const MOST_STEP = 2 ** 31;
const MAIN_KEYS = /** @type {const} */ (["dataset", "width", "activation", "learning_rate"]);
const SHORT_KEYS = [
  "v",
  "size",
  "controls",
  "test",
  "step",
  "changed",
  "edited",
  "rash",
  "diverged",
];
const LONG_KEYS = ["about", "points", "start", "weights", "memory", "past", "ghost"];

/** The keys that hold a state's settings, and none of its points or weights. @param {State} state */
export function settingKeys({ run: { settings }, controls, test }) {
  const names = [...MAIN_KEYS, ...unusual(settings)];
  return {
    ...Object.fromEntries(names.map((name) => [name, settings[name]])),
    dataset: settings.dataset === OWN ? null : settings.dataset,
    controls,
    test: test ? 1 : null,
  };
}

/**
 * Large rates amplify rounding, so a frame that was trained here goes as weights, not as a recipe.
 * Its ghost goes with it, if there is room.
 * @param {State} state
 */
export function writeLink(state) {
  const whole = queryOf(state);
  return whole.length > LONGEST_LINK && state.ghost ? queryOf({ ...state, ghost: null }) : whole;
}

/** @param {State} state */
function queryOf(state) {
  const { run, own } = state;
  const frame = shownFrame(state);
  const { step, memory } = frame;
  const trained = step > 0 && !(frame.baked && !run.changedAt);
  const stopped = run.divergedAt !== null && step === run.frames.at(-1)?.step;
  const long = {
    ...(own && run.settings.dataset === OWN ? packData(own) : {}),
    start: run.start && packFloats(run.start.weights),
    weights: trained ? packFloats(frame.net.weights) : null,
    memory: trained && memory ? packMemory(memory, run.settings.optimizer) : null,
    past: trained ? packPast(withPast(run), step) : null,
    ghost: trained ? packGhost(state, step) : null,
  };
  return linkQuery({
    ...settingKeys(state),
    step: step || null,
    changed: trained && run.changedAt ? Math.min(run.changedAt, step) : null,
    edited: trained && run.edited && verdictAt(withPast(run), frame).cause !== "rise" ? 1 : null,
    rash: trained && run.rash ? 1 : null,
    diverged: stopped ? run.divergedAt : null,
    size: Object.values(long).join("").length || null,
    ...long,
  });
}

/** A link of its own, to a run that is only looked at. @param {State} state @param {number} step */
function packGhost(state, step) {
  const { run, ghost } = state;
  const net = ghost && netAt(ghost, step);
  if (!ghost || !net) return null;
  // It borrows the reader's points from the run, and so never gives away any others.
  const { dataset, classes } = ghost.settings;
  if (dataset === OWN && (run.settings.dataset !== OWN || run.settings.classes !== classes))
    return null;
  const own = frameAt(ghost, step).step;
  return linkQuery({
    ...settingKeys({ ...state, run: ghost, controls: null, test: false }),
    step: own,
    changed: own,
    weights: packFloats(net.weights),
    past: packPast(withPast(ghost), own),
  });
}

/** @param {URLSearchParams} query Of the link that holds it. @param {State["files"]} files */
function readGhost(query, files) {
  if (!query.has("ghost")) return null;
  const own = new URLSearchParams(query.get("ghost") ?? "");
  insist(own.has("weights") && !own.has("ghost"), "ghost");
  for (const key of own.has("dataset") ? [] : ["about", "points"])
    own.set(key, query.get(key) ?? "");
  return readLink(own, { files, own: null, controls: null }).run;
}

/** @param {import("../model/training.js").Memory} memory @param {string} optimizer */
function packMemory({ count, mean, square }, optimizer) {
  return packFloats([count, ...mean, ...(optimizer === "adam" ? square : [])]);
}

/** @param {Run} run @param {number} step */
function packPast(run, step) {
  const earlier = run.frames.filter((frame) => frame.step < step);
  const kept = thinned(earlier, PAST_FRAMES, [bestFrame(run, step)]);
  return packFloats(kept.flatMap((frame) => [frame.step, frame.loss, frame.testLoss]));
}

/**
 * The state that a link of this version names. It throws `Damage` if any of it is wrong.
 * @param {URLSearchParams} query @param {Pick<State, "files" | "own" | "controls">} around
 * @returns {State}
 */
export function readLink(query, { files, own, controls }) {
  insist(query.get("v") === LINK_VERSION, "v");
  for (const key of query.keys())
    insist([...NAMES, ...SHORT_KEYS, ...LONG_KEYS].includes(key), key);
  // The size comes before the long values, so that a link cut short among them is known to be.
  const size = LONG_KEYS.map((key) => query.get(key) ?? "").join("").length;
  insist(!query.has("size") || query.get("size") === String(size), "size");

  /** @type {Record<string, any>} */
  const given = {};
  const dataset = query.get("dataset") ?? RULES.knobs.dataset.default;
  for (const name of NAMES.filter((name) => query.has(name) && applies(name, dataset))) {
    const value = (given[name] = parseSetting(name, query.get(name) ?? ""));
    insist(isAllowed(name, value) || (name === "dataset" && files.has(given[name])), name);
  }
  if (query.has("about") || query.has("points")) {
    own = unpackData(query.get("about") ?? "", query.get("points") ?? "");
    given.dataset = OWN;
  }
  const settings = withDefaults(given);
  if (isToy(settings.dataset))
    insist(settings.classes <= classRange(settings.dataset, null)[1], "classes");
  const data = makeData(settings, own, files);
  settings.classes = data.classes.length;

  const shown = query.get("controls")?.split(",").filter(Boolean) ?? controls;
  insist(!shown || shown.every((name) => RULES.controls.includes(name)), "controls");
  const step = readStep(query, "step") ?? 0;
  const run = readLinkedRun(query, settings, data, step);
  const ghost = readGhost(query, files);
  return { run, step, ghost, own, files, controls: shown, test: query.get("test") === "1" };
}

/** @param {URLSearchParams} query @param {string} key */
function readStep(query, key) {
  if (!query.has(key)) return null;
  const step = parseAmount(query.get(key) ?? "");
  insist(Number.isInteger(step) && step < MOST_STEP, key);
  return step;
}

/**
 * @param {URLSearchParams} query @param {import("./settings.js").Settings} settings
 * @param {import("./data.js").Data} data @param {number} step @returns {Run}
 */
function readLinkedRun(query, settings, data, step) {
  const seeded = seededNet(settings);
  const count = seeded.weights.length;
  /** @param {string} key @param {number} length */
  const floats = (key, length) => {
    const values = query.has(key) ? unpackFloats(query.get(key) ?? "", key) : null;
    insist(!values || (values.length === length && values.every(Number.isFinite)), key);
    return values;
  };
  const [start, net] = ["start", "weights"].map((key) => {
    const weights = floats(key, count);
    return weights && { ...seeded, weights };
  });
  if (!net) return freshRun(settings, data, start);

  const kept = floats("memory", 1 + count * (settings.optimizer === "adam" ? 2 : 1));
  const square = new Float64Array(count);
  square.set(kept?.subarray(1 + count) ?? []);
  const memory = kept ? { count: kept[0], mean: kept.slice(1, 1 + count), square } : undefined;
  const run = beginRun(settings, data, { step, net, memory }, step ? start : net);
  const origin = {
    ...run.origin,
    hopping: new Trainer(run.origin, data.points, settings).hopping(),
  };
  const scores = unpackFloats(query.get("past") ?? "", "past");
  const past = Array.from({ length: scores.length / 3 }, (_, i) => {
    const [earlier, loss, testLoss] = scores.subarray(3 * i);
    insist(earlier >= (scores[3 * i - 3] ?? 0) && earlier <= step, "past");
    return { ...origin, step: earlier, loss, testLoss };
  });
  const [changedAt, divergedAt] = ["changed", "diverged"].map((key) => readStep(query, key));
  // Unless it was changed on the way, it can be trained again to any earlier step.
  const first = past.length && !changedAt ? freshRun(settings, data, start).frames : [];
  return {
    ...run,
    frames: [...first, origin],
    origin,
    past: past.filter((frame) => frame.step !== first[0]?.step),
    edited: query.has("edited"),
    rash: query.has("rash"),
    changedAt: changedAt ?? 0,
    divergedAt,
  };
}
