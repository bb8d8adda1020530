import { classifyChecks } from "../../core/backlog/checks.ts";
import type { Check } from "../../core/backlog/snapshot.ts";
import { type Address, slug } from "../../core/address.ts";
import { PROOF_STATUS } from "../../core/grade.ts";
import type { Client } from "./client.ts";
import { CHECK, nodesOf, type Page, type RawCheck, toCheck } from "./fields.ts";
import { allOf, firstPage, type List } from "./pages.ts";

export interface RawCommit {
  oid: string;
  committedDate: string;
  statusCheckRollup: { state: string; contexts: Page<RawCheck> } | null;
}

interface Run {
  id: number;
  name: string;
  event: string;
}

interface Job {
  id: number;
  name: string;
  status: string;
  conclusion: string | null;
  started_at: string | null;
}

const CHECKS: List = { field: "contexts", node: CHECK };
export const COMMIT = `oid committedDate statusCheckRollup { state ${firstPage(CHECKS)} }`;

/**
 * A commit's checks. No fine-grained token may read a private repository's check runs, so those of GitHub Actions come
 * from its own API, if they are wanted `byName`. `isRefused` says that the token may not see the rollup at all.
 */
export async function readChecks(
  client: Client,
  repo: Address,
  { oid, statusCheckRollup: rollup }: RawCommit,
  { isRefused, byName }: { isRefused: boolean; byName: boolean },
): Promise<Check[]> {
  if (!rollup && !isRefused) return [];
  if (rollup && !rollup.contexts.nodes.includes(null)) {
    const way = [`object(oid: "${oid}")`, "... on Commit", "statusCheckRollup"];
    return (await allOf(client, repo, way, CHECKS, rollup.contexts)).filter(isCi).map(toCheck);
  }
  const seen = [...nodesOf(rollup?.contexts), ...byName ? await jobsOf(client, repo, oid) : []].filter(isCi).map(
    toCheck,
  );
  if ("which" in classifyChecks(seen, 0)) return seen;
  // What stays hidden is green only on the rollup's word, and a failure without a name is beyond repair.
  const state = ["SUCCESS", "PENDING", "EXPECTED"].find((word) => word === rollup?.state) ?? "ACTION_REQUIRED";
  return [...seen, toCheck({ context: "those that this token may not read", state })];
}

const isCi = (check: RawCheck): boolean => !("context" in check && check.context === PROOF_STATUS);

async function jobsOf(client: Client, repo: Address, commit: string): Promise<RawCheck[]> {
  const list = async <T>(path: string, key: string): Promise<T[]> => {
    const { status, json } = await client.get(`repos/${slug(repo)}/actions/${path}`);
    return status === 200 ? (json as Record<string, T[]>)[key]! : [];
  };
  const checks: RawCheck[] = [];
  for (const run of await list<Run>(`runs?head_sha=${commit}&per_page=100`, "workflow_runs")) {
    checks.push(...(await list<Job>(`runs/${run.id}/jobs?per_page=100`, "jobs")).map((job) => ({
      name: job.name,
      databaseId: job.id,
      status: job.status.toUpperCase(),
      conclusion: job.conclusion?.toUpperCase(),
      startedAt: job.started_at,
      checkSuite: { workflowRun: { event: run.event, workflow: { name: run.name } } },
    })));
  }
  return checks;
}
