import { isOverruled } from "../../core/backlog/history.ts";
import { hasLabel, NEEDS_HUMAN } from "../../core/backlog/labels.ts";
import { type Policy, pullOf } from "../../core/backlog/policy.ts";
import type { Pull, Snapshot } from "../../core/backlog/snapshot.ts";
import { deliveredBy } from "../../core/backlog/stack.ts";

/** What GitHub says of an issue's work. `closed` is an issue that is over with nothing merged for it. */
export type Fate = { why: string } & ({ kind: "merged"; pull: Pull } | { kind: "closed" | "unfinished" });

export function fateOfIssue(number: number, snapshot: Snapshot, policy: Policy): Fate {
  const unfinished = (why: string): Fate => ({ kind: "unfinished", why });
  const [issue, pull] = [snapshot.issues.get(number), pullOf(number, snapshot, policy)];
  if (pull?.state === "open") return unfinished(`its pull request #${pull.number} is open`);
  if (issue && hasLabel(issue, NEEDS_HUMAN)) return unfinished(`#${number} is parked`);
  if (issue && pull && isOverruled(issue, pull)) return unfinished(`#${number} was taken up again`);
  if (pull && deliveredBy(number, snapshot, policy)) return { kind: "merged", pull, why: `#${pull.number} was merged` };
  if (pull?.state === "merged") return unfinished(`#${pull.number} was merged into a stack that has not landed`);
  if (pull) return unfinished(`#${pull.number} was closed unmerged`);
  return issue ? unfinished(`#${number} is open`) : { kind: "closed", why: "no pull request was merged for it" };
}
