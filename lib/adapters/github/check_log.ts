import { lineSplitter } from "../../base/system/lines.ts";
import { printable } from "../../base/text/printable.ts";
import { type Address, slug } from "../../core/address.ts";
import type { Check } from "../../core/backlog/snapshot.ts";
import type { FailedCheck } from "../../core/backlog/tend.ts";
import type { Client } from "./client.ts";
import { ghStream } from "./gh.ts";

const MAX_LINES = 80;
const MAX_LINE_BYTES = 300;

/** The failing step and the end of its log, for a job of GitHub Actions. Other checks have only their summary. */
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
    const tail = failureTail();
    const { code } = await ghStream(
      [...client.api, ...flags, `${path}/logs`],
      lineSplitter(tail.add, MAX_LINE_BYTES),
      120_000,
    );
    if (code === 0) return { ...check, step, log: tail.text() };
  }
  return { ...check, step };
}

/** The lines up to the last error. A job's log goes on with clean-up that explains nothing. */
export function failureTail(): { add(line: string): void; text(): string } {
  const recent: string[] = [];
  let atError: string[] | undefined;
  return {
    add(line) {
      if (recent.push(line) > MAX_LINES) recent.shift();
      if (line.includes("##[error]")) atError = [...recent];
    },
    text: () => printable((atError ?? recent).map((line) => line.replace(/^\d{4}-\S+Z /, "")).join("\n")),
  };
}
