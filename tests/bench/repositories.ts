import { setTimeout as delay } from "node:timers/promises";
import type { Report, Scenario, Stage } from "../stage/stage.ts";
import type { Figure } from "./figure.ts";
import { COMMIT, distantStage, LABELS, plainIssues, polako } from "./rig.ts";

const [REPOSITORIES, ISSUES, AGENT_SECONDS] = [5, 2, 1];
const NAMES = Array.from({ length: REPOSITORIES }, (_, index) => index === 0 ? "app" : `lib${index}`);
const DIRS = NAMES.map((name) => ["--dir", name === "app" ? "." : `../${name}`]);
const GAIN = 3.5;

export default async function (): Promise<Figure> {
  // Both sides spend most of their time waiting, so they are measured at once.
  const [ours, value] = await Promise.all([timeToMergeAll([DIRS.flat()]), timeToMergeAll(DIRS)]);
  const what = `One \`drain\` of ${REPOSITORIES} repositories with ${ISSUES} issues each`;
  const target = { text: `${GAIN} times as fast`, isMet: value >= GAIN * ours };
  return { what, ours, unit: "ms", baseline: { what: "one repository after the other", value }, target };
}

function everywhere(each: Scenario): Scenario {
  const others = NAMES.slice(1).map((name) => [`acme/${name}`, { ...each, repo: { labels: LABELS } }]);
  return { ...each, others: Object.fromEntries(others) };
}

const repositoriesIn = (report: Report) => [["acme/app", report] as const, ...Object.entries(report.others)];

/** Until all is merged, by one drain after another for each of these lists of flags. */
async function timeToMergeAll(drains: string[][]): Promise<number> {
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
