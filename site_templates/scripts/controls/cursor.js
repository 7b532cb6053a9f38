// Pointing at a plane with a mouse, a finger or the keyboard, as one stream of places.

import { nudge, onPlane } from "./handle.js";
import { drawDisc } from "../draw/marks.js";

/** @typedef {import("../model/datasets.js").Place} Place */
/**
 * @typedef {object} Listener
 * @property {(place: Place | null) => void} move
 * @property {(place: Place) => boolean} [grab] True if it takes hold of something there.
 * @property {(place: Place) => void} [drag] While it holds.
 * @property {(place: Place, stroke: boolean) => void} [press] A click, a tap or a mouse's stroke.
 */

export class PlaneCursor {
  /** @type {Place | null} */
  place = null;
  holding = false;
  pressing = false;

  /** @param {import("../draw/plane.js").Plane} plane @param {Listener} listener */
  constructor(plane, listener) {
    this.plane = plane;
    this.listener = listener;
    const { surface } = plane;
    const { canvas } = surface;
    plane.overlays.push(() => {
      if (!this.place) return;
      const stroke = { colour: surface.colours.accent, width: this.holding ? 3.5 : 2 };
      drawDisc(surface, [this.place.x1, this.place.x2], 0.7 * surface.em, stroke);
    });

    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || !this.moveTo(surface.locate(event))) return;
      canvas.setPointerCapture(event.pointerId);
      // A finger presses only when it lifts, since until then it may be starting to scroll.
      if (event.pointerType === "touch") this.holding = this.grab();
      else this.act();
      this.pressing = !this.holding;
    });
    canvas.addEventListener("touchstart", (event) => this.holding && event.preventDefault(), {
      passive: false,
    });
    canvas.addEventListener("pointermove", (event) => {
      const stroking = this.pressing && event.pointerType !== "touch";
      if (this.moveTo(surface.locate(event)) && stroking) this.press(true);
    });
    canvas.addEventListener("pointerup", (event) => {
      if (this.pressing && event.pointerType === "touch") this.press(false);
      this.holding = this.pressing = false;
    });
    canvas.addEventListener(
      "pointerleave",
      (event) => event.pointerType === "touch" || this.leave(),
    );
    canvas.addEventListener("pointercancel", () => this.leave());
    canvas.addEventListener("blur", () => this.leave());
    canvas.addEventListener("keydown", (event) => {
      const from = this.place ?? { x1: 0, x2: 0 };
      const to = nudge(from, event);
      if (to) return void this.moveTo(onPlane(to, plane.edge));
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      if (this.holding) this.holding = false;
      else if (this.moveTo(from)) this.act();
      surface.redraw();
    });
  }

  /** True if the place is on the plane. @param {Place | null} place */
  moveTo(place) {
    const { edge } = this.plane;
    const within = place !== null && Math.max(Math.abs(place.x1), Math.abs(place.x2)) <= edge;
    this.place = within ? place : null;
    if (this.holding && place) this.listener.drag?.(within ? place : onPlane(place, edge));
    this.listener.move(this.place);
    this.plane.surface.redraw();
    return within;
  }

  leave() {
    this.holding = this.pressing = false;
    this.moveTo(null);
  }

  grab() {
    return Boolean(this.place && this.listener.grab?.(this.place));
  }

  act() {
    this.holding = this.grab();
    if (!this.holding) this.press(false);
  }

  /** @param {boolean} stroke */
  press(stroke) {
    if (this.place) this.listener.press?.(this.place, stroke);
  }
}
