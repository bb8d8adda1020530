import { demand } from "./access.ts";
import type { Change } from "./git_formats.ts";
import { type NewThread, threadFields } from "./issues.ts";
import { DEFAULT_BRANCH, record, Refusal, register } from "./state.ts";
import type { Hub, Issue, Pull } from "./state.ts";

export interface NewPull extends NewThread {
  head: string;
  base: string;
  draft?: boolean;
  /** The head commit, where the branch is a fork's. */
  forkSha?: string;
}

export function createPull(hub: Hub, author: string, given: NewPull): Pull {
  const { base, forkSha } = given;
  const head = given.head.replace(`${hub.owner}:`, "");
  const headSha = forkSha ?? hub.branches.get(head), baseSha = hub.branches.get(base);
  if (!headSha) throw new Refusal(422, "Head sha can't be blank, Head ref must be a branch");
  if (!baseSha) throw new Refusal(422, "Base sha can't be blank, Base ref must be a branch");
  if (!forkSha) checkUnique(hub, head, base);
  if (hub.git.contains(baseSha, headSha)) throw new Refusal(422, `No commits between ${base} and ${head}`);
  const pull = register<Pull>(hub, "PR", {
    ...threadFields(hub, author, given),
    kind: "pull",
    state: "open",
    head,
    base,
    headSha,
    baseSha,
    draft: given.draft ?? false,
    fork: forkSha !== undefined,
    closes: [],
    reviewRequests: [],
    reviews: [],
    reviewThreads: [],
  });
  hub.threads.set(pull.number, pull);
  hub.openPulls.add(pull);
  setHead(hub, pull, headSha);
  relink(hub, pull);
  return pull;
}

function checkUnique(hub: Hub, head: string, base: string): void {
  if (![...hub.openPulls].some((pull) => !pull.fork && pull.head === head && pull.base === base)) return;
  const message = `A pull request already exists for ${hub.owner}:${head}.`;
  throw new Refusal(422, message, { resource: "PullRequest", code: "custom", message });
}

export function setHead(hub: Hub, pull: Pull, sha: string): void {
  pull.headSha = sha;
  pull.baseSha = baseTip(hub, pull);
  hub.git.setPullHead(pull.number, sha);
  hub.changed();
}

export function baseTip(hub: Hub, pull: Pull): string {
  return (pull.state === "open" && hub.branches.get(pull.base)) || pull.baseSha;
}

/** Undefined once the branch is deleted. A fork's never moves. */
export function headTip(hub: Hub, pull: Pull): string | undefined {
  return pull.fork ? pull.headSha : hub.branches.get(pull.head);
}

export function changesOf(hub: Hub, pull: Pull): Change[] {
  return hub.git.changes(baseTip(hub, pull), pull.headSha);
}

export function isMergeable(hub: Hub, pull: Pull): boolean {
  return hub.git.mergedTree(baseTip(hub, pull), pull.headSha) !== undefined;
}

/** What the APIs say of that. GitHub works it out in the background, so whoever asks first is not told. */
export function mergeability(hub: Hub, pull: Pull): boolean | undefined {
  if (pull.state !== "open") return undefined;
  const of = hub.repo.slowMergeability ? `${baseTip(hub, pull)} ${pull.headSha}` : "";
  if (pull.mergeTest?.of !== of) pull.mergeTest = { of, askedIn: hub.requests };
  const isKnown = pull.mergeTest.askedIn < hub.requests || (!of && pull.madeAt === 0);
  return isKnown ? isMergeable(hub, pull) : undefined;
}

/** The issues that a text names with a closing keyword. */
export function closedBy(hub: Hub, text: string): Issue[] {
  const closing = new RegExp(`\\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\\s+(?:${hub.slug})?#(\\d+)\\b`, "gi");
  const named = [...text.matchAll(closing)].map((match) => hub.threads.get(Number(match[1])));
  return [...new Set(named)].filter((thread) => thread?.kind === "issue");
}

/** Links the issues that merging would close. Only a pull request to the default branch closes any. */
export function relink(hub: Hub, pull: Pull): void {
  for (const issue of pull.closes) issue.closers.delete(pull);
  const prose = pull.body.replace(/```[^]*?```|`[^`\n]*`/g, "");
  pull.closes = pull.base === DEFAULT_BRANCH ? closedBy(hub, prose) : [];
  for (const issue of pull.closes) issue.closers.add(pull);
}

export function retarget(hub: Hub, actor: string, pull: Pull, base: string, type = "BaseRefChangedEvent"): void {
  demand(hub, actor, "push", "UpdatePullRequest", pull);
  if (base === pull.base) return;
  if (pull.state !== "open") throw new Refusal(422, "Cannot change the base branch of a closed pull request.");
  const sha = hub.branches.get(base);
  if (!sha) throw new Refusal(422, `Proposed base branch '${base}' was not found`);
  if (hub.git.contains(sha, pull.headSha)) {
    throw new Refusal(422, `There are no new commits between base branch '${base}' and head branch '${pull.head}'`);
  }
  record(hub, pull, type, actor, {
    previousRefName: pull.base,
    currentRefName: base,
    oldBase: pull.base,
    newBase: base,
  });
  Object.assign(pull, { base, baseSha: sha });
  relink(hub, pull);
}

export function setDraft(hub: Hub, actor: string, pull: Pull, draft: boolean): void {
  demand(hub, actor, "push", "UpdatePullRequest", pull);
  if (pull.draft === draft) return;
  pull.draft = draft;
  record(hub, pull, draft ? "ConvertToDraftEvent" : "ReadyForReviewEvent", actor);
}

export function endPull(hub: Hub, actor: string, pull: Pull, state: "closed" | "merged"): void {
  record(hub, pull, "ClosedEvent", actor, { stateReason: undefined });
  Object.assign(pull, { state, closedAt: pull.updatedAt, queued: false });
  hub.openPulls.delete(pull);
}

export function closePull(hub: Hub, actor: string, pull: Pull): void {
  demand(hub, actor, "triage", "ClosePullRequest", pull);
  if (pull.state === "merged") throw new Refusal(422, "Could not close the pull request: it is merged.");
  if (pull.state === "open") endPull(hub, actor, pull, "closed");
}

export function reopenPull(hub: Hub, actor: string, pull: Pull): void {
  demand(hub, actor, "triage", "ReopenPullRequest", pull);
  if (pull.state === "open") return;
  const refuse = (why: string) => new Refusal(422, `state cannot be changed. ${why}`);
  const tip = headTip(hub, pull);
  if (pull.state === "merged") throw refuse("The pull request has been merged.");
  if (!hub.branches.has(pull.base)) throw refuse(`The ${pull.base} branch has been deleted.`);
  if (!tip) throw refuse(`The ${pull.head} branch has been deleted.`);
  if (!hub.git.contains(tip, pull.headSha)) throw refuse(`The ${pull.head} branch was force-pushed or recreated.`);
  if (!pull.fork) checkUnique(hub, pull.head, pull.base);
  record(hub, pull, "ReopenedEvent", actor, { stateReason: undefined });
  Object.assign(pull, { state: "open", closedAt: undefined });
  hub.openPulls.add(pull);
  setHead(hub, pull, tip);
}
