import { setTimeout as delay } from "node:timers/promises";
import type { Handle, Report, Scenario } from "../stage/stage.ts";
import { atMost, type Figure } from "./figure.ts";
import { COMMIT, distantStage, plainIssues, polako, seededRandom } from "./rig.ts";

const MERGES = 12;
/** Long enough to hold one full read. */
const IDLE = 300_000;

export default async function (): Promise<Figure[]> {
  const baseline = { what: "half of a 30 s poll; not run", value: 15_000 };
  return [
    atMost(6_000, { what: "Merge to the next pickup, mean", ours: await mergeToPickup(), unit: "ms", baseline }),
    ...await idleHour(1),
    ...await idleHour(25),
  ];
}

/** What it costs to wait for so many open pull requests. CPU time is measured on Linux only. */
async function idleHour(open: number): Promise<Figure[]> {
  const issues = plainIssues(open);
  const pulls = issues.map(({ number }) => ({ number: number! + 100, head: `issue-${number}` }));
  const scenario = { issues, pulls, ci: "true" };
  const costs = await idleQuota(scenario);
  const points = costs.reduce((sum, cost) => sum + cost);
  const quota: Figure[] = [
    atMost(30, { what: `Quota in an idle hour, ${open} open`, ours: costs.length, unit: "requests" }),
    { what: "The same, of GraphQL's 5,000 points an hour", ours: points, unit: "points" },
  ];
  if (Deno.build.os !== "linux") return quota;
  const [busy, calm] = await Promise.all([cpuAMinute(scenario, "success"), cpuAMinute(scenario, "cancelled")]);
  const hour = 10 * busy + 50 * calm;
  return [
    ...quota,
    atMost(72_000, { what: `CPU in an idle hour, ${open} open (2% of a core is 72 s)`, ours: hour, unit: "ms" }),
    { what: "The same, in each of its first ten minutes (2% is 1200 ms)", ours: busy, unit: "ms" },
  ];
}

/** Default settings and real time. Each merge comes at a random moment of the wait. */
async function mergeToPickup(): Promise<number> {
  const random = seededRandom();
  await using stage = await distantStage({ issues: plainIssues(MERGES + 1) });
  const drain = stage.start([...await polako(), "drain", "--build-cmd", COMMIT], { timeout: 600_000 });
  let total = 0;
  for (let issue = 1; issue <= MERGES; issue++) {
    const pull = MERGES + 1 + issue;
    await drain.waitFor(new RegExp(`Waiting for the merge of #${pull}`));
    await delay(2_000 + random() * 14_000);
    stage.github.merge(pull, "squash");
    const merged = performance.now();
    await drain.waitFor(new RegExp(`#${issue + 1} Task`));
    total += performance.now() - merged;
  }
  return total / MERGES;
}

/** What each request costs. On the program's own clock, sped up, an hour is the stretch that holds twelve full reads. */
async function idleQuota(scenario: Scenario): Promise<number[]> {
  await using stage = await distantStage({ ...scenario, time: "fast" }, { latency: 0 });
  await stage.github.settled();
  const drain = stage.start(["polako", "drain"], { timeout: 600_000 });
  await drain.waitFor(/Waiting for/);
  const reads = ({ requests }: Report): number[] =>
    requests.flatMap(({ operation }, index) => operation === "Snapshot" ? [index] : []);
  const report = await stage.until((report) => reads(report).length > 15 ? report : undefined, 500_000);
  // The first three reads belong to the start.
  const hour = report.requests.slice(reads(report)[3], reads(report)[15]);
  return hour.filter(({ status }) => status !== 304).map(({ cost }) => cost);
}

/** In real time. For ten minutes after a push polako also watches for late checks, unless one waits for a human. */
async function cpuAMinute(scenario: Scenario, check: "success" | "cancelled"): Promise<number> {
  await using stage = await distantStage(scenario);
  await stage.github.settled();
  for (const { number } of scenario.pulls!) stage.github.check(number!, "ci", check);
  const drain = stage.start([...await polako(), "drain"], { timeout: 2 * IDLE });
  await drain.waitFor(/Waiting for/);
  await delay(30_000);
  const before = cpuOf(drain);
  await delay(IDLE);
  return (cpuOf(drain) - before) * 60_000 / IDLE;
}

/** The milliseconds that a process and its children have used. Linux counts them in ticks of 10 ms. */
function cpuOf({ pid }: Handle): number {
  const ticks = Deno.readTextFileSync(`/proc/${pid}/stat`).split(") ")[1]!.split(" ").slice(11, 15);
  return ticks.reduce((sum, each) => sum + Number(each) * 10, 0);
}
