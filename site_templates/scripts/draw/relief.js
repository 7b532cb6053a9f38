// The loss over two weights as a solid hill, seen from above and to one side.

import { find } from "../dom.js";
import { LEVELS, contourAt, groundShade, weightsAt } from "./contours.js";
import { drawLabel, drawLines } from "./marks.js";
import { Surface } from "./surface.js";

/** @typedef {import("./contours.js").Terrain} Terrain */

/** How far the view is turned from the map's, in radians. Far enough to look up the valley. */
const TURN = 1.12;
/** How much the ground's depth, and one unit of loss, rise on the screen. Its width is about 1. */
const [DEPTH, HEIGHT] = [0.34, 0.11];
/** Lattice cells along the side of a facet. */
const FACET = 2;

export class Relief {
  /** @param {HTMLElement} root @param {Terrain} terrain @param {(surface: Surface) => void} over */
  constructor(root, terrain, over) {
    this.terrain = terrain;
    const { size, losses } = terrain;
    /** Each point of the lattice, on the screen. */
    this.corners = Array.from(losses, (loss, i) =>
      this.project(weightsAt(terrain, i % size, Math.floor(i / size)), loss),
    );
    const floor = this.floor().map((place) => this.project(place, 0));
    const [across, up] = [0, 1].map((axis) => {
      const values = [...this.corners, ...floor].map((corner) => corner[axis]);
      return [Math.min(...values), Math.max(...values)];
    });
    this.surface = new Surface(find(root, "canvas", HTMLCanvasElement), () => {
      const { surface } = this;
      surface.map(across, up, [2.2, 0.4, 1.5, 0.6]);
      surface.backdrop(terrain, () => {
        this.drawFloor();
        this.drawHill();
      });
      over(surface);
    });
  }

  /** Where weights with this loss are seen. @param {number[]} weights @param {number} loss */
  project([w1, w2], loss) {
    const { across, up } = this.terrain;
    const [u, v] = [w1 / (across[1] - across[0]), w2 / (up[1] - up[0])];
    const [cos, sin] = [Math.cos(TURN), Math.sin(TURN)];
    return [u * cos + v * sin, DEPTH * (v * cos - u * sin) + HEIGHT * loss];
  }

  /** The map's corners: left, nearest, right and furthest. */
  floor() {
    const { across, up } = this.terrain;
    return [0, 1, 2, 3].map((i) => [across[+(i === 1 || i === 2)], up[+(i > 1)]]);
  }

  drawFloor() {
    const { surface, terrain, corners } = this;
    const { size } = terrain;
    const colour = surface.colours.muted;
    const feet = this.floor().map((place) => this.project(place, 0));
    const tops = [0, size - 1, size * size - 1].map((i) => corners[i]);
    const posts = tops.map((top, i) => [feet[i], top]);
    drawLines(surface, [feet.slice(0, 3), ...posts], { colour, alpha: 0.5 });
    ["w₁", "w₂"].forEach((name, i) => {
      const middle = feet[i].map((own, axis) => (own + feet[i + 1][axis]) / 2);
      drawLabel(surface, name, middle, { colour, shift: [i ? 0.5 : -1, 0.7] });
    });
    const post = [feet[0][0], (feet[0][1] + tops[0][1]) / 2];
    drawLabel(surface, "L", post, { colour, shift: [-0.8, 0] });
  }

  /** Far facets first, each opaque, and shaded by its height and by the way that it faces. */
  drawHill() {
    const { surface, terrain, corners } = this;
    const { context, colours } = surface;
    const { size, losses } = terrain;
    context.save();
    for (let column = 0; column < size - FACET; column += FACET) {
      for (let row = size - 1 - FACET; row >= 0; row -= FACET) {
        const at = row * size + column;
        const around = [at, at + FACET, at + FACET * (size + 1), at + FACET * size];
        const facing = ((losses[around[3]] - losses[at]) * size) / FACET;
        context.beginPath();
        for (const i of around) context.lineTo(surface.x(corners[i][0]), surface.y(corners[i][1]));
        context.closePath();
        Object.assign(context, { fillStyle: colours.paper, globalAlpha: 1 });
        context.fill();
        context.fillStyle = colours.ink;
        context.globalAlpha = groundShade(losses[at]) + 0.07 - 0.06 * Math.tanh(facing / 3);
        context.fill();
      }
    }
    context.restore();
    const lines = LEVELS.flatMap((level) =>
      contourAt(terrain, level).map((line) => line.map((place) => this.project(place, level))),
    );
    drawLines(surface, lines, { colour: colours.muted, alpha: 0.55 });
  }
}
