// Adding, moving and erasing points, and undoing that.

import { button, tell } from "../dom.js";
import { grouped } from "../format.js";
import { RULES } from "../model/rules.js";

/** @typedef {import("../model/datasets.js").Point} Point */
/** @typedef {import("../model/datasets.js").Place} Place */
/** @typedef {Pick<import("./settings.js").Settings, "dataset" | "points" | "noise">} Drawing */

/** How near a point must be to be picked or erased, and how far apart a stroke leaves them. */
const TOOL_REACH = 0.11;
const MOST_UNDOS = 200;

/** @param {Place} a @param {Place} b */
function distance(a, b) {
  return Math.hypot(a.x1 - b.x1, a.x2 - b.x2);
}

/** To the thousandth, which a link keeps exactly. @param {Place} place @param {number} y */
function pointAt({ x1, x2 }, y) {
  return { x1: Number(x1.toFixed(3)), x2: Number(x2.toFixed(3)), y };
}

export class PointEditor {
  /** @type {Drawing | null} The reader's points, kept while another dataset is on show. */
  drawing = null;
  /** @type {Drawing[]} */
  undos = [];
  /** Whether the click or stroke under way has changed anything yet. */
  begun = false;
  held = -1;

  /**
   * @param {import("../figure.js").Figure} figure @param {import("./session.js").Session} session
   * @param {(change: Partial<Drawing>, how?: import("./session.js").How) => void} turn
   */
  constructor(figure, session, turn) {
    this.root = figure.root;
    this.session = session;
    this.turn = turn;
    this.tool = figure.choice("tool", () => this.take(this.tool.get()));
    this.undo = button(this.root, "undo");
    this.undo.addEventListener("click", () => {
      const earlier = this.undos.pop();
      if (earlier) turn(earlier);
      this.undo.ariaDisabled = String(this.undos.length === 0);
    });
    button(this.root, "empty").addEventListener("click", () => {
      if (!this.tool.get().startsWith("add")) this.take("add-0");
      this.begun = false;
      this.set([], { restart: true, step: 0 });
    });
  }

  /** @param {string} tool One of look, add-0, add-1, move and erase. */
  take(tool) {
    this.tool.set(tool);
    this.root.dataset.tool = tool;
  }

  /** A point is edited where it is drawn, so any noise becomes part of the points. */
  get points() {
    const { settings, player } = this.session;
    return (settings.noise ? null : settings.points) ?? player.run?.data.points ?? [];
  }

  /** @param {Point[]} edited @param {import("./session.js").How} [how] */
  set(edited, how) {
    const { dataset, points, noise } = this.session.settings;
    if (!this.begun) {
      if (!points && this.drawing) this.undos.push(this.drawing);
      this.undos = [...this.undos.slice(-MOST_UNDOS), { dataset, points, noise }];
      this.undo.ariaDisabled = "false";
    }
    this.begun = true;
    this.turn({ points: edited, noise: 0 }, how);
    if (!points && edited.length)
      tell(this.root, "These are now your points, with no test points.");
  }

  /** @param {Place} place */
  nearest(place) {
    const distances = this.points.map((point) => distance(point, place));
    const least = Math.min(...distances);
    return least < TOOL_REACH ? distances.indexOf(least) : -1;
  }

  /** @returns {Omit<import("../controls/cursor.js").Listener, "move">} */
  get listener() {
    return {
      grab: (place) => {
        this.begun = false;
        this.held = this.tool.get() === "move" ? this.nearest(place) : -1;
        return this.held >= 0;
      },
      drag: (place) => {
        const { points, held } = this;
        if (held < points.length) this.set(points.with(held, pointAt(place, points[held].y)));
      },
      press: (place, stroke) => this.press(place, stroke),
    };
  }

  /** @param {Place} place @param {boolean} stroke */
  press(place, stroke) {
    const { points } = this;
    const tool = this.tool.get();
    if (tool === "erase") {
      const erased = this.nearest(place);
      if (erased >= 0) this.set(points.toSpliced(erased, 1));
    } else if (tool.startsWith("add")) {
      const last = points.at(-1);
      if (stroke && last && distance(last, place) < TOOL_REACH) return;
      if (points.length < RULES.mostPoints)
        this.set([...points, pointAt(place, Number(tool.at(-1)))]);
      else tell(this.root, `The lab holds at most ${grouped(RULES.mostPoints)} points.`);
    }
  }
}
