import { isTrusted } from "../../core/backlog/policy.ts";
import type { Issue, PullDetail, Snapshot } from "../../core/backlog/snapshot.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { count } from "../../base/text/words.ts";

/** Tells the operator how many comments on an issue, and on its pull request, the agent will not see. */
export function sayLeftOut({ log, policy }: Shift, snapshot: Snapshot, issue: Issue, pull?: PullDetail): void {
  const onIssue = snapshot.threads.get(issue.number)?.comments ?? [];
  const onPull = pull ? [pull.comments, pull.reviews, ...pull.unresolved.map(({ comments }) => comments)].flat() : [];
  const leftOut = [...onIssue, ...onPull].filter(({ author, body }) => body && !isTrusted(author, snapshot, policy));
  if (leftOut.length === 0) return;
  const whose = "people without write access, or bots that trustedBots does not name";
  log.say(`#${issue.number} leaving out ${count(leftOut.length, "comment")} from ${whose}`);
}
