// Decides which run the lab shows: a baked one where the settings allow it, otherwise a live one.

import { readDataset } from "../model/datasets.js";
import { prefersStillness, tell } from "../dom.js";
import { grouped } from "../format.js";
import { readRun } from "../model/runs.js";
import { alteredData, drawStart } from "../model/random.js";
import { LiveRun } from "./live.js";
import { RESTARTING, bakedSettings, hasBakedStart, isBaked, rowPlace } from "./settings.js";

/** @typedef {import("./settings.js").Settings} Settings */
/** @typedef {import("../model/datasets.js").Dataset} Dataset */
/** @typedef {{step?: number, live?: boolean, restart?: boolean, paused?: boolean}} How */

export class Session {
  /** @type {Settings | null} Of the run on show, which lags `settings` while a chunk loads. */
  shown = null;
  /** @type {How} What was asked for along with `settings`, and has not been done yet. */
  pending = {};
  /** @type {WeakMap<object, Dataset>} */
  datasets = new WeakMap();

  /**
   * @param {import("../figure.js").Figure} figure
   * @param {import("../controls/player.js").Player} player
   * @param {import("./settings.js").Catalogue} catalogue
   */
  constructor(figure, player, catalogue) {
    this.figure = figure;
    this.player = player;
    this.catalogue = catalogue;
    this.settings = bakedSettings(catalogue.first);
    this.lastBaked = { settings: this.settings, step: Infinity };
  }

  get live() {
    return this.player.run instanceof LiveRun ? this.player.run : null;
  }

  /** @param {Settings} settings @param {How} how */
  open(settings, how = {}) {
    const { catalogue } = this;
    this.settings = settings;
    this.pending = { ...this.pending, ...how };
    const names = [`data-${catalogue.datasets.indexOf(settings.dataset)}`];
    if (hasBakedStart(catalogue, settings)) {
      const rate = catalogue.rates.includes(settings.rate) ? settings.rate : catalogue.first.rate;
      names.push(`runs-${rowPlace(catalogue, { ...settings, rate })}`);
    }
    void this.figure.request(names, (chunk, row) => {
      const data = this.datasets.get(chunk) ?? readDataset(chunk);
      this.datasets.set(chunk, data);
      const { pending } = this;
      this.pending = {};
      this.apply(
        data,
        row && readRun(row.runs[catalogue.widths.indexOf(settings.width)], data),
        pending,
      );
    });
  }

  /**
   * @param {Dataset} plain @param {import("../model/runs.js").Run | undefined} baked With this start.
   * @param {How} how
   */
  apply(plain, baked, { step, live, restart, paused }) {
    const { player, settings, shown } = this;
    const { run, frame } = player;
    const wasLive = this.live !== null;
    restart ||= !shown || RESTARTING.some((name) => settings[name] !== shown[name]);
    // Nothing can be learnt from weights that were about to overflow.
    restart ||= run?.divergedAt !== null && player.timeline.atEnd && wasLive;
    if (shown && frame && !wasLive) this.lastBaked = { settings: shown, step: frame.step };
    this.shown = settings;

    if (baked && isBaked(this.catalogue, settings) && !live && (restart || !wasLive)) {
      if (step !== undefined || wasLive) player.timeline.pause();
      player.ghost = step === undefined ? run : null;
      player.timeline.source = null;
      return player.show(baked, step ?? this.lastBaked.step);
    }
    const sameData = shown?.points === settings.points && shown.noise === settings.noise;
    const data =
      run && sameData && shown.dataset === settings.dataset
        ? run.data
        : alteredData(plain, settings);
    if (restart || !run || !frame) {
      player.ghost = step === undefined ? run : null;
      this.goLive(new LiveRun([], 0, baked?.frames[0].net ?? drawStart(settings), data, settings));
    } else {
      const newRate = settings.rate !== shown?.rate;
      if (!wasLive) player.ghost = newRate || settings.decay ? run : null;
      if (newRate && frame.step > 0) {
        const carrying = `Carrying on from step ${grouped(frame.step)}.`;
        tell(this.figure.root, `${carrying} “Same start” tries this rate from the beginning.`);
      }
      this.goLive(new LiveRun(run.frames, frame.step, frame.net, data, settings));
    }
    // Asking to train always does. Otherwise a paused live run stays paused, as does a still page.
    const blocked = run instanceof LiveRun && !run.canTrain;
    if (paused) player.timeline.pause();
    else if (live || ((restart || !wasLive || blocked) && !prefersStillness()))
      player.timeline.play();
  }

  /** Change one weight of the frame on show. @param {number} index @param {number} value */
  editWeight(index, value) {
    const { player, shown } = this;
    const { run, frame } = player;
    if (!run || !frame || !shown) return;
    if (!this.live) {
      this.lastBaked = { settings: shown, step: frame.step };
      player.ghost = run;
    }
    const net = { ...frame.net, weights: frame.net.weights.with(index, value) };
    this.goLive(new LiveRun(run.frames, frame.step, net, run.data, shown));
  }

  /** @param {LiveRun} run */
  goLive(run) {
    const { player } = this;
    /** @param {() => boolean | void} work False if there is nothing new to show yet. */
    const advancing = (work) => () => {
      if (run.canTrain && work() !== false) player.show(run, Infinity);
      if (!run.canTrain) player.timeline.pause();
    };
    player.timeline.source = {
      train: advancing(() => run.train()),
      step: advancing(() => run.step()),
    };
    player.show(run, Infinity);
  }
}
