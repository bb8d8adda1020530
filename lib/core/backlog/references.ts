import { anyOf, sequenceOf } from "../../base/text/pattern.ts";
import { sameName } from "../../base/text/words.ts";
import type { Reference } from "./snapshot.ts";

/** `#3`, `GH-3`, `acme/lib#3` or `https://github.com/acme/lib/issues/3`, within GitHub's own lengths for names. */
export const REFERENCE = sequenceOf({
  prefix: anyOf({
    bare: /(?<![a-z\d&])(?:(?:issue|pr)?#|gh-)/,
    named: /(?<![\w/.])\w[\w-]{0,38}\/[\w.-]{1,100}#/,
    linked: /https?:\/\/[\w.-]{1,100}\/[\w-]{1,39}\/[\w.-]{1,100}\/(?:issues|pull)\//,
  }),
  digits: /[1-9]\d{0,8}(?![a-z\d])/,
}, "i");

/** The distinct issues that some matches of `REFERENCE` name. */
export function parseReferences(texts: readonly string[], ownRepo: string): Reference[] {
  const references = texts.map((text) => {
    const repo = /([^/]+\/[^/]+)(?:#|\/(?:issues|pull)\/)\d+$/i.exec(text)?.[1];
    const number = Number(/\d+$/.exec(text)![0]);
    return repo && !sameName(repo, ownRepo) ? { repo, number } : { number };
  });
  return distinct(references);
}

/** The first of each name. */
export function distinct<T extends Reference>(references: readonly T[]): T[] {
  return [...Map.groupBy(references, (each) => nameOf(each).toLowerCase()).values()].map(([first]) => first!);
}

/** The numbers of those that are in this repository. */
export function localNumbers(references: readonly Reference[]): number[] {
  return references.filter(({ repo }) => !repo).map(({ number }) => number);
}

/** `#3` or `acme/lib#3`. */
export function nameOf({ repo = "", number }: Reference): string {
  return `${repo}#${number}`;
}
