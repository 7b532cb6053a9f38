// Finds the frames that the lab lacks: among the baked runs if they are there, or else by training.

import { find } from "../dom.js";
import { RULES } from "../model/rules.js";
import { readRun } from "../model/runs.js";
import { applies } from "./data.js";
import { withFrames, withTrained } from "./history.js";
import { differences, same, withDefaults } from "./settings.js";

/** @typedef {import("./history.js").Frame} Frame */
/** @typedef {import("./history.js").Run} Run */
/** @typedef {import("./settings.js").Settings} Settings */
/**
 * @typedef {object} Row Baked runs that share a chunk, and differ only in their widths.
 * @property {string} chunk
 * @property {Partial<Settings>} settings
 * @property {number[][]} widths
 * @property {number} schedule Which list of steps their frames have.
 */

/** @param {Row[]} rows @param {Settings} settings */
export function findBaked(rows, settings) {
  const { dataset, width } = settings;
  return rows.find(
    (row) =>
      row.settings.dataset === dataset &&
      row.widths.some((baked) => same(baked, width)) &&
      !differences(withDefaults({ ...row.settings, width }), settings).some((name) =>
        applies(name, dataset),
      ),
  );
}

/** A frame that came in a link stays, among the baked ones. @param {Run} run @param {import("../model/runs.js").Run} read */
function withBaked(run, { frames, divergedAt }) {
  const last = frames[frames.length - 1];
  const baked = frames.map((frame) => ({ ...frame, baked: true }));
  const linked = run.frames.filter(({ step }) => step > 0);
  const others = baked.filter(({ step }) => step !== linked[0]?.step);
  const past = run.past.filter(({ step }) => step > last.step);
  return withFrames({ ...run, frames: others, origin: baked[0], past }, linked, divergedAt);
}

export class Supply {
  /** @type {Worker | null} */
  worker = null;
  /** @type {import("./data.js").Data | null} The points that the worker has. */
  sent = null;
  /** @type {Run | null} The run whose chunk is loading. */
  loading = null;
  /** Whether the worker has a job. */
  busy = false;
  /** Whether the worker would not run. It then stays busy. */
  failed = false;

  /**
   * @param {import("../figure.js").Figure} figure @param {Row[]} rows
   * @param {(run: Run, longer: Run) => void} deliver The run may no longer be the one on show.
   */
  constructor(figure, rows, deliver) {
    this.figure = figure;
    this.rows = rows;
    this.deliver = deliver;
  }

  /** Load a run's baked frames. False if it has none, or has them already. @param {Run} run */
  load(run) {
    const { settings, data, frames } = run;
    const untouched = !frames[0].baked && !run.start && !run.changedAt;
    const row = untouched && findBaked(this.rows, settings);
    if (run === this.loading) return true;
    // A request for nothing withdraws the one before it, along with its complaint if it failed.
    if (!row && this.loading) void this.figure.request([], () => {});
    this.loading = row ? run : null;
    if (!row) return false;
    void this.figure.request([row.chunk], (chunk) => {
      const packed = chunk.runs[row.widths.findIndex((baked) => same(baked, settings.width))];
      this.loading = null;
      this.deliver(run, withBaked(run, readRun(packed, data)));
    });
    return true;
  }

  /** A page opened from a file may start a worker only from a blob. */
  hire() {
    const { text } = find(this.figure.root, '[data-part="worker"]', HTMLScriptElement);
    return new Worker(URL.createObjectURL(new Blob([text], { type: "text/javascript" })));
  }

  /** Train for one slice, unless one is under way. @param {Run} run @param {Frame} frame @param {number} until */
  train(run, { step, net, memory, hopping }, until) {
    if (this.busy) return;
    this.busy = true;
    this.worker ??= this.hire();
    this.worker.onerror = () => {
      this.failed = true;
      this.deliver(run, run);
    };
    this.worker.onmessage = (/** @type {MessageEvent<import("./worker.js").Slice>} */ event) => {
      const frames = event.data.frames.map((frame) => ({ ...frame, data: run.data }));
      this.busy = false;
      this.deliver(run, withTrained(run, step, frames, event.data.divergedAt));
    };
    const news = run.data === this.sent ? {} : { data: run.data, rules: RULES };
    this.sent = run.data;
    const from = { step, net, memory, hopping };
    this.worker.postMessage({ from, recipe: run.settings, until, ...news });
  }
}
