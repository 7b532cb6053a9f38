// The line under the lab: advice on the run, and a notice about the reader's last action.

import { button, fill, findAll, part, prefersStillness, tell } from "../dom.js";
import { word } from "../words.js";
import { advise } from "./advice.js";
import { isCatchingUp } from "./state.js";

/** @typedef {import("./advice.js").Offer} Offer */

/** While a run plays, advice stays long enough to be read and acted on. */
const ADVICE_MS = 700;

export class Status {
  /** @type {Offer[]} */
  offers = [];
  /** @type {(() => void) | null} What the notice's button does. */
  instead = null;
  advisedAt = 0;
  timer = 0;

  /** @param {HTMLElement} root @param {import("./session.js").Session} session */
  constructor(root, session) {
    this.root = root;
    this.session = session;
    this.cures = findAll(root, '[name="cure"]');
    this.cures.forEach((cure, i) =>
      cure.addEventListener("click", () => this.accept(this.offers[i])),
    );
    button(root, "instead").addEventListener("click", () => {
      root.focus({ preventScroll: true });
      this.instead?.();
    });
    session.timeline.onPause = () => this.show();
    session.onAction.push(() => {
      this.advisedAt = 0;
      this.notify("");
    });
  }

  /** @param {Offer} offer */
  accept({ apply, play }) {
    const { session } = this;
    this.root.focus({ preventScroll: true });
    session.timeline.pause();
    session.act(apply(session.state));
    if (play && !prefersStillness()) session.timeline.play();
  }

  /**
   * It stays until the next action.
   * @param {string} text @param {string} label @param {(() => void) | null} instead Another way to do it.
   */
  notify(text, label = "", instead = null) {
    tell(this.root, "");
    part(this.root, "notice").textContent = text;
    Object.assign(button(this.root, "instead"), { textContent: label, hidden: !instead });
    this.instead = instead;
  }

  show() {
    const { state, timeline, supply } = this.session;
    clearTimeout(this.timer);
    const wait = this.advisedAt + ADVICE_MS - performance.now();
    if (timeline.playing && wait > 0)
      return void (this.timer = setTimeout(() => this.show(), wait));
    if (supply.loading) return;
    this.advisedAt = performance.now();
    const stuck = supply.failed && (timeline.playing || isCatchingUp(state));
    const { text, tone, offers } = stuck
      ? { text: word("lab.no_worker"), tone: "bad", offers: [] }
      : advise(state);
    this.offers = offers;
    fill(this.root, { verdict: text });
    part(this.root, "advice").dataset.tone = tone;
    this.cures.forEach((cure, i) => {
      cure.hidden = !offers[i];
      if (offers[i] && cure.textContent !== offers[i].label) cure.textContent = offers[i].label;
    });
  }
}
