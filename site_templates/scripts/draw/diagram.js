// The network itself: a heatmap for each feature and unit, joined by its weights.

import { clamp, fill, find, part, stamp } from "../dom.js";
import { decimal, percent } from "../format.js";
import { Errand } from "../scheduler.js";
import { word } from "../words.js";
import { inOwnUnits } from "../model/datasets.js";
import { FEATURES, PLAIN_FEATURES } from "../model/features.js";
import { sampleField } from "../model/field.js";
import { chancesAt, outputsAt, upToUnit } from "../model/networks.js";
import { firstRow } from "../model/numerics.js";
import { ARROW_KEYS } from "../controls/handle.js";
import { Inspector, unitName } from "../controls/inspector.js";
import { drawUnit, sampleUnits, unitShade } from "./heatmap.js";
import { className, featureName } from "./legend.js";
import { drawLabel, drawLines } from "./marks.js";
import { isHeavy, quickLattice } from "./plane.js";
import { Surface } from "./surface.js";
import { drawWires, layOut } from "./wiring.js";

/** @typedef {import("./wiring.js").Node} Node */
/** @typedef {import("../model/numerics.js").Net} Net */
/** @typedef {import("../model/datasets.js").Dataset} Dataset */
/**
 * @typedef {object} Options
 * @property {(index: number, value: number) => void} [edit] Changes one weight.
 * @property {(feature: string) => void} [toggle] Makes each feature on offer a switch.
 */

export class Diagram {
  /** @type {{net: Net, data: Dataset, sheet: import("./heatmap.js").Sheet, offered: string[]} | null} */
  shown = null;
  /** @type {Node[][]} The network's own inputs, and then its units. */
  layers = [];
  /** @type {Node[]} A tile for each feature on offer. */
  inputs = [];
  /** @type {Map<Node, HTMLElement>} */
  buttons = new Map();
  /** What `buttons` were made for, and where they were put. */
  made = { shape: "", place: "" };
  /** @type {Node | null} Whose weights the inspector lists. */
  chosen = null;
  /** @type {Node | null} Whose line is drawn over the data. */
  pointed = null;
  /** @type {import("../model/field.js").Line[]} */
  lines = [];
  /** @type {import("../model/datasets.js").Place | null} Whose way through the network is shown. */
  place = null;
  /** @type {(() => void)[]} Painters that a figure adds. */
  overlays = [];
  /** @type {Options} */
  options = {};
  sampling = new Errand();
  tracing = new Errand();

  /** @param {HTMLElement} root @param {import("./plane.js").Plane} plane */
  constructor(root, plane) {
    this.root = root;
    this.plane = plane;
    this.element = part(root, "diagram");
    this.surface = new Surface(find(this.element, "canvas", HTMLCanvasElement), () => this.paint());
    this.inspector = new Inspector(find(root, ".inspector", HTMLElement), (node) => {
      this.choose(node);
      this.point(node);
    });
    this.inspector.menu.addEventListener("blur", () => this.point(null));
    plane.overlays.push(() => {
      drawLines(plane.surface, this.lines, { colour: plane.surface.colours.accent, width: 2.5 });
    });
    this.element.addEventListener("keydown", (event) => this.walk(event));
    this.inspector.root.querySelector("button")?.addEventListener("click", () => {
      if (this.chosen) this.buttons.get(this.chosen)?.focus({ preventScroll: true });
      this.choose(null);
    });
  }

  /** @param {Net} net @param {Dataset} data @param {string[]} offered The features to draw, used or not. */
  show(net, data, offered = net.features ?? PLAIN_FEATURES) {
    this.sampling.request(this.sample(net, data, offered), isHeavy(net));
  }

  /** @param {Net} net @param {Dataset} data @param {string[]} offered */
  *sample(net, data, offered) {
    const size = net.weights.length < 150 ? 32 : isHeavy(net) ? 10 : 16;
    const sheet = yield* sampleUnits(withInputs(net, offered), size, data.edge);
    this.shown = { net, data, sheet, offered };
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
    const { shown } = this;
    const unit = node && shown && upToUnit(shown.net, node.layer, node.unit);
    this.lines = unit ? (yield* sampleField(unit, quickLattice(unit), shown.data.edge)).lines : [];
    this.plane.surface.redraw();
    this.surface.redraw();
  }

  /** @param {Node | null} node */
  choose(node) {
    this.chosen = node;
    this.surface.redraw();
  }

  /** The arrow keys move between units, which share one tab stop. @param {KeyboardEvent} event */
  walk(event) {
    const [from] = [...this.buttons].find(([, button]) => button === event.target) ?? [];
    if (!from?.layer) return;
    if (event.key === "Escape") return this.choose(null);
    if (!(event.key in ARROW_KEYS)) return;
    event.preventDefault();
    const [across, up] = ARROW_KEYS[event.key];
    const layer = this.layers[clamp(from.layer + across, 1, this.layers.length - 1)];
    const to = layer[clamp(from.unit - up, 0, layer.length - 1)];
    this.buttons.get(to)?.focus();
    this.choose(to);
  }

  /** @param {Net} net @param {Dataset} data @param {string[]} offered */
  arrange(net, data, offered) {
    const { width, height, em, context } = this.surface;
    const sizes = [offered.length, ...net.sizes.slice(1)];
    const made = {
      shape: String([sizes, offered, data.classes, !this.options.toggle]),
      place: String([width, height, em]),
    };
    if (made.shape !== this.made.shape || made.place !== this.made.place) {
      const names = offered.map((name) => context.measureText(featureName(name)).width);
      const box = {
        left: Math.max(...names) + 0.7 * em,
        top: 2,
        right: width - 6,
        bottom: height - 2,
      };
      const focused = [...this.buttons].find(([, one]) => one === document.activeElement)?.[0];
      [this.inputs, ...this.layers] = layOut(sizes, box, em);
      this.layers.unshift([]);
      this.buttons.forEach((button) => button.remove());
      const nodes = [...(this.options.toggle ? this.inputs : []), ...this.layers.flat()];
      this.buttons = new Map(nodes.map((node) => [node, this.addButton(node, net, data, offered)]));
      this.tracing.cancel();
      Object.assign(this, { pointed: null, lines: [] });
      this.inspector.offer(net, data, this.layers.flat());
      const [chosen, again] = [this.chosen, focused].map((old) =>
        nodes.find(({ layer, unit }) => layer === old?.layer && unit === old.unit),
      );
      this.chosen = (made.shape === this.made.shape && chosen) || null;
      if (again) this.buttons.get(again)?.focus({ preventScroll: true });
      this.made = made;
    }
    this.layers[0] = (net.features ?? PLAIN_FEATURES).map(
      (name) => this.inputs[offered.indexOf(name)],
    );
  }

  /** @param {Node} node @param {Net} net @param {Dataset} data @param {string[]} offered */
  addButton(node, net, data, offered) {
    const button = this.element.appendChild(stamp(this.element, "unit"));
    button.ariaLabel = unitName({ ...net, features: offered }, data, node);
    // It reaches halfway to its neighbours, and a feature's name is part of its switch.
    const side = node.bottom - node.top;
    const rim = Math.min(0.095 * side, 3.5);
    const left = node.layer ? node.left - rim : 0;
    const box = {
      left,
      top: node.top - rim,
      width: node.right + rim - left,
      height: side + 2 * rim,
    };
    for (const [name, pixels] of Object.entries(box)) button.style.setProperty(name, `${pixels}px`);
    if (node.layer === 0) {
      button.classList.add("feature");
      button.addEventListener("click", () => this.options.toggle?.(offered[node.unit]));
      return button;
    }
    button.addEventListener("click", () => this.choose(node === this.chosen ? null : node));
    for (const start of ["focus", "pointerenter"])
      button.addEventListener(start, () => this.point(node));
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
    const { net, data, sheet, offered } = this.shown;
    this.arrange(net, data, offered);
    surface.map([0, surface.width], [surface.height, 0]);
    const flat = place && outputsAt(net, place);
    const outputs = flat && net.sizes.map((_, layer) => flat.slice(firstRow(net.sizes, layer)));
    drawWires(surface, net, this.layers, outputs, this.pointed);
    const chances = place && chancesAt(net, place);
    [...this.inputs, ...this.layers.slice(1).flat()].forEach((node, row) => {
      const { layer, unit } = node;
      const used = layer > 0 || this.layers[0].includes(node);
      surface.context.globalAlpha = used ? 1 : 0.3;
      drawUnit(surface, sheet, row, node);
      surface.context.globalAlpha = 1;
      if (layer === 0) this.drawName(node, offered[unit], used);
      this.markButton(node, used);
      if (!used || !outputs || !chances) return;
      if (layer === net.sizes.length - 1) {
        const [y, two] = [net.sizes[layer] > 1 ? unit : 1, net.sizes[layer] === 1];
        const lean = two ? 2 * chances[1] - 1 : chances[y];
        return this.drawValue(node, chances[y], lean < 0 ? 0 : y, Math.abs(lean));
      }
      const value = layer ? outputs[layer][unit] : FEATURES[offered[unit]](place.x1, place.x2);
      const shade = unitShade(layer ? net.activation : "linear", value);
      this.drawValue(node, value, +(shade > 0), Math.abs(shade));
    });
    const output = this.layers[this.layers.length - 1];
    const above = [(output[0].left + output[0].right) / 2, output[0].top];
    if (above[1] > 1.5 * surface.em) drawLabel(surface, "ŷ", above, { shift: [0, -0.9] });
    this.root.classList.toggle("inspecting", this.chosen !== null);
    this.inspector.edit = this.options.edit;
    this.inspector.show(net, data, this.chosen ?? output[0]);
    this.tellWay(data, chances);
    this.overlays.forEach((overlay) => overlay());
  }

  /** @param {Node} node @param {boolean} used */
  markButton(node, used) {
    const button = this.buttons.get(node);
    const chosen = node === this.chosen;
    const pressed = String(node.layer ? chosen : used);
    const stop = !node.layer || chosen || (!this.chosen && node === this.layers[1][0]);
    if (!button || (button.ariaPressed === pressed && button.tabIndex === +stop - 1)) return;
    Object.assign(button, { ariaPressed: pressed, tabIndex: +stop - 1 });
  }

  /** @param {Node} node @param {string} feature @param {boolean} used */
  drawName({ left, top, right, bottom }, feature, used) {
    const { context, colours } = this.surface;
    const colour = used ? colours.ink : colours.muted;
    const style = { align: /** @type {const} */ ("right"), shift: [-0.5, 0], colour };
    drawLabel(this.surface, featureName(feature), [left, (top + bottom) / 2], style);
    if (!used || !this.options.toggle) return;
    Object.assign(context, { strokeStyle: colours.ink, lineWidth: 1.5 });
    context.strokeRect(left, top, right - left, bottom - top);
  }

  /**
   * Cover a unit's heatmap with its output for one point, on a wash of a class's colour.
   * @param {Node} node @param {number} value @param {number} y @param {number} strength
   */
  drawValue({ left, top, right, bottom }, value, y, strength) {
    const { context, colours, em } = this.surface;
    const side = right - left;
    context.save();
    for (const [fillStyle, globalAlpha] of [
      [colours.paper, 1],
      [colours.classes[y], 0.6 * strength],
    ])
      Object.assign(context, { fillStyle, globalAlpha }).fillRect(left, top, side, side);
    Object.assign(context, { fillStyle: colours.ink, globalAlpha: 1 });
    Object.assign(context, { textAlign: "center", textBaseline: "middle" });
    const text = decimal(value, side > 3 * em ? 2 : 1);
    if (side > 1.6 * em) context.fillText(text, left + side / 2, (top + bottom) / 2, side - 2);
    context.restore();
  }

  /** @param {Dataset} data @param {number[] | null} chances */
  tellWay(data, chances) {
    const [across, up] = data.features;
    let way = across === "x₁" ? word("diagram.hint") : word("diagram.inputs", { across, up });
    if (chances && this.place) {
      const y = chances.indexOf(Math.max(...chances));
      way = word("diagram.way", {
        place: inOwnUnits(data, this.place, 3)
          .join(", ")
          .replace(/(^| )-/g, "$1−"),
        chance: percent(chances[y]),
        name: className(data, y),
      });
    }
    fill(this.root, { way });
  }
}

/** The same function, with a weight of 0 from each feature that it does not use. @param {Net} net @param {string[]} features */
function withInputs(net, features) {
  const { sizes, weights, features: used = PLAIN_FEATURES } = net;
  if (String(features) === String(used)) return net;
  const [before, after] = [used.length + 1, features.length + 1];
  const wider = new Float64Array(weights.length + sizes[1] * (after - before));
  for (let unit = 0; unit < sizes[1]; unit++) {
    [-1, ...used.map((name) => features.indexOf(name))].forEach((place, k) => {
      wider[unit * after + 1 + place] = weights[unit * before + k];
    });
  }
  wider.set(weights.subarray(sizes[1] * before), sizes[1] * after);
  return { ...net, features, sizes: [features.length, ...sizes.slice(1)], weights: wider };
}
