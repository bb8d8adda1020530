import type { MergeStyle } from "../scenario.ts";
import { demand } from "./access.ts";
import type { Bare } from "./bare.ts";
import { deleteBranch, markMerged, noticePush } from "./branches.ts";
import { isGreen } from "./checks.ts";
import type { Commit } from "./git_output.ts";
import { baseTip, isMergeable } from "./pulls.ts";
import { reviewDecision } from "./reviews.ts";
import { DEFAULT_BRANCH, type Hub, OWNER, protectionOf, type Pull, Refusal } from "./state.ts";

export interface MergeOptions {
  title?: string | null;
  body?: string | null;
  expectedHead?: string | null;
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

  const message = (title: string, body: string) => `${options.title ?? title}\n\n${options.body ?? body}`.trim();
  const own = git.commits(base, head).filter(({ parents }) => parents.length < 2);
  const sha = {
    merge: () => {
      const title = `Merge pull request #${pull.number} from ${OWNER}/${pull.head}`;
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

function cherryPick(git: Bare, onto: string, { sha, author, message }: Commit): string {
  // Giving the target's tree the commit's own parent makes that parent the merge base.
  const sibling = git.commitTree(`${onto}^{tree}`, [`${sha}^`], "sibling", "GitHub");
  const tree = git.mergedTree(sibling, sha);
  if (!tree) throw new Refusal(405, "This branch can't be rebased");
  return git.commitTree(tree, [onto], message, author.name, author.email);
}

export function mergeState(hub: Hub, pull: Pull): string {
  if (pull.state !== "open") return "UNKNOWN";
  if (!isMergeable(hub, pull)) return "DIRTY";
  const required = protectionOf(hub, pull.base);
  const passed = (name: string) => hub.checks.get(pull.headSha)?.some((c) => c.name === name && c.state === "success");
  if (required?.reviews && reviewDecision(hub, pull) !== "APPROVED") return "BLOCKED";
  if (required?.checks?.some((name) => !passed(name))) return "BLOCKED";
  return isGreen(hub, pull.headSha) ? "CLEAN" : "UNSTABLE";
}
