// Adding, moving and erasing points.

import { button, find, findAll, part, prefersStillness, tell } from "../dom.js";
import { className } from "../draw/legend.js";
import { grouped } from "../format.js";
import { classesPresent, withPoints } from "../model/datasets.js";
import { RULES } from "../model/rules.js";
import { word } from "../words.js";
import { emptyPlane, isNameless } from "./data.js";
import { isOffered } from "./knobs.js";
import { OWN } from "./settings.js";
import { editPoints, takeData } from "./state.js";

/** @typedef {import("../model/datasets.js").Point} Point */
/** @typedef {import("../model/datasets.js").Place} Place */

/** How near a point must be to be picked or erased, and how far apart a stroke leaves them. */
const TOOL_REACH = 0.11;

/** @param {Place} a @param {Place} b */
function distance(a, b) {
  return Math.hypot(a.x1 - b.x1, a.x2 - b.x2);
}

/** To the thousandth. @param {Place} place @param {number} y */
function pointAt({ x1, x2 }, y) {
  return { x1: Number(x1.toFixed(3)), x2: Number(x2.toFixed(3)), y };
}

export class PointEditor {
  /** Whether the click or stroke under way has changed anything yet. */
  begun = false;
  held = -1;

  /** @param {import("../figure.js").Figure} figure @param {import("./session.js").Session} session */
  constructor(figure, session) {
    this.root = figure.root;
    this.session = session;
    this.tool = figure.choice("tool", () => this.take(this.tool.get()));
    session.onAction.push(() => (this.begun = false));
    button(this.root, "empty").addEventListener("click", () => {
      const { data } = session.state.run;
      const blank = isNameless(data) ? emptyPlane(data.classes.length) : data;
      session.timeline.pause();
      session.act(takeData(session.state, withPoints({ ...blank, name: OWN, note: "" }, [], [])));
      if (!this.tool.get().startsWith("add")) this.take("add-0");
    });
  }

  /** @param {string} tool One of look, move, erase, and add-0 to add-9. */
  take(tool) {
    this.tool.set(tool);
    this.root.dataset.tool = tool;
  }

  /** Offer a tool for each class. */
  show() {
    const { state } = this.session;
    const { data } = state.run;
    const tools = part(this.root, "tool");
    findAll(tools, "[data-adds]").forEach((label, y) => {
      label.hidden = y >= data.classes.length;
      const radio = find(label, "input", HTMLInputElement);
      if (!label.hidden)
        radio.ariaLabel = label.title = word("lab.add", { name: className(data, y) });
      else if (radio.checked) this.take("add-0");
    });
    if (!isOffered(state, "draw")) this.take("look");
  }

  get points() {
    return this.session.state.run.data.points;
  }

  get reach() {
    return (TOOL_REACH * (this.session.state.run.data.edge ?? RULES.edge)) / RULES.edge;
  }

  /** A whole stroke or drag is one action. @param {Point[]} points */
  set(points) {
    const { session } = this;
    const before = session.state.run.data;
    const state = editPoints(session.state, points);
    const after = state.run.data;
    if (this.begun) session.show(state);
    else session.act(state);
    this.begun = true;
    if (before.test.length && !after.test.length) tell(this.root, word("lab.now_yours"));
    if (classesPresent(before) < 2 && classesPresent(after) > 1 && !prefersStillness())
      session.timeline.play();
  }

  /** @param {Place} place */
  nearest(place) {
    const distances = this.points.map((point) => distance(point, place));
    const least = Math.min(...distances);
    return least < this.reach ? distances.indexOf(least) : -1;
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
      if (stroke && last && distance(last, place) < this.reach) return;
      if (points.length < RULES.mostPoints)
        this.set([...points, pointAt(place, Number(tool.at(-1)))]);
      else tell(this.root, word("lab.full", { most: grouped(RULES.mostPoints) }));
    }
  }
}
