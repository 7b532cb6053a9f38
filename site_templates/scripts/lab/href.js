// The address that opens the lab ready set. docs/lab.md describes its keys.

export const LINK_VERSION = "2";

/** Keys and values after a version, kept readable. @param {Record<string, unknown>} values */
export function linkQuery(values) {
  return Object.entries({ v: LINK_VERSION, ...values })
    .filter(([, value]) => value !== null && value !== undefined)
    .map(([name, value]) => {
      const text = name === "width" ? String(value) || "0" : String(value);
      return `${name}=${encodeURIComponent(text).replaceAll("%2C", ",")}`;
    })
    .join("&");
}
