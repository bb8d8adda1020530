import { dirname, isAbsolute, join, resolve } from "node:path";
import { ifReadable } from "../../base/system/look.ts";
import type { Rule } from "./description.ts";

export interface Trace {
  real: string;
  links: Rule[];
}

const MAX_LINKS = 40;

/** Where a path really leads, whether or not it exists, and the links on the way there. */
export function trace(path: string): Trace {
  const links: Rule[] = [];
  const ahead = resolve(path).split("/");
  let real = "/";
  while (ahead.length > 0) {
    real = join(real, ahead.shift()!);
    const target = links.length < MAX_LINKS ? linkTarget(real) : undefined;
    if (target === undefined) continue;
    links.push({ access: "link", path: real, target });
    ahead.unshift(...target.split("/"));
    real = isAbsolute(target) ? "/" : dirname(real);
  }
  return { real, links };
}

function linkTarget(path: string): string | undefined {
  return ifReadable(() => Deno.lstatSync(path).isSymlink ? Deno.readLinkSync(path) : undefined);
}

export function realOf(path: string): string {
  return trace(path).real;
}

/** The rules that make a path usable under the name that it was given. */
export function opened(access: "read" | "write" | "socket", path: string): Rule[] {
  const { real, links } = trace(path);
  return [...links, { access, path: real }];
}
