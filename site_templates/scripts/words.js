// The words of the interface, which the page carries from `words/LANG.toml`.

/** @typedef {string | {[key: string]: Words}} Words */

/** @type {Record<string, Words>} */
const allWords = {};

/** The build calls this with each table that a script names. @param {Record<string, Words>} tables */
export function addWords(tables) {
  Object.assign(allWords, tables);
}

/**
 * The text at a dotted path, with each `{name}` filled in. Where the path holds a table of plural
 * forms (`one`, `other`, …), `values.count` chooses among them.
 * @param {string} path @param {Record<string, string | number>} [values] @returns {string}
 */
export function word(path, values = {}) {
  /** @type {Words | undefined} */
  let found = allWords;
  for (const key of path.split(".")) found = typeof found === "object" ? found[key] : undefined;
  if (typeof found === "object") {
    const form = new Intl.PluralRules(document.documentElement.lang).select(Number(values.count));
    found = found[form] ?? found.other;
  }
  if (typeof found !== "string") throw new Error(`The words have no "${path}".`);
  return found.replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
}
