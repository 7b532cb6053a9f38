// One unit's bias and weights, as numbers.

import { fill, find, onNumber, part, showValue, stamp } from "../dom.js";
import { biasIndex } from "../model/networks.js";

/** @typedef {import("../model/numerics.js").Net} Net */

/**
 * @param {number[]} sizes @param {import("../model/datasets.js").Dataset} data
 * @param {{layer: number, unit: number}} node
 */
export function unitName(sizes, data, { layer, unit }) {
  if (layer === 0) return data.features[unit];
  if (layer === sizes.length - 1) return "the output";
  return sizes.length > 3 ? `unit ${layer}.${unit + 1}` : `unit ${unit + 1}`;
}

export class Inspector {
  /** @type {HTMLInputElement[]} */
  fields = [];
  first = 0;
  names = "";

  /**
   * @param {HTMLElement} root
   * @param {((index: number, value: number) => void) | null} edit Without it, they are read-only.
   */
  constructor(root, edit) {
    this.root = part(root, "inspector");
    this.edit = edit;
  }

  /**
   * @param {Net} net @param {import("../model/datasets.js").Dataset} data
   * @param {{layer: number, unit: number}} node
   */
  show(net, data, node) {
    const { sizes, weights } = net;
    const layer = node.layer - 1;
    const inputs = Array.from({ length: sizes[layer] }, (_, unit) =>
      unitName(sizes, data, { layer, unit }),
    );
    if (JSON.stringify(inputs) !== this.names) this.build(["bias", ...inputs]);
    this.names = JSON.stringify(inputs);
    this.first = biasIndex(net, node.layer, node.unit);
    fill(this.root, { unit: unitName(sizes, data, node) });
    this.fields.forEach((field, k) => {
      const weight = weights[this.first + k];
      showValue(
        field,
        Math.abs(weight) < 1e4
          ? weight.toFixed(2).replace("-0.00", "0.00")
          : weight.toExponential(0),
      );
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
      field.readOnly = !this.edit;
      onNumber(field, (value) => this.edit?.(this.first + k, value));
    });
    part(this.root, "weights").replaceChildren(...labels);
  }
}
