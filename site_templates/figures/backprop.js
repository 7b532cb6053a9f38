// One point through a 2-2-1 network and its error back again, or a nudge that tests the slopes.

import { button, clamp, fill, find, findAll, input, part } from "../scripts/dom.js";
import { decimal, factor, signed } from "../scripts/format.js";
import { finish } from "../scripts/scheduler.js";
import { word } from "../scripts/words.js";
import { ACTIVATIONS } from "../scripts/model/activations.js";
import {
  chancesAt,
  gradient,
  measure,
  outputsAt,
  scoreAt,
  upToUnit,
} from "../scripts/model/networks.js";
import { curveOf, drawDisc, drawLabel, drawLines } from "../scripts/draw/marks.js";
import { Surface } from "../scripts/draw/surface.js";
import { drawChartAxes } from "../scripts/draw/ticks.js";

/** @typedef {import("../scripts/figure.js").Figure} Figure */
/** @typedef {import("../scripts/model/numerics.js").Net} Net */
/** @typedef {import("../scripts/model/datasets.js").Point} Point */

/** In the order of a network's weights. */
const PARAMETERS = ["b1", "W11", "W12", "b2", "W21", "W22", "b", "w1", "w2"];
const STAGE = { first: 1, turn: 5, curves: 7, slopes: 8 };

/** @param {Net} net @param {Point} point */
function lossAt(net, point) {
  return finish(measure(net, [point])).loss;
}

/**
 * Every number of both passes: d is an error, e one on its way back, s a curve's slope, and g a
 * parameter's slope.
 * @param {Net} net @param {Point} point @returns {Record<string, number>}
 */
function work(net, point) {
  const [x1, x2, h1, h2, z] = outputsAt(net, point);
  const [a1, a2] = [0, 1].map((unit) => scoreAt(upToUnit(net, 1, unit), point));
  const { slope } = ACTIVATIONS[net.activation];
  const slopes = gradient(net, [point]);
  const own = Object.fromEntries(
    PARAMETERS.flatMap((name, i) => [
      [name, net.weights[i]],
      [`g${name}`, slopes[i]],
    ]),
  );
  // A unit's error is the slope of its bias.
  const { gb: d, gb1: d1, gb2: d2, w1, w2 } = own;
  const forwards = {
    x1,
    x2,
    a1,
    a2,
    h1,
    h2,
    z,
    p: chancesAt(net, point)[1],
    l: lossAt(net, point),
  };
  const backwards = { d, e1: d * w1, e2: d * w2, s1: slope(a1, h1), s2: slope(a2, h2), d1, d2 };
  return { ...own, ...forwards, ...backwards };
}

/** The colour of whatever travels backwards. @param {Surface} surface */
function backward({ canvas }) {
  return getComputedStyle(canvas).color;
}

/** The network, with its numbers on its units and wires. */
class Graph {
  /** @type {Record<string, number>} */
  numbers = {};
  activation = "tanh";
  stage = STAGE.slopes;
  tangents = false;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.element = find(root, ".passes", HTMLElement);
    this.curves = findAll(root, '[data-part="curve"] canvas').map((canvas, unit) => {
      const paint = () => this.paintCurve(this.curves[unit], unit + 1);
      return new Surface(/** @type {HTMLCanvasElement} */ (canvas), paint);
    });
  }

  /** @param {Surface} surface @param {number} unit */
  paintCurve(surface, unit) {
    const [a, h, slope] = ["a", "h", "s"].map((name) => this.numbers[name + unit]);
    const { ink, muted } = surface.colours;
    surface.map([-2.4, 2.4], this.activation === "relu" ? [-0.7, 2] : [-1.5, 1.5]);
    const curve = curveOf(surface, ACTIVATIONS[this.activation].apply);
    drawLines(surface, [curve], { colour: muted, width: 1.3 });
    const tangent = [-0.9, 0.9].map((run) => [a + run, h + slope * run]);
    if (this.tangents) drawLines(surface, [tangent], { colour: backward(surface), width: 2.4 });
    if (this.stage > STAGE.first) drawDisc(surface, [a, h], 0.22 * surface.em, { colour: ink });
  }

  /** @param {Record<string, number>} numbers @param {string} activation @param {number} stage */
  show(numbers, activation, stage) {
    Object.assign(this, { numbers, activation, stage });
    for (const [name, value] of Object.entries(numbers)) {
      const given = PARAMETERS.includes(name) || name.startsWith("x");
      const trim = (/** @type {string} */ text) => (given ? text.replace(/0(?=\)?$)/, "") : text);
      fill(this.root, { [name]: trim(decimal(value)), [`${name}F`]: trim(factor(value)) });
    }
    fill(this.root, { activation: activation === "relu" ? word("activations.relu") : activation });
    for (const wire of findAll(this.root, '[data-wire]:not([data-wire=""])')) {
      const weight = numbers[wire.dataset.wire ?? ""];
      wire.setAttribute("class", weight > 0 ? "positive" : "negative");
      wire.style.setProperty("--size", String(Math.abs(weight)));
    }
    this.element.classList.toggle("choosing", stage === STAGE.slopes);
    this.curves.forEach((curve) => curve.redraw());
  }
}

/** The radio buttons on the wires. @param {HTMLElement} root @param {() => void} chosen */
function parameterChoice(root, chosen) {
  const radios = [...find(root, ".passes", HTMLElement).querySelectorAll("input")];
  // A click on the one that is already chosen counts too, and an arrow key clicks.
  radios.forEach((radio) => radio.addEventListener("click", chosen));
  return {
    names: radios.map(({ value }) => value),
    get: () => radios.find(({ checked }) => checked)?.value ?? "",
    /** @param {string} name */
    set: (name) => radios.forEach((radio) => (radio.checked = radio.value === name)),
  };
}

/** Show the working, one stage at a time. @param {Figure} figure @param {Net} start @param {Point} place */
function stepThrough(figure, start, place) {
  const { root } = figure;
  const graph = new Graph(root);
  const choices = {
    label: figure.choice("label", () => show()),
    activation: figure.choice("activation", () => show()),
    parameter: parameterChoice(root, () => show(STAGE.slopes)),
  };
  const show = (stage = graph.stage) => {
    const [y, activation] = [Number(choices.label.get()), choices.activation.get()];
    const numbers = work({ ...start, activation }, { ...place, y });
    graph.tangents = stage >= STAGE.curves;
    graph.show(numbers, activation, stage);
    graph.element.classList.toggle("returning", stage >= STAGE.turn);
    const chosen = Object.entries(choices).map(([name, choice]) => `${name} ${choice.get()}`);
    for (const element of findAll(root, "[data-since], [data-only], [data-now], [data-when]")) {
      const { since = 0, only = stage, now = "", when } = element.dataset;
      element.classList.toggle("waiting", stage < Number(since) || stage !== Number(only));
      element.classList.toggle("now", now.split(" ").includes(String(stage)));
      if (when) element.hidden = !chosen.includes(when);
    }
    button(root, "back").ariaDisabled = String(stage === STAGE.first);
    button(root, "next").ariaDisabled = String(stage === STAGE.slopes);
    fill(root, {
      y: String(y),
      flat: numbers.s2 < 0.3 ? word(numbers.s2 ? "backprop.flat" : "backprop.off") : "",
      hint: word(choices.parameter.get().startsWith("b") ? "backprop.bias" : "backprop.choose"),
      place: word("backprop.place", { stage, stages: STAGE.slopes }),
    });
  };
  /** @param {number} direction */
  const step = (direction) => {
    const from = graph.stage;
    show(clamp(from + direction, STAGE.first, STAGE.slopes));
    return graph.stage !== from;
  };
  const rewind = () => show(STAGE.first);
  button(root, "back").addEventListener("click", () => step(-1));
  button(root, "next").addEventListener("click", () => step(1));
  button(root, "again").addEventListener("click", rewind);
  show(STAGE.curves);
  figure.offer({
    step,
    rewind,
    set: ({ stage, label = 1, activation = "tanh", parameter = "W11" }) => {
      choices.label.set(String(label));
      choices.activation.set(activation);
      choices.parameter.set(parameter);
      show(stage);
    },
  });
}

/** Change one parameter, and run the network again. @param {Figure} figure @param {Net} net @param {Point} point */
function testSlopes(figure, net, point) {
  const { root } = figure;
  const graph = new Graph(root);
  const slider = input(root, "nudge");
  const parameter = parameterChoice(root, () => show());
  const before = work(net, point);
  const slopes = Object.fromEntries(PARAMETERS.map((name) => [`g${name}`, before[`g${name}`]]));
  /** @param {number} by @param {string} name */
  const nudged = (by, name = parameter.get()) => ({
    ...net,
    weights: net.weights.map((weight, i) => weight + (PARAMETERS[i] === name ? by : 0)),
  });
  const measured = (/** @type {number} */ by) => lossAt(nudged(by), point);
  const predicted = (/** @type {number} */ by) => before.l + by * slopes[`g${parameter.get()}`];

  const chart = new Surface(find(part(root, "chart"), "canvas", HTMLCanvasElement), () => {
    const { ink, accent } = chart.colours;
    const [red, by] = [backward(chart), slider.valueAsNumber];
    drawChartAxes(chart, [-1, 1], [Math.max(0, before.l - 1), before.l + 1]);
    chart.inside(() => {
      drawLines(chart, [curveOf(chart, predicted)], { colour: red, width: 1.6, dash: [5, 4] });
      drawLines(chart, [curveOf(chart, measured)], { colour: ink, width: 2 });
    });
    const gap = (/** @type {number} */ at) => Math.abs(measured(at) - predicted(at));
    const end = gap(1) > gap(-1) ? 0.6 : -0.6;
    const [low, high] = [predicted(end), measured(end)];
    const side = high >= low ? 1 : -1;
    drawLabel(chart, word("backprop.chart_measured"), [end, high], { shift: [0, -1.3 * side] });
    const style = { colour: red, shift: [0, 1.4 * side] };
    drawLabel(chart, word("backprop.chart_predicted"), [end, low], style);
    drawDisc(chart, [0, before.l], 0.25 * chart.em, { colour: ink });
    drawDisc(chart, [by, measured(by)], 0.4 * chart.em, { colour: accent });
  });

  const show = () => {
    const by = slider.valueAsNumber;
    const after = work(nudged(by), point);
    graph.show({ ...after, ...slopes }, net.activation, STAGE.slopes);
    const name = parameter.get().replaceAll("1", "₁").replaceAll("2", "₂");
    // Both sums are of the numbers as shown, so that they are exact.
    const slope = Number(slopes[`g${parameter.get()}`].toFixed(2));
    const [old, now] = [before.l, after.l].map((loss) => Number(loss.toFixed(4)));
    fill(root, {
      nudging: word("backprop.nudge", { name }),
      across: word("backprop.chart_across", { name }),
      nudge: signed(by),
      slope: decimal(slope),
      by: factor(by),
      predicted: decimal(slope * by, 4),
      before: decimal(old, 4),
      after: decimal(now, 4),
      measured: decimal(now - old, 4),
    });
    chart.redraw();
  };
  slider.addEventListener("input", show);
  /** @param {{parameter?: string, nudge?: number}} chosen */
  const set = ({ parameter: name = parameter.get(), nudge = slider.valueAsNumber }) => {
    parameter.set(name);
    slider.value = String(nudge);
    show();
  };
  show();
  figure.offer({
    set,
    rewind: () => set({ parameter: parameter.names[0] }),
    step: (direction) => {
      const next = parameter.names[parameter.names.indexOf(parameter.get()) + direction];
      if (next) set({ parameter: next });
      return next !== undefined;
    },
  });
}

/** @param {Figure} figure */
export function backpropFigure(figure) {
  const { weights, point, nudge } = figure.options;
  const net = { sizes: [2, 2, 1], activation: "tanh", weights: Float64Array.from(weights) };
  (nudge ? testSlopes : stepThrough)(figure, net, { x1: point[0], x2: point[1], y: 1 });
}
