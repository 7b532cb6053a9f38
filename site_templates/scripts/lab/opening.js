// What can be opened in the lab: a link, a saved run, or a table that is dropped or pasted on it.

import { findAll } from "../dom.js";
import { word } from "../words.js";
import { TableDialog } from "./importing.js";
import { isOffered } from "./knobs.js";
import { readLink } from "./link.js";
import { readFirstLink } from "./link1.js";
import { Damage } from "./packing.js";
import { readWeights } from "./saved.js";
import { takeData } from "./state.js";

/** @typedef {import("./state.js").State} State */

const MOST_SAVED_BYTES = 5e6;

/**
 * The state that a link of any version names. It throws `Damage` if any of it is wrong.
 * @param {string} link @param {Pick<State, "files" | "own" | "controls">} around
 * @param {import("./link1.js").Catalogue} catalogue
 */
export function stateOfLink(link, around, catalogue) {
  const query = new URLSearchParams(link.slice(link.indexOf("?") + 1));
  const first = (query.get("v") ?? "1") === "1";
  return first ? readFirstLink(query, around, catalogue) : readLink(query, around);
}

/** What `read` gives, or the name of the part that is damaged. @template T @param {() => T} read */
export function orDamage(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof Damage) return error.message.slice(0, 40);
    throw error;
  }
}

/**
 * @param {HTMLElement} root @param {import("./session.js").Session} session
 * @param {import("./status.js").Status} status @returns {(file: File) => Promise<void>} Opens a saved run.
 */
export function acceptFiles(root, session, status) {
  const table = new TableDialog(root, (data) => {
    session.timeline.pause();
    session.act(takeData(session.state, data));
  });

  /** @param {File} file */
  const openSaved = async (file) => {
    const text = file.size > MOST_SAVED_BYTES ? "" : await file.text().catch(() => "");
    const opened = orDamage(() => readWeights(text, session.state));
    findAll(root, "dialog").forEach(
      (dialog) => dialog instanceof HTMLDialogElement && dialog.close(),
    );
    if (typeof opened === "string") {
      const reason = opened === "format" ? "lab.not_saved" : "lab.damaged_file";
      return status.notify(word(reason, { key: opened }));
    }
    session.timeline.pause();
    session.act(opened.state);
    if (!opened.whole) status.notify(word("lab.weights_alone"));
  };

  root.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    root.classList.add("dropping");
  });
  root.addEventListener("dragleave", () => root.classList.remove("dropping"));
  root.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    root.classList.remove("dropping");
    if (!file) return;
    event.preventDefault();
    const saved = /\.json$/i.test(file.name);
    if (!isOffered(session.state, saved ? "open" : "table")) status.notify(word("lab.no_files"));
    else void (saved ? openSaved(file) : table.openFile(file));
  });
  // A paste goes to the page, not to the button that has the focus.
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const focus = document.activeElement;
    if (!root.contains(focus) || focus?.matches("textarea") || !/[\r\n]./.test(text)) return;
    if (!isOffered(session.state, "table")) return;
    event.preventDefault();
    table.openText(text);
  });
  return openSaved;
}
