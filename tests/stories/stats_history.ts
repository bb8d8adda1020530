import type { IssueRecord, RunReason, RunRecord } from "../../lib/report/records/record.ts";

const MINUTE = 60_000;
const PARKS = ["budget", "retries_exhausted", "budget", "checks_remediation", "produced_nothing"];

/** Made-up records of nightly shifts, with every field filled in. The same arguments give the same records. */
function* history(start: number, issuesAShift: number): Generator<RunRecord | IssueRecord, never> {
  let seed = 7;
  const random = (): number => (seed = seed * 48_271 % 2_147_483_647) / 2_147_483_647;
  const hex = (): string => Math.floor(random() * 2 ** 32).toString(16).padStart(8, "0");
  const iso = (time: number): string => new Date(time).toISOString();

  for (let night = 0, issue = 1;; night++) {
    const common = { shift: hex(), repo: "acme/app", tag: night % 3 === 0 ? "high-effort" : "baseline" };
    const issues = Math.ceil(random() * 2 * issuesAShift);
    for (let index = 0; index < issues; index++, issue++) {
      let now = Math.round(start + (night * 24 + index / issues * 8) * 60 * MINUTE);
      const [model, rate] = random() < 0.4 ? ["opus", 0.34] : ["sonnet", 0.13];
      const run = (reason: RunReason, outcome: RunRecord["outcome"], gate: RunRecord["gate"]): RunRecord => {
        const minutes = 2 + random() * random() * 30;
        const [wall, cost] = [Math.round(minutes * MINUTE), minutes * rate * (0.7 + random() * 0.6)];
        const [turns, ts] = [Math.ceil(minutes * 4), iso(now)];
        const tokens = { in: turns * 9, out: turns * 431, cache_read: turns * 41_017, cache_write: turns * 1_873 };
        now += wall;
        // deno-fmt-ignore
        return {
          v: 1, kind: "run", ts, ended: iso(now), shift: common.shift, repo: common.repo, issue, pr: 0, reason, attempt: 1,
          session: `${hex()}-4f1c-4a7e-9b21-${hex()}0a1b`, resumed_from: "", status: "ok", subtype: "success",
          exit_code: 0, outcome, gate, turns, tool_uses: turns - 1, wall_ms: wall, api_ms: Math.round(wall * 0.8),
          cost_usd: cost, usage_source: "result", tokens, peak_context: turns * 2_011,
          model_usage: { [model]: { ...tokens, cost_usd: cost } }, model, requested_model: model, requested_effort: "high",
          model_source: "flag", effort_source: "flag", skill: "polako:implement-issue", permission_mode: "acceptEdits",
          tag: common.tag, tools_hash: "9f2c41d7", poll_s: 300, retries: 3, retry_wait_s: 30, stall_s: 900, max_cost_usd: 25,
          max_issue_time_s: 2700, max_session_cost_usd: 200, polako_version: "0.1.0", claude_version: "2.1.358",
          plugin_version: "0.1.0",
        };
      };
      if (random() < 0.12) {
        yield run("implement", "posted_questions", "none");
        now += Math.round(random() * 180 * MINUTE);
      }
      if (random() < 0.27) yield run("implement", "nothing", "failed");
      const fate = random();
      const end = { v: 1, kind: "issue", ...common, issue } as const;
      if (fate < 0.14) {
        yield run("implement", "nothing", "failed");
        yield { ...end, ts: iso(now), outcome: "needs_human", park_reason: PARKS[Math.floor(random() * 5)] };
        continue;
      }
      yield run("implement", "opened_pr", "passed");
      const opened = iso(now);
      if (random() < 0.3) yield run("checks", "nothing", "passed");
      if (random() < 0.2) yield run("review", "nothing", "passed");
      const ts = iso(now + Math.round(random() * 300 * MINUTE));
      const pull = { pr: issue + 1, additions: 214, deletions: 37, changed_files: 6, reviews: 1, pr_opened: opened };
      yield fate < 0.19
        ? { ...end, ts, outcome: "closed_unmerged", ...pull }
        : { ...end, ts, outcome: "merged", ...pull, pr_merged: ts };
    }
  }
}

/** Appends that many records to a file. */
export function writeHistory(file: string, records: number, start: number, issuesAShift: number): void {
  const source = history(start, issuesAShift);
  for (let left = records; left > 0; left -= 10_000) {
    const lines = Array.from({ length: Math.min(left, 10_000) }, () => `${JSON.stringify(source.next().value)}\n`);
    Deno.writeTextFileSync(file, lines.join(""), { append: true });
  }
}
