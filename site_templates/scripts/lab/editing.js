// Adding, moving and erasing points.

import { RULES } from "../rules.js";

/** @typedef {import("../datasets.js").Point} Point */
/** @typedef {import("../datasets.js").Place} Place */

/** How near a point must be to be picked or erased, and how far apart a stroke leaves them. */
const TOOL_REACH = 0.11;

/**
 * @param {() => string} tool One of look, add-0, add-1, move and erase.
 * @param {() => Point[]} get @param {(points: Point[]) => void} set
 * @param {() => void} full Called in place of adding a point past the limit.
 * @returns {Omit<import("../parts/cursor.js").Listener, "move">}
 */
export function pointTools(tool, get, set, full) {
  let held = -1;
  /** @type {(a: Place, b: Place) => number} */
  const distance = (a, b) => Math.hypot(a.x1 - b.x1, a.x2 - b.x2);
  /** @param {Place} place */
  const nearest = (place) => {
    const distances = get().map((point) => distance(point, place));
    const least = Math.min(...distances);
    return least < TOOL_REACH ? distances.indexOf(least) : -1;
  };
  /** To the thousandth, which a link keeps exactly. @param {Place} place @param {number} y */
  const pointAt = ({ x1, x2 }, y) => ({ x1: Number(x1.toFixed(3)), x2: Number(x2.toFixed(3)), y });
  return {
    grab: (place) => tool() === "move" && (held = nearest(place)) >= 0,
    drag: (place) => held < get().length && set(get().with(held, pointAt(place, get()[held].y))),
    press(place, stroke) {
      const points = get();
      if (tool() === "erase") {
        const erased = nearest(place);
        if (erased >= 0) set(points.toSpliced(erased, 1));
      } else if (tool().startsWith("add")) {
        if (stroke && points.length && distance(points[points.length - 1], place) < TOOL_REACH)
          return;
        if (points.length >= RULES.mostPoints) return full();
        set([...points, pointAt(place, Number(tool().slice(-1)))]);
      }
    },
  };
}
