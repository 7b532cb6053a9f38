// What every figure has: a way to load data safely, cases that the prose can set, and presenting.

import { button, find, part } from "./dom.js";

/**
 * @typedef {object} Actions What a figure lets the rest of the page do to it.
 * @property {(direction: number) => boolean | void} step A clicker's next or previous. True if it moved.
 * @property {() => void} [rewind] Go to the first step.
 * @property {() => void} [toggle] Play or pause.
 * @property {(chosen: any) => void} [set] Show the case that a phrase describes.
 */

export class Figure {
  /** @type {Actions | null} */
  actions = null;
  /** @type {unknown} A case that was chosen before the figure was ready. */
  waiting = null;
  requests = 0;
  retry = () => {};

  /** @param {HTMLElement} root @param {import("./chunks.js").Loader} load */
  constructor(root, load) {
    this.root = root;
    this.load = load;
    // The form keeps this figure's radio buttons apart from those of any other.
    this.form = find(root, "form", HTMLFormElement);
    this.form.addEventListener("submit", (event) => event.preventDefault());
    button(root, "retry").addEventListener("click", () => this.retry());
  }

  /**
   * Load these chunks and use them, unless a newer request has been made by then.
   * @param {string[]} names @param {(...chunks: any[]) => void} use
   */
  async request(names, use) {
    const request = ++this.requests;
    const problem = part(this.root, "problem");
    problem.hidden = true;
    this.form.ariaBusy = "true";
    const chunks = await Promise.all(names.map(this.load)).catch(() => null);
    if (request !== this.requests) return;
    this.form.ariaBusy = "false";
    if (chunks) return use(...chunks);
    problem.hidden = false;
    this.retry = () => void this.request(names, use);
  }

  /** Declare the figure ready. @param {Actions} actions */
  offer(actions) {
    this.actions = actions;
    if (this.waiting) this.set(this.waiting);
    this.waiting = null;
  }

  /** @param {unknown} chosen */
  set(chosen) {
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
 * A clicker's step for a figure without a timeline: it goes through these cases.
 * @template T @param {T[]} cases @param {(chosen: T) => void} show
 * @returns {(direction: number) => boolean}
 */
export function cycle(cases, show) {
  let index = 0;
  return (direction) => {
    if (!(index + direction in cases)) return false;
    show(cases[(index += direction)]);
    return true;
  };
}
