// The lab's controls, as a view of its settings.

import { button, fill, input, onNumber, select, showValue } from "../dom.js";
import { RULES } from "../model/rules.js";

/** @typedef {import("./settings.js").Settings} Settings */

/** Stands for the reader's own points in the list of datasets, where no name can be empty. */
export const DRAWING = "";

/**
 * @param {HTMLElement} root @param {import("./settings.js").Catalogue} catalogue
 * @param {() => Settings} get @param {(change: Partial<Settings>, how?: import("./session.js").How) => void} turn
 * @returns {() => void} Makes the controls show the settings.
 */
export function addKnobs(root, catalogue, get, turn) {
  const [dataset, activation, layers] = ["dataset", "activation", "layers"].map((name) =>
    select(root, name),
  );
  dataset.addEventListener("change", () =>
    turn({ dataset: dataset.value, points: null }, { restart: true }),
  );
  activation.addEventListener("change", () => turn({ activation: activation.value }));
  layers.addEventListener("change", () => turn({ layers: Number(layers.value) }));
  const noise = input(root, "noise");
  noise.addEventListener("input", () => turn({ noise: noise.valueAsNumber }));
  const typed = /** @type {const} */ (["width", "rate", "decay"]);
  for (const name of typed) onNumber(input(root, name), (value) => turn({ [name]: value }));

  // The buttons beside a field visit the baked values, and then a few that are not.
  const [slowest, fastest] = [Math.min(...catalogue.rates), Math.max(...catalogue.rates)];
  const stops = {
    width: [0, ...catalogue.widths, RULES.mostWidth],
    rate: [0.001, 0.01, 0.1, 1, 10, 100, 1000]
      .filter((rate) => rate < slowest || rate > fastest)
      .concat(catalogue.rates),
  };
  /** @type {(name: "width" | "rate", direction: number) => number} Infinite if there is none. */
  const nextStop = (name, direction) =>
    direction *
    Math.min(
      ...stops[name]
        .map((stop) => direction * stop)
        .filter((stop) => stop > direction * get()[name]),
    );
  const steppers = /** @type {const} */ (["width", "rate"]).flatMap((name) =>
    [-1, 1].map((direction) => {
      const stepper = button(root, `${name}-${direction > 0 ? "up" : "down"}`);
      const possible = () => Number.isFinite(nextStop(name, direction));
      stepper.addEventListener(
        "click",
        () => possible() && turn({ [name]: nextStop(name, direction) }),
      );
      return () => (stepper.ariaDisabled = String(!possible()));
    }),
  );

  return () => {
    const settings = get();
    if (settings.points)
      dataset.options[dataset.length - 1].hidden = dataset.options[dataset.length - 1].disabled =
        false;
    dataset.value = settings.points ? DRAWING : settings.dataset;
    activation.value = settings.activation;
    layers.value = String(settings.layers);
    layers.disabled = settings.width === 0;
    noise.value = String(settings.noise);
    fill(root, { noise: settings.noise.toFixed(2) });
    for (const name of typed) showValue(input(root, name), String(settings[name]));
    steppers.forEach((update) => update());
  };
}
