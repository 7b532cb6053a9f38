// The datasets, as small pictures to choose from.

import { find, findAll } from "../dom.js";
import { Picture } from "../draw/picture.js";
import { RULES } from "../model/rules.js";
import { makeData } from "./data.js";
import { OWN, withDefaults } from "./settings.js";

/** @typedef {import("./state.js").State} State */

const THUMBNAIL_POINTS = 160;

/**
 * @param {HTMLElement} root @param {(dataset: string) => void} choose
 * @returns {(state: State) => void} Makes it show the state.
 */
export function addPicker(root, choose) {
  const choices = findAll(root, "label").map((label) => {
    const radio = find(label, "input", HTMLInputElement);
    radio.addEventListener("change", () => choose(radio.value));
    const picture = new Picture(find(label, "canvas", HTMLCanvasElement));
    picture.radiusFor = (points) => picture.surface.em * (points.length < 20 ? 0.25 : 0.11);
    return { label, radio, picture, drawn: /** @type {unknown} */ (undefined) };
  });
  return ({ run, own, files }) => {
    for (const choice of choices) {
      const { label, radio, picture } = choice;
      const dataset = radio.value;
      radio.checked = dataset === run.settings.dataset;
      if (dataset === OWN) label.hidden = !own;
      const source = dataset === OWN ? own : files;
      if (source === choice.drawn) continue;
      choice.drawn = source;
      const data = makeData(withDefaults({ dataset, n: THUMBNAIL_POINTS }), own, files);
      Object.assign(picture, { points: data.points, edge: data.edge ?? RULES.edge });
      picture.surface.redraw();
    }
  };
}
