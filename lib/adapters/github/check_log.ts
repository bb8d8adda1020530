import { lineSplitter } from "../../base/system/lines.ts";
import { type Address, slug } from "../../core/address.ts";
import type { Check } from "../../core/backlog/snapshot.ts";
import type { FailedCheck } from "../../core/backlog/tend.ts";
import { failureExcerpt, MAX_LINE_BYTES } from "../../core/runs/excerpt.ts";
import type { Client } from "./client.ts";
import { ghStream } from "./gh.ts";

/** The failing step and the failure in its log, for a job of GitHub Actions. Other checks have only their summary. */
export async function explainCheck(client: Client, repo: Address, check: Check): Promise<FailedCheck> {
  if (check.id === undefined) return check;
  const path = `repos/${slug(repo)}/actions/jobs/${check.id}`;
  const job = await client.get(path);
  if (job.status !== 200) return check;
  const step = (job.json as { steps?: { name: string; conclusion: string }[] }).steps?.find(({ conclusion }) =>
    conclusion === "failure"
  )?.name;
  // Newer gh holds back a log with colours in it unless told otherwise; older gh does not know the flag.
  for (const flags of [["--allow-escape-sequences"], []]) {
    const excerpt = failureExcerpt();
    const add = (line: string): void => {
      excerpt.add(line.replace(/^\d{4}-\S+Z /, ""));
      // After its last error, a job's log goes on with clean-up that explains nothing.
      if (line.includes("##[error]")) excerpt.markEnd();
    };
    const { code } = await ghStream(
      [...client.api, ...flags, `${path}/logs`],
      lineSplitter(add, MAX_LINE_BYTES),
      120_000,
    );
    if (code === 0) return { ...check, step, log: excerpt.text() };
  }
  return { ...check, step };
}
