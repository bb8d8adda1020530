import type { MergeStyle } from "../scenario.ts";
import { demand } from "./access.ts";
import type { Bare } from "./bare.ts";
import { deleteBranch, markMerged, noticePush } from "./branches.ts";
import { combinedState, hasPassed } from "./checks.ts";
import type { Commit } from "./git_formats.ts";
import { baseTip, isMergeable, mergeability } from "./pulls.ts";
import { reviewDecision } from "./reviews.ts";
import { demandsOn } from "./rules.ts";
import { DEFAULT_BRANCH, type Hub, type Pull, Refusal } from "./state.ts";

export interface MergeOptions {
  title?: string | null;
  body?: string | null;
  expectedHead?: string | null;
  /** An administrator sets the rules aside. */
  bypass?: boolean;
}

export function mergePull(hub: Hub, actor: string, pull: Pull, style: MergeStyle, options: MergeOptions = {}): void {
  demand(hub, actor, "push", "MergePullRequest");
  const { git } = hub, base = baseTip(hub, pull), head = pull.headSha;
  if (pull.draft) throw new Refusal(405, "Pull Request is still a draft");
  if (options.expectedHead && options.expectedHead !== head) {
    throw new Refusal(409, "Head branch was modified. Review and try the merge again.");
  }
  const tree = pull.state === "open" && git.mergedTree(base, head);
  if (!tree) throw new Refusal(405, "Pull Request is not mergeable");
  const isUnqueued = demandsOn(hub, pull.base).queue && !pull.queued;
  const obstacle = isUnqueued ? "Changes must be made through the merge queue" : obstacleTo(hub, pull);
  if (obstacle && !hub.seeding && !options.bypass) throw new Refusal(405, obstacle);

  const message = (title: string, body: string) => `${options.title ?? title}\n\n${options.body ?? body}`.trim();
  const own = git.commits(base, head).filter(({ parents }) => parents.length < 2);
  const sha = {
    merge: () => {
      const title = `Merge pull request #${pull.number} from ${hub.owner}/${pull.head}`;
      return git.commitTree(tree, [base, head], message(title, pull.title), actor);
    },
    squash: () => {
      const body = own.map((commit) => `* ${commit.message}`).join("\n\n");
      return git.commitTree(tree, [base], message(`${pull.title} (#${pull.number})`, body), pull.author);
    },
    rebase: () => own.reduce((onto, commit) => cherryPick(git, onto, commit), base),
  }[style]();

  if (!git.moveBranch(pull.base, base, sha)) {
    throw new Refusal(405, "Base branch was modified. Review and try the merge again.");
  }
  pull.baseSha = base;
  markMerged(hub, actor, pull, sha);
  noticePush(hub, actor);
  if (hub.repo.deleteBranchOnMerge && !pull.fork && pull.head !== DEFAULT_BRANCH) {
    deleteBranch(hub, actor, pull.head, pull.base);
  }
}

function cherryPick(git: Bare, onto: string, { sha, parents, author, message }: Commit): string {
  // Giving the target's tree the commit's own parent makes that parent the merge base.
  const sibling = git.commitTree(git.commit(onto).tree, parents, "sibling", "GitHub");
  const tree = git.mergedTree(sibling, sha);
  if (!tree) throw new Refusal(405, "This branch can't be rebased");
  return git.commitTree(tree, [onto], message, author.name, author.email);
}

export function enqueue(hub: Hub, actor: string, pull: Pull): void {
  demand(hub, actor, "push", "EnqueuePullRequest");
  const obstacle = isMergeable(hub, pull) ? obstacleTo(hub, pull) : "Pull Request is not mergeable";
  if (obstacle) throw new Refusal(422, obstacle);
  pull.queued = true;
}

function isBehind(hub: Hub, pull: Pull): boolean {
  const { upToDate, queue } = demandsOn(hub, pull.base);
  return upToDate && !queue && !hub.git.contains(pull.headSha, baseTip(hub, pull));
}

/** The first of its base's rules that a pull request does not meet. */
function obstacleTo(hub: Hub, pull: Pull): string | undefined {
  const { checks, resolvedThreads, signatures } = demandsOn(hub, pull.base), { git } = hub;
  const missing = checks.find((name) => !hasPassed(hub, pull.headSha, name));
  if (missing) return `Required status check "${missing}" is expected.`;
  if (isBehind(hub, pull)) return "Head branch is out of date.";
  if ((reviewDecision(hub, pull) ?? "APPROVED") !== "APPROVED") return "An approving review is required.";
  if (resolvedThreads && pull.reviewThreads.some(({ resolved }) => !resolved)) return "All comments must be resolved.";
  const isUnsigned = signatures && git.commits(baseTip(hub, pull), pull.headSha).some(({ isSigned }) => !isSigned);
  return isUnsigned ? "Commits must have verified signatures." : undefined;
}

export function mergeState(hub: Hub, pull: Pull): string {
  const isClean = mergeability(hub, pull);
  if (!isClean) return isClean === undefined ? "UNKNOWN" : "DIRTY";
  if (isBehind(hub, pull)) return "BEHIND";
  if (obstacleTo(hub, pull)) return "BLOCKED";
  return combinedState(hub.checks.get(pull.headSha) ?? []) === "SUCCESS" ? "CLEAN" : "UNSTABLE";
}
