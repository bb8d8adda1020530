import { openStage, type Scenario, type Stage } from "../stage/stage.ts";
import { amount, bundled, type Figure, median } from "./measure.ts";

export { COMMIT } from "../stories/support.ts";

/** Added to each request to GitHub, git's too. */
export const LATENCY = 100;

let bundle: Promise<string[]> | undefined;

/** `polako`, as the one-file executable that users run. */
export function polako(): Promise<string[]> {
  return bundle ??= bundled("main.ts");
}

/** A stage in real time, with GitHub at a distance and the labels already there. */
export async function distantStage(scenario: Scenario, latency = LATENCY): Promise<Stage> {
  const labels = ["needs-human", "awaiting-answer", "in-review", "ready-for-agent"];
  const stage = await openStage({ time: "real", ...scenario, repo: { labels, ...scenario.repo } });
  stage.github.latency = latency;
  return stage;
}

export function plainIssues(size: number): NonNullable<Scenario["issues"]> {
  return Array.from({ length: size }, (_, index) => ({ number: index + 1, title: `Task ${index + 1}` }));
}

/** The milliseconds from each pull request being opened to the next. */
export async function cycles(stage: Stage): Promise<number[]> {
  const times = (await stage.report()).requests.filter(({ fields }) => fields?.includes("createPullRequest")).map((
    { time },
  ) => time);
  return times.slice(1).map((time, index) => time - times[index]!);
}

export function within(factor: number, what: string, ours: number[], baseline: number[], against: string): Figure {
  const [a, b] = [median(ours), median(baseline)];
  return { what, ours: a, baseline: b, unit: "ms", against, target: `within ${factor} times`, met: a <= b * factor };
}

export function under(limit: number, unit: Figure["unit"], what: string, ours: number): Figure {
  return { what, ours, unit, target: `at most ${amount(limit, unit)}`, met: ours <= limit };
}

/** A small seeded generator, so that an input is the same in each run. `BENCH_SEED` picks another. */
export function generator(): () => number {
  let state = Number(Deno.env.get("BENCH_SEED") ?? 2027);
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}
