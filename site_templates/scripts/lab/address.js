// Keeps the lab in the address bar, and brings it back after Back, Forward or a reload.
//
// The lab writes only to the entry of the browser's history that it has claimed, and gives that up
// the moment the reader moves to another. It does not write while a run plays, since a write can
// cancel a move that is under way.

import { linkQuery } from "./href.js";
import { LONGEST_LINK, settingKeys, writeLink } from "./link.js";
import { OWN } from "./settings.js";
import { isCatchingUp } from "./state.js";

/** @typedef {import("./state.js").State} State */

const REST_MS = 300;
const MOST_ENTRIES = 20;

/** Whether its link holds rows of the reader's table. @param {State} state */
export function isPrivate({ run }) {
  return run.settings.dataset === OWN && Boolean(run.data.private);
}

export class Address {
  /** @type {string | null} The name of the entry that the lab has claimed. */
  entry = null;
  /** @type {Map<string, State>} What the lab showed when the reader left each entry. */
  left = new Map();
  timer = 0;

  /** @param {import("../figure.js").Figure} figure @param {import("./session.js").Session} session */
  constructor({ id, form }, session) {
    this.start = `#${id}?`;
    this.session = session;
    for (const use of ["click", "input"])
      form.addEventListener(use, () => (this.entry ? this.plan() : this.claim()), true);
    form.addEventListener(
      "keydown",
      ({ key }) => this.entry || key === "Tab" || this.claim(),
      true,
    );
    addEventListener("popstate", () => this.leave());
    addEventListener("pagehide", () => this.keep());
    session.views.push(() => this.plan());
  }

  /** @param {string} query */
  urlOf(query) {
    return new URL(this.start + query, location.href).href;
  }

  /** Take the present entry, under its old name if it has one. */
  claim() {
    this.entry = history.state?.lab ?? Math.random().toString(36).slice(2);
    history.replaceState({ lab: this.entry }, "");
    if (!location.hash.startsWith(this.start)) this.write();
    this.plan();
  }

  leave() {
    clearTimeout(this.timer);
    if (!this.entry) return;
    this.left.delete(this.entry);
    this.left.set(this.entry, this.session.state);
    for (const old of [...this.left.keys()].slice(0, -MOST_ENTRIES)) this.left.delete(old);
    this.entry = null;
  }

  plan() {
    clearTimeout(this.timer);
    if (this.entry) this.timer = setTimeout(() => this.write(), REST_MS);
  }

  write() {
    const { state, timeline } = this.session;
    if (history.state?.lab !== this.entry || timeline.playing || isCatchingUp(state)) return;
    const whole = isPrivate(state) ? null : writeLink(state);
    const query = whole && whole.length <= LONGEST_LINK ? whole : linkQuery(settingKeys(state));
    history.replaceState(history.state, "", this.urlOf(query));
  }

  /** The address cannot hold every run, so a reload finds it in the tab's own storage. */
  keep() {
    if (this.entry)
      inStorage((storage) =>
        storage.setItem(this.start, `${this.entry} ${writeLink(this.session.state)}`),
      );
  }

  /** What the lab showed when the reader last left the present entry. @returns {State | string | undefined} */
  recall() {
    const entry = history.state?.lab;
    if (!entry || entry === this.entry) return undefined;
    const [kept, query] = inStorage((storage) => storage.getItem(this.start))?.split(" ") ?? [];
    return this.left.get(entry) ?? (kept === entry ? query : undefined);
  }
}

/** A browser may refuse a page any storage. @template T @param {(storage: Storage) => T} use */
function inStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}
