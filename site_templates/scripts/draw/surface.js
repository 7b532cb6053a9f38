// A canvas that stays crisp, follows the colour scheme, and maps numbers to pixels.

import { RULES } from "../model/rules.js";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box In CSS pixels. */
/** @typedef {Record<(typeof COLOUR_NAMES)[number], string> & {classes: string[]}} Colours */

const COLOUR_NAMES = /** @type {const} */ ([
  "paper", "panel", "rule", "muted", "ink", "negative", "positive", "accent", "test",
]); // prettier-ignore
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** @param {number} width @param {number} height */
export function blankCanvas(width, height) {
  return Object.assign(document.createElement("canvas"), { width, height });
}

export class Surface {
  width = 0;
  height = 0;
  /** Device pixels to a CSS pixel. */
  ratio = 1;
  /** @type {number[]} The device pixels that it covers, where the browser says. */
  snapped = [];
  /** The size of its text, which marks scale with. */
  em = 12;
  font = "";
  colours = /** @type {Colours} */ ({});
  /** Rises whenever the size or the colours change, so that painters can drop what they kept. */
  looks = 0;
  /** @type {Box} Where the ranges lie. */
  box = { left: 0, top: 0, right: 0, bottom: 0 };
  across = [0, 1];
  up = [0, 1];
  /** @type {{image: HTMLCanvasElement, of: unknown, looks: number} | null} */
  kept = null;

  /** @param {HTMLCanvasElement} canvas @param {() => void} paint */
  constructor(canvas, paint) {
    this.canvas = canvas;
    this.context = contextOf(canvas);
    this.paint = paint;
    const refresh = () => this.refresh();
    const observer = new ResizeObserver(([{ devicePixelContentBoxSize: sizes }]) => {
      this.snapped = sizes ? [sizes[0].inlineSize, sizes[0].blockSize] : [];
      refresh();
    });
    // Zooming changes the device pixels alone. Safari cannot watch those.
    const sharp = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
    observer.observe(canvas, { box: sharp ? "device-pixel-content-box" : "content-box" });
    darkScheme.addEventListener("change", refresh);
    document.fonts.addEventListener("loadingdone", refresh);
  }

  /** Read the size and colours anew, and paint. */
  refresh(ratio = devicePixelRatio) {
    const { canvas } = this;
    const style = getComputedStyle(canvas);
    const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
    for (const name of COLOUR_NAMES) this.colours[name] = colour(name);
    const { negative, positive } = this.colours;
    this.colours.classes = RULES.shapes.map(
      (_, y) => [negative, positive][y] ?? colour(`class-${y}`),
    );
    this.em = parseFloat(style.fontSize);
    this.font = `${style.fontSize} ${style.fontFamily}`;
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    this.ratio = ratio;
    this.looks++;
    if (this.width === 0) return;
    // A box of a fractional size may be snapped either way, and one pixel's stretch blurs lines.
    [canvas.width, canvas.height] = [this.width, this.height].map((length, i) =>
      Math.abs(this.snapped[i] - length * ratio) <= ratio
        ? this.snapped[i]
        : Math.round(length * ratio),
    );
    Object.assign(this.context, {
      font: this.font,
      direction: "ltr",
      lineJoin: "round",
      lineCap: "round",
    });
    this.redraw();
  }

  redraw() {
    if (this.width === 0) return;
    const { context, canvas } = this;
    context.setTransform(canvas.width / this.width, 0, 0, canvas.height / this.height, 0, 0);
    context.clearRect(0, 0, this.width, this.height);
    this.paint();
  }

  /**
   * Lay two ranges over the canvas, inside margins given in ems.
   * @param {number[]} across @param {number[]} up
   * @param {number[]} margins Left, top, right, bottom.
   */
  map(across, up, [left, top, right, bottom] = [0, 0, 0, 0]) {
    const { em, width, height } = this;
    Object.assign(this, { across, up });
    this.box = {
      left: left * em,
      top: top * em,
      right: width - right * em,
      bottom: height - bottom * em,
    };
  }

  /** @param {number} value */
  x(value) {
    const { box, across } = this;
    return box.left + ((value - across[0]) / (across[1] - across[0])) * (box.right - box.left);
  }

  /** @param {number} value */
  y(value) {
    const { box, up } = this;
    return box.bottom - ((value - up[0]) / (up[1] - up[0])) * (box.bottom - box.top);
  }

  /** The numbers under a pointer. @param {{clientX: number, clientY: number}} pointer */
  locate({ clientX, clientY }) {
    const { box, across, up } = this;
    const { left, top } = this.canvas.getBoundingClientRect();
    return {
      x1:
        across[0] +
        ((clientX - left - box.left) / (box.right - box.left)) * (across[1] - across[0]),
      x2: up[0] + ((box.bottom - clientY + top) / (box.bottom - box.top)) * (up[1] - up[0]),
    };
  }

  /**
   * Begin a painting with what is slow to draw, which is kept until `of` or the looks change.
   * @param {unknown} of @param {() => void} draw
   */
  backdrop(of, draw) {
    const { kept, looks, canvas } = this;
    if (kept?.looks === looks && kept.of === of)
      return this.context.drawImage(kept.image, 0, 0, this.width, this.height);
    draw();
    this.kept = { image: blankCanvas(canvas.width, canvas.height), of, looks };
    contextOf(this.kept.image).drawImage(canvas, 0, 0);
  }

  /** Draw without leaving the box. @param {() => void} draw */
  inside(draw) {
    const { context, box } = this;
    context.save();
    context.beginPath();
    context.rect(box.left, box.top, box.right - box.left, box.bottom - box.top);
    context.clip();
    draw();
    context.restore();
  }
}
