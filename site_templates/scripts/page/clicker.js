// The keys that a clicker sends, told apart from those meant for the control in focus.

/** @type {Record<string, number>} */
const CLICKER_STEPS = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1 };
const CLICKER_PLAY = [".", "b", "B"];
const TYPED_IN = 'textarea, input:is(:not([type]), [type="text"], [type="number"])';

/**
 * @param {() => HTMLElement | null} target The figure that is listening, if any.
 * @param {{step: (direction: number) => void, toggle: () => void, escape: () => void}} respond
 */
export function listenToClicker(target, respond) {
  // A control that was clicked keeps the focus by accident. One that was tabbed to keeps its arrows.
  let tabbed = false;
  addEventListener("pointerdown", () => (tabbed = false), true);

  /** @param {KeyboardEvent} event */
  const take = (event) => {
    const { key } = event;
    const root = target();
    tabbed ||= key === "Tab";
    if (root?.querySelector("dialog[open]")) return;
    if (!root || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Escape") return respond.escape();
    if (!(key in CLICKER_STEPS || CLICKER_PLAY.includes(key))) return;
    const focused = event.target instanceof Element ? event.target : root;
    const typing = focused.matches(TYPED_IN) && !key.startsWith("Page");
    const steering = tabbed && key.startsWith("Arrow") && focused !== root;
    if (typing || steering) return;
    event.preventDefault();
    event.stopPropagation();
    if (!tabbed) root.focus({ preventScroll: true });
    if (key in CLICKER_STEPS) respond.step(CLICKER_STEPS[key]);
    else respond.toggle();
  };
  addEventListener("keydown", take, true);
}
