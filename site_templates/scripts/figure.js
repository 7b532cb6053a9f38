// What every figure has: a way to load data safely, its options, and cases that the prose can set.

import { loadChunk } from "./chunks.js";
import { button, find, part } from "./dom.js";
import { readLesson } from "./model/runs.js";
import { loadBodies } from "./page/bodies.js";

/**
 * @typedef {object} Actions What a figure lets the rest of the page do to it.
 * @property {(direction: number) => boolean | void} step A clicker's next or previous. True if it moved.
 * @property {() => void} [rewind] Go to the first step.
 * @property {() => void} [pause]
 * @property {() => void} [toggle] Play or pause.
 * @property {(chosen: any) => void} [set] Show the case that a phrase describes.
 */

export class Figure {
  /** @type {Actions | null} */
  actions = null;
  /** @type {unknown} A case that was chosen before the figure was ready. */
  waiting = null;
  /** @type {Record<string, any>} What the section, or else the figure's template, chose. */
  options = {};
  /** @type {any} What its module in `site/figures/` measured. */
  facts = {};
  /** @type {string[]} The names of this copy's chunks. */
  chunks = [];
  /** @type {import("./chunks.js").Loader} */
  load = loadChunk;
  requests = 0;
  retry = () => {};

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    /** Unique on the page. */
    this.id = root.id.replace("figure-", "");
    // The form keeps this figure's radio buttons apart from those of any other.
    this.form = find(root, "form", HTMLFormElement);
    this.form.addEventListener("submit", (event) => event.preventDefault());
    button(root, "retry").addEventListener("click", () => this.retry());
  }

  /** Load this copy's kit and the script of its kind, if it has one, and run that. */
  start() {
    const { figure, kit = "" } = this.root.dataset;
    const bodiless = () => this.root.querySelector("[data-body]");
    const loadScript = async () => await import(`../figures/${figure}.js`);
    const load = () => Promise.all([loadScript(), loadChunk(kit), bodiless() && loadBodies()]);
    return this.attempt(load, ([script, { chunks, options, facts }]) => {
      this.facts = facts;
      this.options = structuredClone(options);
      this.chunks = Object.keys(chunks);
      this.load = (name) => loadChunk(chunks[name]);
      const name = Object.keys(script).find((own) => own.endsWith("Figure"));
      if (name) script[name](this);
    });
  }

  /**
   * Load these chunks and use them, unless a newer request has been made by then.
   * @param {string[]} names @param {(...chunks: any[]) => void} use
   */
  request(names, use) {
    const load = () => Promise.all(names.map(this.load));
    return this.attempt(load, (chunks) => use(...chunks));
  }

  /** Load the runs that this copy was given. @param {(runs: import("./model/runs.js").Run[]) => void} use */
  requestRuns(use) {
    const names = this.chunks.filter((name) => name.startsWith("run-"));
    return this.request(names, (...chunks) => use(chunks.flatMap(readLesson)));
  }

  /**
   * If loading fails, the reader is offered another try.
   * @template T @param {() => Promise<T>} load @param {(loaded: T) => void} use
   * @returns {Promise<void>}
   */
  async attempt(load, use) {
    const request = ++this.requests;
    const problem = part(this.root, "problem");
    problem.hidden = true;
    this.form.ariaBusy = "true";
    const loaded = await load().catch((error) => console.warn(error));
    if (request !== this.requests) return;
    this.form.ariaBusy = "false";
    if (loaded) return use(loaded);
    problem.hidden = false;
    this.retry = () => void this.attempt(load, use);
  }

  /** Declare the figure ready. @param {Actions} actions */
  offer(actions) {
    this.actions = actions;
    if (this.waiting !== null) this.set(this.waiting);
    this.waiting = null;
  }

  /** @param {unknown} chosen */
  set(chosen) {
    this.actions?.pause?.();
    if (this.actions) this.actions.set?.(chosen);
    else this.waiting = chosen;
  }

  /** A group of radio buttons. @param {string} name @param {() => void} changed */
  choice(name, changed) {
    const group = part(this.root, name);
    group.addEventListener("change", changed);
    const radios = [...group.querySelectorAll("input")];
    return {
      get: () => radios.find((radio) => radio.checked)?.value ?? "",
      /** @param {string} value */
      set: (value) => radios.forEach((radio) => (radio.checked = radio.value === value)),
    };
  }
}

/**
 * A clicker's actions for a figure without a timeline: it goes through these cases.
 * @template T @param {T[]} cases @param {(chosen: T) => void} show
 * @param {number} index Of the one on show.
 */
export function cycle(cases, show, index = 0) {
  const visit = (/** @type {number} */ next) => {
    if (next in cases) show(cases[(index = next)]);
    return next in cases;
  };
  return { step: (/** @type {number} */ way) => visit(index + way), rewind: () => void visit(0) };
}
