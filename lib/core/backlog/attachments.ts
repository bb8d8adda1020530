/** The images that an issue's text shows. Only those that were uploaded to GitHub are fetched, and only from there. */

export interface Image {
  mediaType: string;
  bytes: Uint8Array;
}

/** The model's API takes 5 MB an image, in base64. */
export const IMAGE_LIMITS = { count: 5, bytes: 3_500_000 };

const SHOWN = /!\[[^\]]{0,500}\]\(<?([^\s)>]+)|<img\b[^>]{0,500}?\bsrc=["']?([^\s"'>]+)/gi;
const GUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const UPLOAD =
  /^https:\/\/(?:github\.com\/(?:user-attachments|[\w.-]+\/[\w.-]+)\/assets|user-images\.githubusercontent\.com)\//;
const SERVED = /https:\/\/(?:private-)?user-images\.githubusercontent\.com\/[^\s"'<>]+/g;
const SIGNATURES: Record<string, RegExp> = {
  "image/png": /^\x89PNG/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8/,
  "image/webp": /^RIFF[^]{4}WEBP/,
};

/** The distinct addresses of the images in some Markdown. */
export function imagesIn(markdown: string): string[] {
  return [...new Set(markdown.matchAll(SHOWN).map(([, link, tag]) => link ?? tag!))];
}

/** What tells an upload from any other. Undefined for an image that lies elsewhere. */
export function uploadId(address: string): string | undefined {
  return UPLOAD.test(address) ? GUID.exec(address)?.[0] : undefined;
}

/** Where GitHub serves an upload, by the page that it rendered. That address is signed, and needs no token. */
export function servedAt(id: string, html: string): string | undefined {
  // The page holds outsiders' comments too, so the id has to be in the file's own name.
  const named = new RegExp(`^https://[^/]+/\\d+/\\d+-${id}\\.\\w+(?:\\?|$)`);
  return html.match(SERVED)?.find((address) => named.test(address))?.replaceAll("&amp;", "&");
}

/** Undefined for what a model cannot look at. */
export function imageOf(bytes: Uint8Array): Image | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  const mediaType = Object.keys(SIGNATURES).find((type) => SIGNATURES[type]!.test(start));
  return mediaType ? { mediaType, bytes } : undefined;
}
