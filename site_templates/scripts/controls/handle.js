// Something on a plane that can be dragged, or moved with the arrow keys.

import { clamp, part } from "../dom.js";
import { RULES } from "../model/rules.js";

/** @typedef {import("../model/datasets.js").Place} Place */

/** @type {Record<string, number[]>} */
export const ARROW_KEYS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** @param {Place} place @returns {Place} */
export function onPlane({ x1, x2 }, reach = RULES.edge) {
  const edge = 0.96 * reach;
  return { x1: clamp(x1, -edge, edge), x2: clamp(x2, -edge, edge) };
}

/**
 * Where an arrow key leads, or null for another key. Shift takes a fine step.
 * @param {Place} place @param {KeyboardEvent} event
 */
export function nudge({ x1, x2 }, event) {
  if (!(event.key in ARROW_KEYS)) return null;
  event.preventDefault();
  const [dx, dy] = ARROW_KEYS[event.key].map((unit) => unit * (event.shiftKey ? 0.01 : 0.05));
  return { x1: x1 + dx, x2: x2 + dy };
}

/**
 * Only the handle holds a touch, so the plane around it still scrolls the page.
 * @param {import("../draw/plane.js").Plane} plane @param {string} name
 * @param {() => Place} where @param {(to: Place, from: Place) => void} move
 */
export function addHandle(plane, name, where, move) {
  const element = part(plane.root, name);
  const { surface } = plane;
  plane.overlays.push(() => {
    const { x1, x2 } = onPlane(where(), plane.edge);
    Object.assign(element.style, { left: `${surface.x(x1)}px`, top: `${surface.y(x2)}px` });
  });
  let grip = { x1: 0, x2: 0 };
  element.addEventListener("pointerdown", (event) => {
    const [pointer, own] = [surface.locate(event), onPlane(where(), plane.edge)];
    grip = { x1: own.x1 - pointer.x1, x2: own.x2 - pointer.x2 };
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (!element.hasPointerCapture(event.pointerId)) return;
    const { x1, x2 } = surface.locate(event);
    move(onPlane({ x1: x1 + grip.x1, x2: x2 + grip.x2 }, plane.edge), where());
  });
  element.addEventListener("keydown", (event) => {
    const to = nudge(where(), event);
    if (to) move(onPlane(to, plane.edge), where());
  });
  return element;
}
