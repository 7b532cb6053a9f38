// A figure whose whole state is one slider.

/**
 * @param {HTMLInputElement} slider @param {number} stride How far a clicker moves it.
 * @param {(value: number) => void} show
 */
export function slide(slider, stride, show) {
  const first = slider.valueAsNumber;
  /** True if it moved. @param {number} value */
  const to = (value) => {
    const before = slider.valueAsNumber;
    slider.value = String(value);
    show(slider.valueAsNumber);
    return slider.valueAsNumber !== before;
  };
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  show(first);
  const step = (/** @type {number} */ direction) => to(slider.valueAsNumber + direction * stride);
  return { to, step, rewind: () => void to(first) };
}
