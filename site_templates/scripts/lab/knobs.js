// The controls for a run's settings, which the template writes from `RULES.knobs`.

import { button, fill, find, findAll, onNumber, part, showValue, stamp } from "../dom.js";
import { RULES } from "../model/rules.js";
import { word } from "../words.js";
import { applies, classRange } from "./data.js";
import { OWN, ownNoise, unusual } from "./settings.js";

/** @typedef {import("./settings.js").Settings} Settings */
/** @typedef {import("./state.js").State} State */
/**
 * @typedef {object} Dial A number that can be typed, or stepped through some stops.
 * @property {number | null} value Null leaves its field blank.
 * @property {number[]} stops Rising. Infinity stands for a blank.
 * @property {number} [from] Where a blank steps from.
 * @property {boolean} [off]
 */

const FIRST_WIDTH = 4;
const MOST_UNFOLDED = 6;

/** Whether the link or the author lets the reader have a control. @param {State} state @param {string} name */
export function isOffered({ controls }, name) {
  return controls?.includes(name) ?? true;
}

/**
 * @param {HTMLElement} root @param {() => Dial} read @param {(value: number | null) => void} write
 * @returns {() => void} Makes it show its number.
 */
function addStepper(root, read, write) {
  const field = find(root, "input", HTMLInputElement);
  onNumber(field, (value) => write(Number.isNaN(value) ? null : value));
  const buttons = findAll(root, "button");
  /** @param {number} up */
  const next = (up) => {
    const { value, stops, off, from = Infinity } = read();
    if (off) return undefined;
    const now = value ?? from;
    return up ? stops.find((stop) => stop > now) : stops.findLast((stop) => stop < now);
  };
  buttons.forEach((stepper, up) =>
    stepper.addEventListener("click", () => {
      const stop = next(up);
      if (stop !== undefined) write(stop === Infinity ? null : stop);
    }),
  );
  return () => {
    const { value, off = false } = read();
    showValue(field, String(value ?? ""));
    field.disabled = off;
    buttons.forEach((stepper, up) => (stepper.ariaDisabled = String(next(up) === undefined)));
  };
}

/** @param {number} least @param {number} most */
function wholeNumbers(least, most) {
  return Array.from({ length: most - least + 1 }, (_, i) => least + i);
}

/** How a setting's own stepper reads. @param {State} state @param {string} name @returns {Dial} */
function dialOf({ run: { settings, data } }, name) {
  const { dataset, width } = settings;
  const { stops, least, most } = RULES.knobs[name] ?? RULES.knobs.width;
  const value = /** @type {Record<string, any>} */ (settings)[name];
  if (name === "layers")
    return { value: width.length, stops: wholeNumbers(0, RULES.knobs.width.longest ?? 0) };
  if (name === "width") {
    const from = Math.max(0, ...width);
    return { value: new Set(width).size > 1 ? null : from, from, stops: [0, ...stops] };
  }
  if (name === "classes") {
    const [fewest, largest] = classRange(dataset, data);
    return { value, stops: wholeNumbers(fewest, largest), off: fewest === largest };
  }
  if (name === "noise") return { value: value ?? Number(ownNoise(settings).toPrecision(2)), stops };
  if (name === "batch_size")
    return { value, stops: [...stops.filter((size) => size < data.points.length), Infinity] };
  if (!applies(name, dataset))
    return { value: name === "n" ? data.points.length : value, stops: [], off: true };
  const near = [value - 1, value + 1].filter((stop) => stop >= least && stop <= most);
  return { value, stops: stops.length ? stops : near };
}

/** @param {Settings} settings @param {string} name @param {number | null} value @returns {Partial<Settings>} */
function changeOf({ width }, name, value) {
  if (name === "layers") {
    const added = width.at(-1) ?? FIRST_WIDTH;
    return { width: Array.from({ length: value ?? 0 }, (_, layer) => width[layer] ?? added) };
  }
  if (name === "width") return { width: Array(value ? width.length || 1 : 0).fill(value) };
  return { [name]: value };
}

/**
 * @param {HTMLElement} root @param {() => State} get @param {(change: Partial<Settings>) => void} turn
 * @returns {() => void} Makes the controls show the state.
 */
export function addKnobs(root, get, turn) {
  const steppers = findAll(root, "[data-stepper]").map((stepper) => {
    const name = stepper.dataset.stepper ?? "";
    return addStepper(
      stepper,
      () => dialOf(get(), name),
      (value) => turn(changeOf(get().run.settings, name, value)),
    );
  });
  const selects = /** @type {HTMLSelectElement[]} */ (findAll(root, "select[data-knob]"));
  for (const select of selects)
    select.addEventListener("change", () => turn({ [select.name]: select.value || null }));
  button(root, "new-start").addEventListener("click", () =>
    turn({ seed: (get().run.settings.seed + 1) % (RULES.knobs.seed.most + 1) }),
  );

  const layers = wholeNumbers(0, (RULES.knobs.width.longest ?? 0) - 1).map((layer) => {
    const stepper = part(root, "widths").appendChild(stamp(root, "layer"));
    for (const control of findAll(stepper, "[aria-label]"))
      control.ariaLabel = control.ariaLabel?.replace("{layer}", String(layer + 1)) ?? null;
    const width = () => get().run.settings.width;
    const update = addStepper(
      stepper,
      () => ({ value: width()[layer] ?? 1, stops: wholeNumbers(1, RULES.knobs.width.most) }),
      (value) => turn({ width: width().with(layer, value ?? 1) }),
    );
    return () => {
      stepper.hidden = layer >= width().length;
      update();
    };
  });

  return () => {
    const state = get();
    const settings = /** @type {Record<string, any>} */ (state.run.settings);
    [...steppers, ...layers].forEach((update) => update());
    for (const select of selects) select.value = settings[select.name] ?? "";
    for (const control of findAll(root, "[data-control]"))
      control.hidden = !control.dataset.control?.split(" ").some((name) => isOffered(state, name));
    for (const group of findAll(root, "[data-group]")) summarise(group, state);
    unfoldIfFew(root, state);
  };
}

/** A few chosen controls all stay in sight. @param {HTMLElement} root @param {State} state */
function unfoldIfFew(root, state) {
  const folded = findAll(root, ".group details .field").filter((field) => !field.hidden);
  const few = state.controls !== null && folded.length <= MOST_UNFOLDED;
  if (few === root.classList.contains("unfolded")) return;
  root.classList.toggle("unfolded", few);
  // Details that share a name close one another.
  for (const fold of findAll(root, ".group details"))
    Object.assign(fold, { name: few ? "" : root.id, open: few });
}

/** Name the settings that are out of sight and would surprise. @param {HTMLElement} group @param {State} state */
function summarise(group, state) {
  const { settings, data } = state.run;
  const inGroup = (/** @type {string} */ name) => RULES.knobs[name].group === group.dataset.group;
  const main = findAll(group, ".main[data-control]").flatMap(
    ({ dataset }) => dataset.control ?? [],
  );
  /** @param {import("./settings.js").Name} name */
  const describe = (name) => {
    const value = settings[name];
    if (name === "dataset")
      return value === OWN ? word("lab.yours") : nameOfChoice(group, data.name);
    if (typeof value === "string") return nameOfChoice(group, value);
    return word(`lab.summary.${name}`, { value: String(value) || "0" });
  };
  const names = /** @type {import("./settings.js").Name[]} */ ([
    ...new Set([...main, ...unusual(settings)]),
  ]);
  const listed = names.filter(
    (name) => inGroup(name) && name !== "feature_map" && applies(name, settings.dataset),
  );
  const hidden = listed.filter((name) => !isOffered(state, name));
  const folded = listed.filter((name) => isOffered(state, name) && !main.includes(name));
  fill(group, {
    fixed: hidden.map(describe).join(" · "),
    folded: folded.map(describe).join(" · "),
  });
}

/** What the template calls a choice. @param {HTMLElement} group @param {string} value */
function nameOfChoice(group, value) {
  const choice = findAll(group, "option, input").find((one) => one.getAttribute("value") === value);
  return (choice?.closest("option, label")?.textContent ?? value).trim();
}
