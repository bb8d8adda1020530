import { EFFORTS } from "../../config/options.ts";
import type { Issue, Snapshot } from "./snapshot.ts";

export interface Choice {
  /** Undefined leaves it to Claude Code. */
  value?: string;
  source: "label" | "epic" | "flag" | "issue" | "default";
  warning?: string;
}

const VALID = {
  model: (name: string): boolean => /^[a-z\d][\w.[\]:/-]*$/i.test(name),
  effort: (name: string): boolean => EFFORTS.some((level) => level === name),
};

/** The issue's `model:` or `effort:` label, then its epic's, then the operator's setting. */
export function choose(
  what: "model" | "effort",
  issue: Issue,
  snapshot: Snapshot,
  setting: string | undefined,
): Choice {
  const epic = issue.parent ? snapshot.issues.get(issue.parent) : undefined;
  let warning: string | undefined;
  for (const [source, holder] of [["label", issue], ["epic", epic]] as const) {
    if (!holder) continue;
    const names = holder.labels.map((label) => label.toLowerCase()).filter((label) => label.startsWith(`${what}:`));
    const value = names[0]?.slice(what.length + 1).trim();
    if (value === undefined) continue;
    if (names.length === 1 && value === "default") return { source, warning };
    if (names.length === 1 && VALID[what](value)) return { value, source, warning };
    warning ??= `Ignoring ${names.join(" and ")} on #${holder.number}: keep one valid ${what} label.`;
  }
  return { value: setting || undefined, source: setting ? "flag" : "default", warning };
}
