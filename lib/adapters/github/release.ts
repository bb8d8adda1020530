/** Taking `in-progress` off an issue. */
import { regardless } from "../../base/system/interrupt.ts";
import { IN_PROGRESS } from "../../core/backlog/labels.ts";
import type { Repository } from "../../core/backlog/snapshot.ts";
import type { Client } from "./client.ts";
import { gh } from "./gh.ts";

type Labels = Pick<Repository, "labels">;

/** The mutation that does it, to go into a request that is made anyway. Empty if there is nothing to do. */
export function releaseOf({ labels }: Labels, issueId: string | undefined): string {
  const label = labels.get(IN_PROGRESS);
  if (!issueId || !label) return "";
  const input = `labelableId: ${JSON.stringify(issueId)}, labelIds: ${JSON.stringify([label])}`;
  return `released: removeLabelsFromLabelable(input: { ${input} }) { clientMutationId }`;
}

/** In a request of its own. It is tried once and briefly, as it also runs after an interrupt. */
export async function release(client: Client, repo: Labels, issueId: string): Promise<void> {
  const mutation = releaseOf(repo, issueId);
  if (!mutation) return;
  const stdin = JSON.stringify({ query: `mutation Release { ${mutation} }`, variables: {} });
  await gh([...client.api, "graphql", "--input", "-"], { stdin, signal: regardless, limit: 5_000 });
}
