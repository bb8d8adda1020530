import { setTimeout as delay } from "node:timers/promises";
import type { Scenario } from "../stage/stage.ts";
import type { Figure } from "./measure.ts";
import { COMMIT, distantStage, generator, plainIssues, polako, under } from "./rig.ts";

const MERGES = 12;
const IDLE = 70_000;

export default async function (): Promise<Figure[]> {
  const ours = await mergeToPickup();
  const figures: Figure[] = [
    {
      what: "Merge to the next pickup, mean",
      ours,
      baseline: 15_000,
      unit: "ms",
      against: "half of a 30 s poll; not run",
      target: "at most 6 s",
      met: ours <= 6_000,
    },
  ];
  for (const pulls of [1, 25]) {
    const scenario = {
      issues: plainIssues(pulls),
      pulls: plainIssues(pulls).map(({ number }) => ({ number: number + 100, head: `issue-${number}` })),
      ci: "true",
    };
    const costs = await idleQuota(scenario);
    figures.push(
      under(30, "requests", `Quota in an idle hour, ${pulls} open`, costs.length),
      {
        what: "The same, of GraphQL's 5,000 points an hour",
        ours: costs.reduce((sum, cost) => sum + cost),
        unit: "points",
      },
    );
    if (Deno.build.os === "linux") {
      figures.push(
        under(1_200, "ms", `CPU in an idle minute, ${pulls} open (2% of a core is 1200 ms)`, await idleCpu(scenario)),
      );
    }
  }
  return figures;
}

/** Default settings and real time. Each merge comes at a random moment of the wait. */
async function mergeToPickup(): Promise<number> {
  const random = generator();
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

/** What each request costs, on the program's own clock, sped up. An hour is the stretch that holds twelve of its five-minute reads. */
async function idleQuota(scenario: Scenario): Promise<number[]> {
  await using stage = await distantStage({ ...scenario, time: "fast" }, 0);
  await stage.github.settled();
  const drain = stage.start(["polako", "drain"], { timeout: 600_000 });
  await drain.waitFor(/Waiting for/);
  const reads = (requests: { operation?: string | null }[]): number[] =>
    requests.flatMap(({ operation }, index) => operation === "Snapshot" ? [index] : []);
  const { requests } = await stage.until((report) => reads(report.requests).length > 15 && report, 500_000) as Awaited<
    ReturnType<typeof stage.report>
  >;
  const [from, to] = [reads(requests)[3], reads(requests)[15]];
  return requests.slice(from, to).filter(({ status }) => status !== 304).map(({ cost }) => cost);
}

/** Its own time and its children's, in real time. */
async function idleCpu(scenario: Scenario): Promise<number> {
  await using stage = await distantStage(scenario);
  await stage.github.settled();
  const drain = stage.start([...await polako(), "drain"]);
  await drain.waitFor(/Waiting for/);
  await delay(10_000);
  const used = (): number =>
    Deno.readTextFileSync(`/proc/${drain.pid}/stat`).split(") ")[1]!.split(" ").slice(11, 15).reduce(
      (sum, ticks) => sum + Number(ticks) * 10,
      0,
    );
  const before = used();
  await delay(IDLE);
  return (used() - before) * 60_000 / IDLE;
}
