import type { Exchange, Front } from "./github/front.ts";
import { type Hub, type Pull, pullsOf, type Thread } from "./github/state.ts";
import type { Run } from "./model/script.ts";

export type Report = ReturnType<typeof report>;

/** A snapshot of everything that has happened on the stage, as plain data. */
export function report(hub: Hub, front: Front, runs: Run[]) {
  return {
    ...repositoryReport(hub),
    others: Object.fromEntries(hub.world.slice(1).map((other) => [other.slug, repositoryReport(other)])),
    runs: structuredClone(runs),
    requests: front.requests.map(withoutBody),
    git: front.git.map(withoutBody),
    /** What was asked of the stand-in that it lacks or failed at. */
    gaps: [...hub.gaps],
  };
}

function repositoryReport(hub: Hub) {
  const threads = [...hub.threads.values()].sort((a, b) => a.number - b.number);
  return {
    issues: threads.filter((thread) => thread.kind === "issue").map((issue) => ({
      ...threadReport(issue),
      stateReason: issue.stateReason ?? null,
      parent: issue.parent?.number ?? null,
      subIssues: issue.subIssues.map((child) => child.number),
      blockedBy: issue.blockedBy.map(({ number, foreign }) => foreign ? `${foreign}#${number}` : number),
    })),
    pulls: pullsOf(hub).sort((a, b) => a.number - b.number).map((pull) => pullReport(hub, pull)),
    labels: [...hub.labels.values()].map((label) => label.name),
    branches: Object.fromEntries([...hub.branches].map(([name, sha]) => [name, { sha, files: hub.git.files(sha) }])),
  };
}

const withoutBody = ({ body: _body, ...rest }: Exchange) => rest;
const remark = ({ author, body }: { author: string; body: string }) => ({ author, body });

function threadReport({ number, title, body, state, author, labels, assignees, milestone, comments }: Thread) {
  return {
    ...{ number, title, body, state, author },
    labels: labels.map(({ name }) => name),
    assignees: [...assignees],
    milestone: milestone?.title ?? null,
    comments: comments.map(remark),
  };
}

function pullReport(hub: Hub, pull: Pull) {
  return {
    ...threadReport(pull),
    head: pull.head,
    base: pull.base,
    sha: pull.headSha,
    draft: pull.draft,
    fork: pull.fork,
    merged: pull.state === "merged",
    mergeCommit: pull.merge?.sha ?? null,
    checks: (hub.checks.get(pull.headSha) ?? []).map(({ name, state }) => ({ name, state })),
    statuses: (hub.checks.get(pull.headSha) ?? []).filter(({ kind }) => kind === "status")
      .map(({ name, state, summary }) => ({ context: name, state, description: summary })),
    reviewRequests: [...pull.reviewRequests],
    reviews: pull.reviews.map((review) => ({ ...remark(review), state: review.state.toLowerCase() })),
    reviewThreads: pull.reviewThreads.map(({ path, line, resolved, comments }) => ({
      path,
      line,
      resolved,
      comments: comments.map(remark),
    })),
  };
}
