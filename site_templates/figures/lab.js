// The lab: wires its controls, tools, links and exports to one session.

import { button, fill, find, findAll, part, tell } from "../scripts/dom.js";
import { PlaneCursor } from "../scripts/controls/cursor.js";
import { Diagram } from "../scripts/draw/diagram.js";
import { Player } from "../scripts/controls/player.js";
import { copyText, download } from "../scripts/controls/download.js";
import { PointEditor } from "../scripts/lab/editing.js";
import { asCsv, asPicture, asScript, asWeights } from "../scripts/lab/exports.js";
import { DRAWING, addKnobs } from "../scripts/lab/knobs.js";
import { VISITED, readLink, writeLink } from "../scripts/lab/link.js";
import { Session } from "../scripts/lab/session.js";
import { bakedSettings } from "../scripts/lab/settings.js";

/** @typedef {import("../scripts/lab/settings.js").Settings} Settings */

const ADDRESS_DELAY_MS = 400;

/** @param {import("../scripts/figure.js").Figure} figure */
export function labFigure(figure) {
  const { root } = figure;
  /** @type {import("../scripts/lab/settings.js").Catalogue} */
  const catalogue = JSON.parse(root.dataset.catalogue ?? "");
  const player = new Player(figure);
  const session = new Session(figure, player, catalogue);
  const diagram = new Diagram(root, player.plane, (index, value) =>
    session.editWeight(index, value),
  );
  part(root, "weights").addEventListener("focusin", () => player.timeline.pause());
  const onClick = (/** @type {string} */ name, /** @type {() => void} */ act) =>
    button(root, name).addEventListener("click", act);

  /** @param {Partial<Settings>} change @param {import("../scripts/lab/session.js").How} [how] */
  const turn = (change, how) => {
    const chosen = change.dataset === DRAWING ? editor.drawing : change;
    const settings = { ...session.settings, ...chosen };
    const { dataset, points, noise } = settings;
    if (points) editor.drawing = { dataset, points, noise };
    else if ("points" in change) editor.take("look");
    if (!("points" in change)) tell(root, "");
    session.open(settings, how);
    showKnobs();
  };
  const editor = new PointEditor(figure, session, turn);
  new PlaneCursor(player.plane, { ...editor.listener, move: (place) => diagram.follow(place) });
  const showKnobs = addKnobs(root, catalogue, () => session.settings, turn);
  onClick("live", () => turn({}, { live: true }));
  onClick("baked", () =>
    turn(session.lastBaked.settings, { step: session.lastBaked.step, restart: true }),
  );
  onClick("replay", () => turn({}, { restart: true, live: true }));
  onClick("new-start", () => turn({ start: session.settings.start + 1 }, { live: true }));

  const address = () => {
    const link = writeLink(
      session.shown ?? session.settings,
      session.live ? null : (player.frame?.step ?? 0),
    );
    return new URL(link, location.href).href;
  };
  let addressTimer = 0;
  player.onFrame = ({ net, data }) => {
    diagram.show(net, data);
    showMode(root, session.live !== null);
    fill(part(root, "tool"), { negative: data.classes[0], positive: data.classes[1] });
    // The address follows the lab only while the reader is in it.
    addressTimer ||= setTimeout(() => {
      addressTimer = 0;
      if (root.matches(":focus-within")) history.replaceState(VISITED, "", address());
    }, ADDRESS_DELAY_MS);
  };
  onClick("link", async () => {
    history.replaceState(VISITED, "", address());
    const done = (await copyText(address())) ? "Link copied." : "The link is in the address bar.";
    const keeps = session.live ? " It keeps the settings and points, and starts from step 0." : "";
    tell(root, done + keeps);
  });
  offerExports(root, player);

  const set = (/** @type {string} */ link) => {
    const asked = readLink(link, catalogue);
    const { settings, step, live } = asked ?? {
      settings: bakedSettings(catalogue.first),
      step: Infinity,
      live: false,
    };
    turn(settings, { step, live, restart: true, paused: true });
    if (!asked)
      tell(root, "That link is damaged, or is for another site, so the lab shows its defaults.");
  };
  if (!figure.waiting) turn({}, { step: Infinity });
  figure.offer({ ...player.timeline.actions, set });
}

/** @param {HTMLElement} root @param {boolean} live */
function showMode(root, live) {
  if (root.dataset.mode === (live ? "live" : "baked")) return;
  const [leaving, coming] = (live ? ["live", "baked"] : ["baked", "live"]).map((name) =>
    button(root, name),
  );
  const focused = document.activeElement === leaving;
  root.dataset.mode = live ? "live" : "baked";
  fill(root, { mode: live ? "Live run" : "Baked run" });
  [leaving.hidden, coming.hidden] = [true, false];
  if (focused) coming.focus({ preventScroll: true });
}

/** @param {HTMLElement} root @param {Player} player */
function offerExports(root, player) {
  const script = find(root, 'script[type="text/x-python"]', HTMLScriptElement).text;
  for (const element of findAll(root, "[data-file]")) {
    element.addEventListener("click", async () => {
      const { run, frame, plane } = player;
      const name = element.dataset.file ?? "";
      if (!run || !frame) return;
      /** @type {Record<string, () => string | Promise<Blob | null>>} */
      const makers = {
        png: () => asPicture(plane, frame),
        csv: () => asCsv(run.data),
        json: () => asWeights(frame),
        py: () => asScript(script, run, frame),
      };
      const content = await makers[name.split(".")[1]]();
      if (content) download(name, content instanceof Blob ? content : new Blob([content]));
    });
  }
}
