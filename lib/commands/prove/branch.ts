import type { Checkout } from "../../adapters/git/checkout.ts";
import { fatal, usage } from "../../base/stop.ts";
import type { Base } from "../../core/backlog/stack.ts";

/** The default branch as this checkout knows it, without asking origin. */
export async function defaultBranchOf(checkout: Checkout): Promise<string | undefined> {
  const { stdout } = await checkout.tryGit(["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"]);
  if (stdout) return stdout.trim().replace("refs/remotes/origin/", "");
  for (const name of ["main", "master", "trunk"]) if ((await tipsOf(checkout, name)).length > 0) return name;
  return undefined;
}

/** Origin's copy of a branch and the local one, as far as they exist. Any other revision is taken as it is. */
export async function tipsOf(checkout: Checkout, name: string): Promise<string[]> {
  const isBranch = /^(?!HEAD$)[\w./-]+$/.test(name);
  const tips = await Promise.all([isBranch && checkout.commit(`refs/remotes/origin/${name}`), checkout.commit(name)]);
  return tips.filter((tip) => typeof tip === "string");
}

export async function headOf(checkout: Checkout, ref: string): Promise<string> {
  const head = (await tipsOf(checkout, ref)).at(-1);
  if (head) return head;
  throw usage(`This checkout has no branch or commit ${JSON.stringify(ref)}.\nCorrect the name, or fetch it first.`);
}

/** Where a commit's own work starts: the latest commit that it shares with the base. */
export async function forkOf(checkout: Checkout, head: string, ref: string, name: string | undefined): Promise<Base> {
  if (!name) {
    throw usage("This checkout has no default branch to compare with.\nPass --base with a branch or a commit.");
  }
  const tips = await tipsOf(checkout, name);
  if (tips.length === 0) {
    throw usage(`This checkout has no branch or commit ${JSON.stringify(name)}.\nCorrect --base, or fetch it first.`);
  }
  const shared = (await Promise.all(tips.map((tip) => checkout.mergeBase(tip, head)))).filter((it) => it !== undefined);
  if (shared.length === 0) {
    throw fatal(`${ref} shares no commit with ${name}.\nIf the clone is shallow, run git fetch --unshallow.`);
  }
  const [first, second] = shared.filter((commit) => commit !== head);
  if (!first) {
    throw usage(
      `${ref} has no commit that ${name} lacks.\nName another branch, or pass --base ${ref}~1 for its last commit.`,
    );
  }
  // A workspace makes a branch of this name, which a revision such as HEAD~1 cannot be.
  const branch = /^(?!HEAD$)\w+(?:[./-]\w+)*$/.test(name) ? name : "base";
  return { name: branch, commit: second && await checkout.contains(second, first) ? second : first };
}
