import { fatal } from "../../base/stop.ts";
import type { Checkout } from "./checkout.ts";
import { commitTree } from "./restamp.ts";
import type { Identity } from "./workspace_config.ts";

/** Makes a commit that writes these files, from objects alone: the checkout's files, index and refs stay as they are. */
export async function commitFiles(
  checkout: Checkout,
  parent: string,
  files: ReadonlyMap<string, string>,
  message: string,
  identity: Identity,
): Promise<string> {
  let tree = `${parent}^{tree}`;
  for (const [path, text] of files) {
    tree = await withFile(
      checkout,
      tree,
      path.split("/"),
      await checkout.git(["hash-object", "-w", "--stdin"], { stdin: text }),
    );
  }
  return await commitTree(checkout, tree, [parent], `${message}\n`, identity);
}

async function withFile(checkout: Checkout, tree: string | undefined, path: string[], blob: string): Promise<string> {
  const [name, ...rest] = path;
  // Quoted, a name that is not UTF-8 comes back from mktree as it was.
  const listing = tree ? await checkout.git(["ls-tree", tree], { config: [["core.quotePath", "true"]] }) : "";
  const { same = [], others = [] } = Object.groupBy(
    listing.split("\n").filter(Boolean),
    (entry) => entry.endsWith(`\t${name}`) ? "same" : "others",
  );
  const [, type = "tree", id] = same[0]?.split(/\s/) ?? [];
  if (rest.length > 0 && type !== "tree") throw fatal(`${name} is not a folder.\nMake it one, then try again.`);
  const entry = rest.length > 0 ? `040000 tree ${await withFile(checkout, id, rest, blob)}` : `100644 blob ${blob}`;
  return checkout.git(["mktree", "--missing"], { stdin: [...others, `${entry}\t${name}`, ""].join("\n") });
}
