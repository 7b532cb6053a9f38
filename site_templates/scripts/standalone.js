// Starts the page that `jaxboundary.explore` makes: one player, with its data inline.

import { find, prefersStillness } from "./dom.js";
import { Figure } from "./figure.js";
import { Diagram } from "./draw/diagram.js";
import { Player } from "./controls/player.js";
import { PlaneCursor } from "./controls/cursor.js";
import { offerPresenting } from "./page/presenting.js";
import { readLesson } from "./model/runs.js";

const soleFigure = new Figure(find(document, "figure", HTMLElement));
offerPresenting(() => soleFigure);
void soleFigure.request(["player"], (chunk) => {
  const player = new Player(soleFigure);
  const diagram = new Diagram(soleFigure.root, player.plane);
  new PlaneCursor(player.plane, { move: (place) => diagram.follow(place) });
  player.onFrame = ({ net, data }) => diagram.show(net, data);
  player.show(readLesson(chunk)[0], prefersStillness() ? Infinity : 0);
  if (!prefersStillness()) player.timeline.play();
  soleFigure.offer(player.timeline.actions);
});

// A frame made from the notebook's own page can fit itself to the player.
new ResizeObserver(() => {
  frameElement?.setAttribute("height", String(document.documentElement.offsetHeight + 1));
}).observe(document.documentElement);
