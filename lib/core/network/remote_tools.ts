/** A model's API can fetch a URL for its caller, which would lead past the proxy. */

/** Every string of a JSON text, in order. Unlike a parser, this also sees a key that is given twice. */
const STRINGS = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g;
/** Longer than any `type`, even with each of its characters escaped. */
const MAX_TYPE = 1_000;

/** The first `type` in a request's JSON that starts with one of these words, or of `urlKeys` that names an address. Throws if the text is not JSON. */
export function remoteToolIn(
  body: string,
  types: readonly string[],
  urlKeys: readonly string[] = [],
): string | undefined {
  JSON.parse(body);
  let [key, end] = ["", 0];
  for (const { 0: token, 1: colon, index } of body.matchAll(STRINGS)) {
    const text: string = token.length < MAX_TYPE ? JSON.parse(token.replace(/\s*:$/, "")) : "";
    const owner = key && !colon && body.slice(end, index).trim() === "" ? key : "";
    if (owner === "type" && types.some((type) => text.startsWith(type))) return text;
    if (urlKeys.includes(owner) && !token.startsWith('"data:')) return owner;
    [key, end] = [colon ? text : "", index + token.length];
  }
  return undefined;
}
