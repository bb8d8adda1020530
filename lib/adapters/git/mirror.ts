import { complaintOf } from "./git.ts";
import type { Origin } from "./origin.ts";

/** Fast-forwards the checkout's own branch to origin's commit. Returns why it could not; it never forces anything. */
export async function fastForward(origin: Origin, branch: string, commit: string): Promise<string | undefined> {
  const { checkout } = origin;
  const ref = `refs/heads/${branch}`;
  const listing = await checkout.git(["for-each-ref", "--format=%(refname) %(objectname) %(HEAD)", ref]);
  const [, local, current] = listing.split("\n").map((line) => line.split(" ")).find(([name]) => name === ref) ?? [];
  if (local === undefined || local === commit) return undefined;
  if (!await checkout.contains(commit, local)) return `it has commits that origin lacks`;
  const args = current === "*"
    ? ["merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", commit]
    : ["fetch", "--quiet", "--no-write-fetch-head", ".", `${commit}:${ref}`];
  // Git LFS may have files to download.
  const config = await origin.config();
  const output = await checkout.inTurn(() => checkout.tryGit(args, { config }));
  return output.code === 0 ? undefined : complaintOf(output);
}
