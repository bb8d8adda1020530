import { oneWord } from "./footer.ts";

/** What an issue was filed for. It lies in the body, so that it outlasts a change of title. */
export interface Marker {
  source: string;
  key: string;
}

const MARKER = /^<!-- polako:item=(\S+)\/(\w+)(?: at=\w+)? -->[ \t]*$/gm;

export function itemMarker({ source, key }: Marker): string {
  return `<!-- polako:item=${oneWord(source)}/${key} -->`;
}

export function parseMarker(body: string): Marker | undefined {
  const [, source, key] = [...body.matchAll(MARKER)].at(-1) ?? [];
  return source && key ? { source, key } : undefined;
}
