// One unit's bias and weights, as numbers.

import { fill, find, onNumber, part, select, showValue, stamp } from "../dom.js";
import { PLAIN_FEATURES } from "../model/features.js";
import { biasIndex } from "../model/networks.js";
import { className, featureName } from "../draw/legend.js";
import { word } from "../words.js";

/** @typedef {import("../model/numerics.js").Net} Net */
/** @typedef {import("../model/datasets.js").Dataset} Dataset */
/** @typedef {import("../draw/wiring.js").Node} Unit */

/** @param {Net} net @param {Dataset} data @param {Pick<Unit, "layer" | "unit">} node */
export function unitName({ sizes, features = PLAIN_FEATURES }, data, { layer, unit }) {
  if (layer === 0) return featureName(features[unit]);
  if (layer < sizes.length - 1)
    return word("diagram.unit", { name: sizes.length > 3 ? `${layer}.${unit + 1}` : unit + 1 });
  return sizes[layer] > 1
    ? word("diagram.score_of", { name: className(data, unit) })
    : word("diagram.output");
}

/** In six characters at most, so that a field never cuts it off. @param {number} weight */
function shortWeight(weight) {
  const size = Math.abs(weight);
  if (size >= 99_999.5) return weight.toExponential(0).replace("+", "");
  return weight.toFixed(size < 99.995 ? 2 : 0).replace("-0.00", "0.00");
}

export class Inspector {
  /** @type {HTMLInputElement[]} */
  fields = [];
  /** @type {((index: number, value: number) => void) | undefined} Without it, they are read-only. */
  edit = undefined;
  first = 0;
  names = "";
  /** @type {Unit[]} Those in its menu, which serves where tiles are too small for a finger. */
  units = [];

  /** @param {HTMLElement} root @param {(unit: Unit) => void} choose */
  constructor(root, choose) {
    this.root = root;
    this.menu = select(root, "unit");
    this.menu.addEventListener("change", () => choose(this.units[this.menu.selectedIndex]));
  }

  /** @param {Net} net @param {Dataset} data @param {Unit[]} units */
  offer(net, data, units) {
    this.units = units;
    this.menu.replaceChildren(...units.map((unit) => new Option(unitName(net, data, unit))));
  }

  /** @param {Net} net @param {Dataset} data @param {Unit} node */
  show(net, data, node) {
    const layer = node.layer - 1;
    const inputs = Array.from({ length: net.sizes[layer] }, (_, unit) =>
      unitName(net, data, { layer, unit }),
    );
    if (String(inputs) !== this.names) this.build([word("diagram.bias"), ...inputs]);
    this.names = String(inputs);
    this.first = biasIndex(net, node.layer, node.unit);
    const index = this.units.indexOf(node);
    if (this.menu.selectedIndex !== index) this.menu.selectedIndex = index;
    this.fields.forEach((field, k) => {
      field.readOnly = !this.edit;
      showValue(field, shortWeight(net.weights[this.first + k]));
    });
  }

  /** @param {string[]} names */
  build(names) {
    const labels = names.map((name) => {
      const label = stamp(this.root, "weight");
      fill(label, { from: name });
      return label;
    });
    this.fields = labels.map((label) => find(label, "input", HTMLInputElement));
    this.fields.forEach((field, k) => {
      onNumber(field, (value) => this.edit?.(this.first + k, value));
    });
    part(this.root, "weights").replaceChildren(...labels);
  }
}
