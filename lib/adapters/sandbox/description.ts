/** What a confined command can reach. What no rule covers is not there. */
export interface Description {
  rules: Rule[];
  cwd: string;
  network: Network;
  /** It runs on a terminal that was made for it, and may take control of that. */
  hasTerminal?: boolean;
}

export type Network =
  | { kind: "open" | "none" }
  /** Loopback alone. Where that is the machine's own, `closed` are the ports of other programs. */
  | { kind: "loopback"; closed: number[] };

/** Paths are real: none leads through a symbolic link. The rule with the longest path decides. */
export type Rule =
  /** An empty, unwritable folder. */
  | { access: "hidden"; path: string }
  /** An empty folder, whose contents go when the command ends. */
  | { access: "scratch"; path: string }
  /** A credential or socket, covered wherever it would otherwise show. */
  | { access: "masked"; path: string; folder: boolean }
  /** `from` is where it lies outside, if elsewhere. */
  | { access: "read" | "write" | "socket"; path: string; from?: string }
  /** A symbolic link on the way to something that shows. */
  | { access: "link"; path: string; target: string };

/** Whether `path` is `folder` or lies in it. */
export function within(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? "/" : `${folder}/`);
}

/** The rules that have an effect, outermost first. Of two for one path, the later wins. */
export function settle(rules: readonly Rule[]): Rule[] {
  const unique = [...new Map(rules.map((rule) => [rule.path, rule])).values()];
  const kept: Rule[] = [];
  for (const rule of unique.sort((a, b) => a.path.length - b.path.length)) {
    if (matters(rule, accessAt(kept, rule.path))) kept.push(rule);
  }
  return kept;
}

export function accessAt(settled: readonly Rule[], path: string): Rule["access"] {
  return settled.findLast((rule) => within(path, rule.path))?.access ?? "hidden";
}

function matters(rule: Rule, around: Rule["access"]): boolean {
  // A mount point in a writable folder could be swapped for a link. Only a folder made for this command has one.
  if (around === "write") return "from" in rule;
  if (around === "link") return false;
  switch (rule.access) {
    case "masked":
      return around === "read" || around === "socket";
    case "read":
      return around !== "read" || "from" in rule;
    case "link":
      return around !== "read";
    case "hidden":
      return around !== "hidden";
    default:
      return true;
  }
}
