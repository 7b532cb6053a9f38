// A lone neuron's weight arrow, and the handles that set its weights by hand.

import { clamp } from "../dom.js";
import { RULES } from "../model/rules.js";
import { addHandle } from "../controls/handle.js";
import { drawArrow, drawDisc, drawLabel } from "./marks.js";

/** The plane's units to one unit of weight. */
const ARROW_SCALE = 0.2;
/** How far along the line its handle sits from the arrow's axis, to keep the two apart. */
const HANDLE_ASIDE = 0.55;

/** Where the arrow ends. One too long for the plane is cut short. @param {ArrayLike<number>} weights */
function tipOf(weights) {
  const scale = Math.min(
    ARROW_SCALE,
    (RULES.edge - 0.05) / Math.max(Math.abs(weights[1]), Math.abs(weights[2])),
  );
  return [scale * weights[1], scale * weights[2]];
}

/**
 * @param {import("./surface.js").Surface} surface @param {ArrayLike<number>} weights (b, w₁, w₂)
 */
export function drawWeightArrow(surface, weights) {
  const length = Math.hypot(weights[1], weights[2]);
  const tip = tipOf(weights);
  const cut = Math.hypot(...tip) < 0.999 * ARROW_SCALE * length;
  const colour = surface.colours.accent;
  drawDisc(surface, [0, 0], 0.25 * surface.em, { colour });
  drawArrow(surface, [0, 0], tip, { colour, width: 3 });
  const shift = length ? [-weights[2] / length, -weights[1] / length] : [1, -1];
  const align = shift[0] < 0 ? "right" : "left";
  drawLabel(surface, cut ? "w, cut short" : "w", [tip[0] / 2, tip[1] / 2], {
    colour,
    shift,
    align,
    bold: true,
  });
}

/**
 * The tip sets w. The handle on the line slides it along w, which sets b.
 * @param {import("./plane.js").Plane} plane
 * @param {() => number[]} get @param {(weights: number[]) => void} set
 */
export function addNeuronHandles(plane, get, set) {
  const tip = () => ({ x1: tipOf(get())[0], x2: tipOf(get())[1] });
  addHandle(plane, "tip", tip, ({ x1, x2 }) => set([get()[0], x1 / ARROW_SCALE, x2 / ARROW_SCALE]));

  const geometry = () => {
    const [b, w1, w2] = get();
    const length = Math.hypot(w1, w2);
    return length ? { length, u1: w1 / length, u2: w2 / length, offset: -b / length } : null;
  };
  const onLine = () => {
    const { u1, u2, offset } = geometry() ?? { u1: 1, u2: 0, offset: 0 };
    const along = clamp(offset, -1.5, 1.5);
    const aside = HANDLE_ASIDE * Math.max(0, 1 - along * along);
    return { x1: along * u1 + aside * u2, x2: along * u2 - aside * u1 };
  };
  const handle = addHandle(plane, "line", onLine, (to) => {
    const line = geometry();
    if (line) set([-line.length * (to.x1 * line.u1 + to.x2 * line.u2), ...get().slice(1)]);
  });
  plane.overlays.push(() => {
    drawWeightArrow(plane.surface, get());
    handle.hidden = geometry() === null;
    handle.style.rotate = `${-Math.atan2(get()[2], get()[1])}rad`;
  });
}
