// The network itself: a heatmap for each unit, joined by its weights.

import { className } from "./legend.js";
import { inOwnUnits } from "../model/datasets.js";
import { clamp, fill, find, part, stamp } from "../dom.js";
import { Errand } from "../scheduler.js";
import { sampleField } from "../model/field.js";
import { decimal, percent } from "../format.js";
import { outputsAt, upToUnit } from "../model/networks.js";
import { sigmoid } from "../model/activations.js";
import { firstRow } from "../model/numerics.js";
import { ARROW_KEYS } from "../controls/handle.js";
import { drawUnit, sampleUnits, unitShade } from "./heatmap.js";
import { Inspector, unitName } from "../controls/inspector.js";
import { drawLabel, drawLines } from "./marks.js";
import { quickLattice } from "./plane.js";
import { Surface } from "./surface.js";
import { drawWires, layOut } from "./wiring.js";

/** @typedef {import("./wiring.js").Node} Node */
/** @typedef {import("../model/numerics.js").Net} Net */
/** @typedef {import("../model/datasets.js").Dataset} Dataset */

export class Diagram {
  /** @type {{net: Net, data: Dataset, sheet: import("./heatmap.js").Sheet} | null} */
  shown = null;
  /** @type {Node[][]} */
  layers = [];
  /** @type {Map<Node, HTMLElement>} One for each unit but the inputs. */
  buttons = new Map();
  /** The sizes that `layers` was laid out for. */
  laidOut = "";
  /** @type {Node | null} Whose weights the inspector lists. */
  chosen = null;
  /** @type {Node | null} Whose line is drawn over the data. */
  pointed = null;
  /** @type {import("../model/field.js").Line[]} */
  lines = [];
  /** @type {import("../model/datasets.js").Place | null} Whose way through the network is shown. */
  place = null;
  sampling = new Errand();
  tracing = new Errand();

  /**
   * @param {HTMLElement} root @param {import("./plane.js").Plane} plane
   * @param {((index: number, value: number) => void) | null} edit Changes one weight.
   */
  constructor(root, plane, edit = null) {
    this.root = root;
    this.plane = plane;
    this.element = part(root, "diagram");
    this.surface = new Surface(find(this.element, "canvas", HTMLCanvasElement), () => this.paint());
    this.inspector = new Inspector(root, edit);
    plane.overlays.push(() => {
      drawLines(plane.surface, this.lines, { colour: plane.surface.colours.accent, width: 2.5 });
    });
    this.element.addEventListener("keydown", (event) => this.walk(event));
  }

  /** @param {Net} net @param {Dataset} data */
  show(net, data) {
    this.sampling.request(this.sample(net, data));
  }

  /** @param {Net} net @param {Dataset} data */
  *sample(net, data) {
    const sheet = yield* sampleUnits(net, net.weights.length < 100 ? 32 : 16);
    this.shown = { net, data, sheet };
    this.surface.redraw();
    if (this.pointed) this.point(this.pointed);
  }

  /** @param {import("../model/datasets.js").Place | null} place */
  follow(place) {
    this.place = place;
    this.surface.redraw();
  }

  /** @param {Node | null} node */
  point(node) {
    this.pointed = node;
    this.tracing.request(this.trace(node));
  }

  /** @param {Node | null} node */
  *trace(node) {
    const unit = node && this.shown && upToUnit(this.shown.net, node.layer, node.unit);
    this.lines = unit ? (yield* sampleField(unit, quickLattice(unit))).lines : [];
    this.plane.surface.redraw();
    this.surface.redraw();
  }

  /** The arrow keys move between units, which share one tab stop. @param {KeyboardEvent} event */
  walk(event) {
    if (!(event.key in ARROW_KEYS) || !this.chosen) return;
    event.preventDefault();
    const [across, up] = ARROW_KEYS[event.key];
    const layer = this.layers[clamp(this.chosen.layer - up, 1, this.layers.length - 1)];
    this.buttons.get(layer[clamp(this.chosen.unit + across, 0, layer.length - 1)])?.focus();
  }

  /** @param {Net} net @param {Dataset} data */
  arrange({ sizes }, data) {
    const { width, em } = this.surface;
    const key = JSON.stringify([sizes, width, em]);
    if (key === this.laidOut) return;
    this.laidOut = key;
    const least = parseFloat(getComputedStyle(this.element).getPropertyValue("--least-pitch"));
    const { layers, height } = layOut(sizes, width, em, least);
    // Not at once, since this may be running inside the canvas's own resize callback.
    requestAnimationFrame(() => (this.element.style.height = `${height}px`));
    this.buttons.forEach((button) => button.remove());
    this.tracing.cancel();
    Object.assign(this, { layers, pointed: null, lines: [], chosen: layers[layers.length - 1][0] });
    this.buttons = new Map(
      layers
        .slice(1)
        .flat()
        .map((node) => [node, this.addButton(node, sizes, data)]),
    );
  }

  /** @param {Node} node @param {number[]} sizes @param {Dataset} data */
  addButton(node, sizes, data) {
    const button = this.element.appendChild(stamp(this.element, "unit"));
    button.ariaLabel = unitName(sizes, data, node);
    const side = `${node.right - node.left}px`;
    Object.assign(button.style, {
      left: `${node.left}px`,
      top: `${node.top}px`,
      width: side,
      height: side,
    });
    const choose = () => this.point((this.chosen = node));
    button.addEventListener("focus", choose);
    button.addEventListener("click", choose);
    button.addEventListener("pointerenter", () => this.point(node));
    button.addEventListener(
      "pointerleave",
      (event) => event.pointerType === "touch" || this.point(null),
    );
    button.addEventListener("blur", () => this.point(null));
    return button;
  }

  paint() {
    if (!this.shown) return;
    const { surface, place } = this;
    const { net, data, sheet } = this.shown;
    this.arrange(net, data);
    surface.map([0, surface.width], [surface.height, 0]);
    const flat = place && outputsAt(net, place);
    const outputs = flat && net.sizes.map((_, layer) => flat.slice(firstRow(net.sizes, layer)));
    drawWires(surface, net, this.layers, outputs, this.pointed);
    this.layers.flat().forEach((node, row) => {
      drawUnit(surface, sheet, row, node);
      if (flat) this.drawOutput(node, flat[row], net);
    });
    this.drawNames(data);
    for (const [node, button] of this.buttons) {
      const chosen = node === this.chosen;
      if (button.ariaPressed === String(chosen)) continue;
      Object.assign(button, { ariaPressed: String(chosen), tabIndex: chosen ? 0 : -1 });
    }
    if (this.chosen) this.inspector.show(net, data, this.chosen);
    this.tellWay(data, flat ? flat[flat.length - 1] : null);
  }

  /**
   * Cover a unit's heatmap with its output for one point.
   * @param {Node} node @param {number} value @param {Net} net
   */
  drawOutput({ layer, left, top, right, bottom }, value, net) {
    const { context, colours, em } = this.surface;
    const last = layer === net.sizes.length - 1;
    const shade = last
      ? 2 * sigmoid(value) - 1
      : unitShade(layer ? net.activation : "linear", value);
    const fills = [
      [colours.paper, 1],
      [shade > 0 ? colours.positive : colours.negative, 0.6 * Math.abs(shade)],
    ];
    context.save();
    for (const [fillStyle, globalAlpha] of fills) {
      Object.assign(context, { fillStyle, globalAlpha }).fillRect(
        left,
        top,
        right - left,
        bottom - top,
      );
    }
    Object.assign(context, {
      fillStyle: colours.ink,
      globalAlpha: 1,
      textAlign: "center",
      textBaseline: "middle",
    });
    const text = decimal(last ? sigmoid(value) : value, right - left > 3 * em ? 2 : 1);
    context.fillText(text, (left + right) / 2, (top + bottom) / 2, right - left - 2);
    context.restore();
  }

  /** @param {Dataset} data */
  drawNames({ features }) {
    const [[first, second], [output]] = [this.layers[0], this.layers[this.layers.length - 1]];
    const middle = (/** @type {Node} */ { top, bottom }) => (top + bottom) / 2;
    drawLabel(this.surface, features[0], [first.left, middle(first)], {
      align: "right",
      shift: [-0.6, 0],
    });
    drawLabel(this.surface, features[1], [second.right, middle(second)], {
      align: "left",
      shift: [0.6, 0],
    });
    drawLabel(this.surface, "output ŷ", [output.right, middle(output)], {
      align: "left",
      shift: [0.6, 0],
    });
  }

  /** @param {Dataset} data @param {number | null} z */
  tellWay(data, z) {
    part(this.root, "way").classList.toggle("following", z !== null);
    if (z === null || !this.place) return;
    fill(this.root, {
      place: inOwnUnits(data, this.place, 3).join(", ").replaceAll("-", "−"),
      score: decimal(z),
      chance: `${percent(sigmoid(z))} ${className(data, 1)}`,
    });
  }
}
