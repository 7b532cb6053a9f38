// The lab: wires its controls and its views to one session.

import { PlaneCursor } from "../scripts/controls/cursor.js";
import { button, findAll, input, part } from "../scripts/dom.js";
import { grouped } from "../scripts/format.js";
import { Address } from "../scripts/lab/address.js";
import { PointEditor } from "../scripts/lab/editing.js";
import { addKnobs } from "../scripts/lab/knobs.js";
import { acceptFiles, orDamage, stateOfLink } from "../scripts/lab/opening.js";
import { addPicker } from "../scripts/lab/picker.js";
import { Session } from "../scripts/lab/session.js";
import { same } from "../scripts/lab/settings.js";
import { offerSharing } from "../scripts/lab/sharing.js";
import { canCarryOn, editWeight, restart, turn } from "../scripts/lab/state.js";
import { Status } from "../scripts/lab/status.js";
import { View } from "../scripts/lab/view.js";
import { readDataset } from "../scripts/model/datasets.js";
import { RULES } from "../scripts/model/rules.js";
import { word } from "../scripts/words.js";

/** @typedef {import("../scripts/lab/settings.js").Settings} Settings */
/** @typedef {import("../scripts/lab/link1.js").Catalogue} Catalogue */

/** @param {import("../scripts/figure.js").Figure} figure */
export function labFigure(figure) {
  const names = figure.chunks.filter((name) => name.startsWith("data-"));
  void figure.request(["catalogue", ...names], (/** @type {Catalogue} */ catalogue, ...chunks) => {
    const files = new Map(chunks.map((chunk) => [chunk.name, readDataset(chunk)]));
    const start = stateOfLink(catalogue.start, { files, own: null, controls: null }, catalogue);
    wire(figure, catalogue, new Session(figure, catalogue.rows, start));
  });
}

/** @param {import("../scripts/figure.js").Figure} figure @param {Catalogue} catalogue @param {Session} session */
function wire(figure, catalogue, session) {
  const { root } = figure;
  const { timeline, state: start } = session;
  const status = new Status(root, session);
  const change = (/** @type {Partial<Settings>} */ settings) => turnKnob(session, status, settings);
  const view = new View(root, {
    edit: (index, value) => session.act(editWeight(session.state, index, value)),
    toggle: (feature) => {
      const used = session.state.run.settings.feature_map;
      const wanted = RULES.features.filter((name) => used.includes(name) !== (name === feature));
      if (wanted.length) change({ feature_map: wanted });
      else status.notify(word("lab.last_feature"));
    },
  });
  const editor = new PointEditor(figure, session);
  new PlaneCursor(view.plane, { ...editor.listener, move: (place) => view.diagram.follow(place) });
  const showKnobs = addKnobs(root, () => session.state, change);
  const showPicker = addPicker(part(root, "dataset"), (dataset) => change({ dataset }));
  session.views.push(() => {
    showKnobs();
    showPicker(session.state);
    editor.show();
    view.show(session.state);
    status.show();
  });
  const address = new Address(figure, session);
  offerSharing(root, session, view.plane, address, acceptFiles(root, session, status));
  offerUndo(root, session);

  const speed = figure.choice("speed", () => session.setSpeed(speed.get()));
  speed.set("normal");
  const test = input(root, "test");
  test.addEventListener("change", () => session.show({ ...session.state, test: test.checked }));
  part(root, "weights").addEventListener("focusin", () => timeline.pause());
  button(root, "restart").addEventListener("click", () => session.act(restart(session.state)));
  for (const close of findAll(root, 'dialog [name="close"]'))
    close.addEventListener("click", () => close.closest("dialog")?.close());

  const set = (/** @type {string} */ link) => {
    const recalled = link === location.hash ? address.recall() : undefined;
    const around = { ...start, own: session.state.own };
    const state =
      typeof recalled === "object"
        ? recalled
        : orDamage(() => stateOfLink(recalled ?? link, around, catalogue));
    timeline.pause();
    session.act(typeof state === "string" ? start : state);
    // A page that opens on a link has shown nothing before it.
    if (!session.seen) session.undos = [];
    if (typeof state === "string") status.notify(word("lab.damaged_link", { key: state }));
    else if (link === location.hash) address.claim();
  };
  figure.offer({ ...timeline.actions, set });
}

/**
 * A setting that can change in mid-run does so while the run plays, or once the reader has altered
 * it. Otherwise the run is trained again from its start. The other way is then one click off.
 * @param {Session} session @param {Status} status @param {Partial<Settings>} change
 */
function turnKnob(session, status, change) {
  const before = session.state;
  const settings = /** @type {Record<string, unknown>} */ (before.run.settings);
  if (Object.entries(change).every(([name, value]) => same(value, settings[name])))
    return session.show(before);
  const either = before.step > 0 && canCarryOn(before, change);
  const carryOn = either && (session.timeline.playing || before.run.changedAt > 0);
  session.act(turn(before, change, carryOn));
  if (!either) return;
  const [did, other] = carryOn ? ["carried", "retrain"] : ["retrained", "carry"];
  const values = { step: grouped(before.step) };
  status.notify(word(`lab.${did}`, values), word(`lab.${other}`, values), () =>
    session.act(turn(before, change, !carryOn)),
  );
}

/** @param {HTMLElement} root @param {Session} session */
function offerUndo(root, session) {
  const undo = button(root, "undo");
  undo.addEventListener("click", () => session.travel(-1));
  session.views.push(() => (undo.ariaDisabled = String(session.undos.length === 0)));
  root.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const elsewhere =
      event.target instanceof Element && event.target.closest("dialog, [data-typing]");
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || elsewhere) return;
    event.preventDefault();
    session.travel(key === "y" || event.shiftKey ? 1 : -1);
  });
}
