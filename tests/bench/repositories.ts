import { setTimeout as delay } from "node:timers/promises";
import type { Report, Scenario, Stage } from "../stage/stage.ts";
import { atMost, type Figure } from "./figure.ts";
import { COMMIT, distantStage, LABELS, plainIssues, polako } from "./rig.ts";

/** `BENCH_SIZE=2,1,1` is a quick try. */
const [REPOSITORIES, ISSUES, AGENT_SECONDS] = (Deno.env.get("BENCH_SIZE") ?? "5,4,10").split(",").map(Number) as [
  number,
  number,
  number,
];
const NAMES = Array.from({ length: REPOSITORIES }, (_, index) => index === 0 ? "app" : `lib${index}`);
const DIRS = NAMES.map((name) => ["--dir", name === "app" ? "." : `../${name}`]);
const GAIN = 3.5;

export default async function (): Promise<Figure[]> {
  const [ours, value] = [await timeOf([DIRS.flat()]), await timeOf(DIRS)];
  const what =
    `${REPOSITORIES} repositories of ${ISSUES} issues; an agent takes ${AGENT_SECONDS} s, a merge five times that`;
  const target = { text: `${GAIN} times the pull requests an hour`, isMet: value >= GAIN * ours };
  return [
    { what, ours, unit: "ms", baseline: { what: "one after the other", value }, target },
    atMost(30, { what: "Quota in an idle hour, for the busiest of them", ours: await idleQuota(), unit: "requests" }),
  ];
}

function everywhere(each: Scenario): Scenario {
  const others = NAMES.slice(1).map((name) => [`acme/${name}`, { ...each, repo: { labels: LABELS } }]);
  return { ...each, others: Object.fromEntries(others) };
}

const repositoriesIn = (report: Report) => [["acme/app", report] as const, ...Object.entries(report.others)];

/** Until all is merged, by one drain after another for each of these lists of flags. */
async function timeOf(drains: string[][]): Promise<number> {
  await using stage = await distantStage(everywhere({ issues: plainIssues(ISSUES) }));
  const argv = [...await polako(), "drain", "--verify", "true", "--build-cmd", `sleep ${AGENT_SECONDS}; ${COMMIT}`];
  const started = performance.now();
  const merging = mergeAll(stage);
  for (const dirs of drains) {
    const { code, stderr } = await stage.run([...argv, ...dirs], { timeout: 3_600_000 });
    if (code !== 0) throw new Error(stderr);
  }
  await merging;
  return performance.now() - started;
}

async function mergeAll({ report, github }: Stage): Promise<void> {
  const merges = new Map<string, Promise<unknown>>();
  for (; merges.size < REPOSITORIES * ISSUES; await delay(200)) {
    for (const [slug, { pulls }] of repositoriesIn(await report())) {
      for (const { number } of pulls.filter(({ number }) => !merges.has(`${slug}#${number}`))) {
        merges.set(
          `${slug}#${number}`,
          delay(5_000 * AGENT_SECONDS).then(() => github.in(slug).merge(number, "squash")),
        );
      }
    }
  }
  await Promise.all(merges.values());
}

/** On the program's own clock, sped up, an hour is the stretch that holds twelve of a repository's full reads. */
async function idleQuota(): Promise<number> {
  const scenario = everywhere({ issues: plainIssues(1), pulls: [{ number: 2, head: "issue-1" }], ci: "true" });
  await using stage = await distantStage({ ...scenario, time: "fast" }, { latency: 0 });
  await stage.github.settled();
  const paid = new Map(NAMES.map((name) => [name, [] as (string | undefined)[]]));
  stage.github.onRequest = ({ path, body, status, operation, kind }, phase) => {
    const name = `${path} ${body}`.match(/(?:\/acme\/|name\W+)(app|lib\d+)\b/)?.[1];
    if (phase === "after" && kind === "api" && status !== 304) paid.get(name!)?.push(operation);
  };
  stage.start(["polako", "drain", ...DIRS.flat()], { timeout: 1_800_000 });
  const reads = () => [...paid.values()].map((all) => all.flatMap((name, index) => name === "Snapshot" ? [index] : []));
  await stage.until(() => reads().every(({ length }) => length > 15), 1_700_000);
  // The first three reads belong to the start.
  return Math.max(...reads().map((indexes) => indexes[15]! - indexes[3]!));
}
