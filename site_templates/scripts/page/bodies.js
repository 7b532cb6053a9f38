// The first screen needs only the first figure, so the others' controls come when the reader moves.

import { loadChunk } from "../chunks.js";
import { findAll } from "../dom.js";
import { rememberPlace, returnTo } from "./place.js";

/** Fill in every figure that is still waiting for its controls. */
export async function loadBodies() {
  const waiting = () => findAll(document, "[data-body]");
  const name = document.body.dataset.bodies;
  if (!name || !waiting().length) return;
  const bodies = await loadChunk(name);
  // eslint-disable-next-line no-restricted-properties -- The build wrote it, as part of this page.
  for (const gap of waiting()) gap.outerHTML = bodies[gap.dataset.body ?? ""];
}

/**
 * The page grows as they come, so a reader who arrives part way down is then put in place again.
 * @param {() => void} arrived Called once the page has its full height, if the address has a place.
 */
export function loadBodiesWhenNeeded(arrived) {
  // Each figure offers its own Retry.
  const load = () => loadBodies().catch(() => {});
  for (const type of ["scroll", "pointerdown", "keydown"]) {
    addEventListener(type, load, { once: true, passive: true });
  }
  const place = rememberPlace();
  if (!place && !location.hash) return;
  void load().then(() => {
    returnTo(place);
    arrived();
  });
}
