import { succeed } from "../succeed.ts";
import { type Figure, within } from "./figure.ts";
import { COMMIT, distantStage, onStage, plainIssues, polako, seededRandom } from "./rig.ts";

const [ISSUES, JOBS] = [40, 4];

export default async function (): Promise<Figure[]> {
  const random = seededRandom();
  const issues = plainIssues(ISSUES).map((issue, index) => (
    { ...issue, labels: ["ready-for-agent"], blockedBy: blockersAmong(index, random) }
  ));
  const seconds = issues.map(() => 5 + Math.round(random() * 100) / 10);

  await using stage = await distantStage({ issues, ci: "true" });
  const build = `set -- ${seconds.join(" ")}; shift $((POLAKO_ISSUE - 1)); sleep $1; ${COMMIT}`;
  const argv = [...await polako(), "batch", "-j", String(JOBS), "--json", "--verify", "true", "--build-cmd", build];
  const started = performance.now();
  const { stdout, stderr } = await succeed(onStage(stage, argv));
  const ours = performance.now() - started;
  const green = JSON.parse(stdout).issues.filter(({ result }: { result: string }) => result === "green");
  if (green.length !== ISSUES) throw new Error(`Only ${green.length} of ${ISSUES} issues are green:\n${stderr}`);

  const what = `\`batch -j ${JOBS}\`, ${ISSUES} issues in a random graph`;
  const baseline = {
    what: `the critical path or total work over ${JOBS}`,
    value: 1_000 * leastSeconds(issues, seconds),
  };
  return [within(1.15, { what, ours, unit: "ms", baseline })];
}

/** Up to two of the first so many issues. */
function blockersAmong(earlier: number, random: () => number): number[] {
  if (earlier === 0) return [];
  const draws = [0.5, 0.2].filter((odds) => random() < odds);
  return [...new Set(draws.map(() => 1 + Math.floor(random() * earlier)))];
}

/** No schedule beats the longest chain of blockers, or all the work shared evenly among the jobs. */
function leastSeconds(issues: { blockedBy: number[] }[], seconds: number[]): number {
  const ends: number[] = [];
  for (const [index, { blockedBy }] of issues.entries()) {
    ends.push(seconds[index]! + Math.max(0, ...blockedBy.map((number) => ends[number - 1]!)));
  }
  return Math.max(...ends, seconds.reduce((sum, each) => sum + each) / JOBS);
}
