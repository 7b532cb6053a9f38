// How a run is doing: what is wrong, why, and what would cure it.

import { describeOutcome } from "../controls/player.js";
import { grouped, nats, percent } from "../format.js";
import { classesPresent, guessingLoss } from "../model/datasets.js";
import { deadShare, saturatedShare } from "../model/networks.js";
import { bestFrame, overfits, verdictAt } from "../model/outcomes.js";
import { RULES } from "../model/rules.js";
import { word } from "../words.js";
import { isRash, stepsInReach, withPast } from "./history.js";
import { isOffered } from "./knobs.js";
import { isCatchingUp, shownFrame, turn } from "./state.js";

/** @typedef {import("./state.js").State} State */
/** @typedef {import("./settings.js").Settings} Settings */
/**
 * @typedef {object} Offer A button beside a sentence.
 * @property {string} label
 * @property {(state: State) => State} apply
 * @property {boolean} [play] Whether to play on afterwards. Otherwise it pauses.
 */
/** @typedef {{text: string, tone: "" | "good" | "bad", offers: Offer[]}} Advice */

/** The share of hidden units that must have stopped learning, for that to be named as the cause. */
const MOST_STUCK = 0.3;
const CURING_DECAY = 0.01;

/** @param {string} text @param {Advice["tone"]} tone @param {Offer[][]} offers @returns {Advice} */
function say(text, tone = "", ...offers) {
  return { text, tone, offers: offers.flat() };
}

/**
 * An offer to train again from the start with a change, unless that takes a hidden control.
 * @param {State} state @param {string} key @param {Partial<Settings>} change @returns {Offer[]}
 */
function cure(state, key, change) {
  if (!Object.keys(change).every((name) => isOffered(state, name))) return [];
  const label = word(`lab.cure.${key}`, { value: String(Object.values(change)[0]) });
  return [{ label, apply: (now) => turn(now, change), play: true }];
}

/** The cure for steps that were too large. @param {State} state */
function gentler(state) {
  const { settings, changedAt } = state.run;
  const rate = settings.learning_rate;
  const usual = RULES.usualRates[settings.optimizer];
  // The harm may have been done before the rate was last lowered.
  const lower = rate > usual ? usual : changedAt ? rate : Number((rate / 3).toPrecision(1));
  return cure(state, "rate", { learning_rate: lower });
}

/** @param {State} state @returns {Advice} */
export function advise(state) {
  const run = withPast(state.run);
  const frame = shownFrame(state);
  const { data, settings } = run;
  if (isCatchingUp(state)) {
    const apply = (/** @type {State} */ now) => ({ ...now, step: shownFrame(now).step });
    const text = word("lab.catching_up", { step: grouped(state.step) });
    return say(text, "", [{ label: word("lab.stop"), apply }]);
  }
  if (classesPresent(data) < 2) return say(describeOutcome(run, frame));
  const { outcome, cause } = verdictAt(run, frame);
  if (outcome === "diverged")
    return say(
      word("lab.status.diverged", { step: grouped(run.divergedAt ?? 0) }),
      "bad",
      gentler(state),
    );
  if (
    settings.width.length &&
    outcome !== "solved" &&
    !settings.init_scale &&
    !run.start &&
    !run.edited
  )
    return say(word("lab.status.symmetric"), "bad", cure(state, "scale", { init_scale: 1 }));
  if (frame.step === 0) return say(word("lab.status.ready"));
  const stuck = outcome === "solved" ? null : stuckUnits(state, outcome === "unstable");
  if (stuck) return stuck;
  if (outcome === "unstable") return say(word(`lab.status.${cause}`), "bad", gentler(state));
  if (overfits(run, frame)) return overfitted(state);
  const unsolved = word("lab.status.unsolved", { goal: percent(RULES.solved) });
  return say(describeOutcome(run, frame) || unsolved, outcome === "solved" ? "good" : "");
}

/** Dead or saturated units, if they are what holds the run back. @param {State} state @param {boolean} unstable */
function stuckUnits(state, unstable) {
  const { settings, data, rash } = state.run;
  const { net, loss } = shownFrame(state);
  const { activation, init_scale } = settings;
  const folds = activation === "relu";
  const share = (folds ? deadShare : saturatedShare)(net, data.points);
  const stalled = unstable || loss > guessingLoss(data) / 2;
  if (share < MOST_STUCK || !stalled) return null;
  const what = word(folds ? "lab.status.dead" : "lab.status.saturated", { share: percent(share) });
  /** @type {(cause: string, offers: Offer[]) => Advice} */
  const because = (cause, offers) => say(`${what} ${word(`lab.cause.${cause}`)}`, "bad", offers);
  if (rash || isRash(settings)) return because("steps", gentler(state));
  if (init_scale > 1) return because("start", cure(state, "scale", { init_scale: 1 }));
  if (folds) return because("chance", cure(state, "leaky", { activation: "leaky_relu" }));
  return say(what, "bad", gentler(state));
}

/** @param {State} state */
function overfitted(state) {
  const { run } = state;
  const frame = shownFrame(state);
  const best = bestFrame(withPast(run), frame.step) ?? frame;
  const { step } = best;
  const values = { step: grouped(step), best: nats(best.testLoss), now: nats(frame.testLoss) };
  const back = {
    label: word("lab.cure.best", values),
    apply: (/** @type {State} */ now) => ({ ...now, step }),
  };
  const decay = Math.max(CURING_DECAY, Number((3 * run.settings.weight_decay).toPrecision(1)));
  return say(
    word("lab.status.overfits", values),
    "bad",
    stepsInReach(run).includes(step) ? [back] : [],
    decay <= RULES.knobs.weight_decay.most ? cure(state, "decay", { weight_decay: decay }) : [],
  );
}
