// The dialog that hands a run on: as a link, with or without some controls, or as files.

import { copyText, download } from "../controls/download.js";
import { button, fill, find, findAll, input, part } from "../dom.js";
import { grouped } from "../format.js";
import { word } from "../words.js";
import { isPrivate } from "./address.js";
import { asCsv, asPicture, asScript } from "./exports.js";
import { isOffered } from "./knobs.js";
import { LONGEST_LINK, writeLink } from "./link.js";
import { asWeights } from "./saved.js";
import { shownFrame } from "./state.js";

/**
 * @param {HTMLElement} root @param {import("./session.js").Session} session
 * @param {import("../draw/plane.js").Plane} plane @param {import("./address.js").Address} address
 * @param {(file: File) => void} open
 */
export function offerSharing(root, session, plane, address, open) {
  const dialog = find(root, '[data-part="share"]', HTMLDialogElement);
  const field = input(dialog, "address");
  const boxes = /** @type {HTMLInputElement[]} */ (findAll(part(dialog, "controls"), "input"));
  /** The state, with the controls that its reader is to have. */
  const shared = () => {
    const kept = boxes.filter((box) => box.checked).map((box) => box.value);
    return { ...session.state, controls: kept.length < boxes.length ? kept : null };
  };
  const reset = () => {
    field.hidden = true;
    dialog.classList.remove("refused");
    fill(dialog, { linked: word(isPrivate(session.state) ? "share.private" : "share.holds") });
  };

  button(root, "share").addEventListener("click", () => {
    session.timeline.pause();
    session.show({ ...session.state, step: shownFrame(session.state).step });
    for (const box of boxes) {
      box.checked = isOffered(session.state, box.value);
      box.disabled = !box.checked;
    }
    reset();
    dialog.showModal();
  });
  part(dialog, "controls").addEventListener("change", reset);
  button(dialog, "hide-all").addEventListener("click", () => {
    for (const box of boxes) box.checked = false;
    reset();
  });
  button(dialog, "link").addEventListener("click", async () => {
    const query = writeLink(shared());
    if (query.length > LONGEST_LINK) {
      dialog.classList.add("refused");
      return fill(dialog, { linked: word("share.long", { length: grouped(query.length) }) });
    }
    Object.assign(field, { value: address.urlOf(query), hidden: false }).select();
    const done = word((await copyText(field.value)) ? "share.copied" : "share.uncopied");
    fill(dialog, { linked: isPrivate(session.state) ? `${done} ${word("share.rows")}` : done });
  });

  const script = find(root, '[data-part="script"]', HTMLScriptElement).text;
  /** @type {Record<string, () => string | Promise<Blob | null>>} */
  const makers = {
    "boundary.png": () => asPicture(plane, shownFrame(session.state)),
    "points.csv": () => asCsv(session.state.run.data),
    "weights.json": () => asWeights(shared()),
    "train_network.py": () => asScript(script, session.state),
  };
  for (const element of findAll(dialog, "[data-file]")) {
    const name = element.dataset.file ?? "";
    element.addEventListener("click", async () => {
      const content = await makers[name]();
      if (content) download(name, content instanceof Blob ? content : new Blob([content]));
    });
  }

  const chooser = input(root, "open-file");
  button(root, "open").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    if (chooser.files?.[0]) open(chooser.files[0]);
    chooser.value = "";
  });
}
