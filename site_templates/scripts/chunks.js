// Loads the data that `jaxboundary/site/baking/packing.py` wrote, and unpacks its arrays.

/** @typedef {(name: string) => Promise<any>} Loader Gives a chunk by name, unpacked. */
/** @typedef {{packed: string, size: number}} Packed */

const CHUNK_PATIENCE_MS = 30_000;

/** @type {Map<string, Promise<any>>} */
const loaded = new Map();

/** From the page if it is inline, and otherwise from its file. @type {Loader} */
export const loadChunk = (name) => {
  let chunk = loaded.get(name);
  if (!chunk) {
    const inline = document.querySelector(`script[data-chunk="${name}"]`)?.textContent;
    chunk = inline ? unpack(JSON.parse(inline)) : runScript(name).then(unpack);
    loaded.set(name, chunk);
    chunk.catch(() => loaded.delete(name));
  }
  return chunk;
};

/**
 * A page opened from a file may run scripts, but not fetch. A chunk leaves its data on its element.
 * @param {string} name @returns {Promise<unknown>}
 */
export function runScript(name) {
  const url = `${document.body.dataset.folder}${name}.js`;
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    const finish = () => {
      clearTimeout(timer);
      script.remove();
      if ("chunk" in script) resolve(script.chunk);
      else reject(new Error(`${url} did not load.`));
    };
    const timer = setTimeout(finish, CHUNK_PATIENCE_MS);
    document.head.append(Object.assign(script, { src: url, onload: finish, onerror: finish }));
  });
}

/**
 * The tree, with a typed array in place of each packed one.
 * @param {any} node @returns {Promise<any>}
 */
export async function unpack(node) {
  if (node === null || typeof node !== "object" || typeof node[0] === "number") return node;
  if ("packed" in node) return unpackArray(node);
  await Promise.all(Object.keys(node).map(async (key) => (node[key] = await unpack(node[key]))));
  return node;
}

/** @param {Packed} array */
async function unpackArray({ packed, size }) {
  const text = atob(packed);
  const deflated = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) deflated[i] = text.charCodeAt(i);
  const stream = new Response(deflated).body?.pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Int8Array(await new Response(stream).arrayBuffer());
  for (let i = 1; i < bytes.length; i++) bytes[i] += bytes[i - 1];
  const count = bytes.length / size;
  const bits = new Uint32Array(count);
  for (let plane = 0; plane < size; plane++) {
    const shift = 8 * (4 - size + plane);
    for (let i = 0; i < count; i++) bits[i] |= (bytes[plane * count + i] & 255) << shift;
  }
  return new Float32Array(bits.buffer);
}
