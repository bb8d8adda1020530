import { fatal } from "../../base/stop.ts";
import type { Commit } from "../../core/attempt/defects.ts";
import type { Range } from "../../engine/ports/git.ts";
import type { Checkout } from "./checkout.ts";
import { complaintOf } from "./git.ts";
import { objectsOf } from "./objects.ts";
import type { Identity } from "./workspace_config.ts";

/** What is read of each commit, with git's placeholder for it. */
const FIELDS: Commit = { id: "%H", tree: "%T", parents: "%P", name: "%an", email: "%ae", date: "%aI", message: "%B" };

/**
 * Makes the commits that are about to be published again, where the operator signs or a message needs changing.
 * The `dropped` files, which the head lacks, go from each. The head's tree stays as it is,
 * so what is pushed is what the gate passed. Returns the new head.
 */
export async function restamp(
  checkout: Checkout,
  range: Range,
  committer: Identity,
  reword: (message: string) => string,
  dropped: readonly string[] = [],
): Promise<string> {
  const objects = objectsOf(checkout);
  const remade = new Map<string, string>();
  for (const { id, name, email, date, ...old } of await commitsIn(checkout, range)) {
    const parents = old.parents.split(" ").filter(Boolean).map((parent) => remade.get(parent) ?? parent);
    const message = reword(old.message);
    const tree = dropped.length > 0
      ? await objects.treeOf(await objects.mix(id, new Map(dropped.map((path) => [path, undefined]))))
      : old.tree;
    const isSame = message === old.message && tree === old.tree && parents.join(" ") === old.parents;
    if (isSame && !checkout.isOn("commit.gpgsign")) continue;
    const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
    remade.set(id, await commitTree(checkout, tree, parents, message, committer, author));
  }
  return remade.get(range.head) ?? range.head;
}

export async function commitsIn(checkout: Checkout, { head, published }: Range): Promise<Commit[]> {
  const names = Object.keys(FIELDS);
  const format = `--format=${Object.values(FIELDS).join("%x00")}`;
  const revisions = [head, ...published.map((commit) => `^${commit}`), "--"];
  const values = (await checkout.git(["log", "--reverse", "--topo-order", "-z", format, ...revisions])).split("\0");
  return Array.from(
    { length: Math.floor(values.length / names.length) },
    (_, row) => Object.fromEntries(names.map((name, column) => [name, values[row * names.length + column]])) as Commit,
  );
}

/** Makes a commit object, signed if the operator signs. It moves no ref. */
export async function commitTree(
  checkout: Checkout,
  tree: string,
  parents: readonly string[],
  message: string,
  { name, email }: Identity,
  author: Record<string, string> = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email },
): Promise<string> {
  const signs = checkout.isOn("commit.gpgsign");
  const args = ["commit-tree", ...(signs ? ["-S"] : []), ...parents.flatMap((parent) => ["-p", parent]), tree];
  const env = { ...author, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
  const output = await checkout.tryGit(args, { stdin: message, env, limit: 30_000 });
  if (output.code === 0) return output.stdout.trim();
  const fix = signs ? "\nUnlock your signing key in its agent, so that git commit -S needs no keyboard." : "";
  throw fatal(`git cannot ${signs ? "sign" : "make"} a commit: ${complaintOf(output)}${fix}`);
}
