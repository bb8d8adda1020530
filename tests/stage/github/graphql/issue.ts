import { demandRead } from "../access.ts";
import type { Issue } from "../state.ts";
import { connection, ordered } from "./connection.ts";
import { threadView } from "./thread.ts";
import type { Context, View } from "./view.ts";

const countOpen = (issues: Issue[]) => issues.filter((issue) => issue.state === "open").length;

export function issueView(context: Context, issue: Issue): View {
  const { hub, login, view } = context;
  if (issue.foreign) demandRead(hub, login, "elsewhere");
  const { parent, subIssues, blockedBy, blocking } = issue;
  return Object.assign(threadView(context, issue), {
    __typename: "Issue",
    stateReason: issue.stateReason?.toUpperCase(),
    isPinned: false,
    issueType: null,
    parent: () => parent && view(parent),
    subIssues: connection(() => subIssues, view),
    subIssuesSummary() {
      const total = subIssues.length, completed = total - countOpen(subIssues);
      return { total, completed, percentCompleted: total && Math.floor(100 * completed / total) };
    },
    blockedBy: connection(() => blockedBy, view),
    blocking: connection(() => blocking, view),
    issueDependenciesSummary: () => ({
      blockedBy: countOpen(blockedBy),
      blocking: countOpen(blocking),
      totalBlockedBy: blockedBy.length,
      totalBlocking: blocking.length,
    }),
    closedByPullRequestsReferences: connection(
      ({ includeClosedPrs, orderBy }) =>
        ordered(hub, [...issue.closers].filter((pull) => includeClosedPrs || pull.state !== "closed"), orderBy),
      view,
    ),
  });
}
