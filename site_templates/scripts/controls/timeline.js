// Play, pause, step and scrub. It runs only while it is playing and on screen.

import { button, clamp, fill, input, part, prefersStillness } from "../dom.js";
import { grouped } from "../format.js";
import { word } from "../words.js";

/**
 * @typedef {object} Source A run that can be made longer.
 * @property {() => void} train Work for a slice of one animation frame.
 * @property {() => void} step Take exactly one step.
 */

export class Timeline {
  steps = [0];
  index = 0;
  playing = false;
  visible = true;
  /** @type {Source | null} */
  source = null;
  /** How many of a clicker's steps cross the run, at most. */
  clicks = 10;
  request = 0;
  due = 0;
  onPause = () => {};

  /** @param {HTMLElement} root @param {() => void} show Draws the frame at `index`. */
  constructor(root, show) {
    this.root = part(root, "timeline");
    this.show = show;
    this.framesPerSecond = Number(this.root.dataset.fps);
    this.slider = input(this.root, "frame");
    this.slider.addEventListener("input", () => {
      this.pause();
      this.seek(this.slider.valueAsNumber);
    });
    this.actions = {
      step: (/** @type {number} */ direction) => this.click(direction),
      toggle: () => (this.playing ? this.pause() : this.play()),
      pause: () => this.pause(),
      rewind: () => {
        this.pause();
        this.seek(0);
      },
    };
    button(this.root, "play").addEventListener("click", this.actions.toggle);
    button(this.root, "back").addEventListener("click", () => this.step(-1));
    button(this.root, "forward").addEventListener("click", () => this.step(1));
    new IntersectionObserver((entries) => {
      this.visible = entries[entries.length - 1].isIntersecting;
      this.plan();
    }).observe(root);
  }

  get atEnd() {
    return this.index === this.steps.length - 1;
  }

  /** @param {number[]} steps @param {number} index */
  setSteps(steps, index) {
    this.steps = steps;
    this.slider.max = String(steps.length - 1);
    this.seek(index);
  }

  /** @param {number} index */
  seek(index) {
    this.index = clamp(index, 0, this.steps.length - 1);
    this.slider.value = String(this.index);
    this.slider.ariaValueText = word("player.at_step", { step: grouped(this.steps[this.index]) });
    this.show();
  }

  /** @param {number} direction */
  step(direction) {
    this.pause();
    if (direction > 0 && this.atEnd && this.source) this.source.step();
    else this.seek(this.index + direction);
  }

  /** A clicker's step. False if there was nowhere to go. @param {number} direction */
  click(direction) {
    const from = this.index;
    this.pause();
    this.seek(from + direction * Math.ceil((this.steps.length - 1) / this.clicks));
    return this.index !== from;
  }

  play() {
    if (this.atEnd && !this.source) this.seek(0);
    this.due = performance.now() + 1000 / this.framesPerSecond;
    this.setPlaying(true);
  }

  /** Play from the start, unless the reader prefers a still page. */
  begin() {
    if (prefersStillness() || this.steps.length < 2) return;
    this.seek(0);
    this.play();
  }

  pause() {
    const wasPlaying = this.playing;
    this.setPlaying(false);
    if (wasPlaying) this.onPause();
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    this.playing = playing;
    this.root.classList.toggle("playing", playing);
    fill(this.root, { play: word(playing ? "player.pause" : "player.play") });
    this.plan();
  }

  plan() {
    cancelAnimationFrame(this.request);
    if (this.playing && this.visible) this.request = requestAnimationFrame((now) => this.tick(now));
  }

  /** @param {number} now */
  tick(now) {
    if (this.atEnd && this.source) {
      this.source.train();
    } else if (now >= this.due) {
      this.due = Math.max(now, this.due + 1000 / this.framesPerSecond);
      this.seek(this.index + 1);
      if (this.atEnd && !this.source) this.pause();
    }
    this.plan();
  }
}
