import type { Report } from "../stage/stage.ts";
import { atMost, type Figure } from "./figure.ts";
import { distantStage, plainIssues } from "./rig.ts";

const OPEN = 25;

/** On the program's own clock, sped up, an hour is the stretch that holds twelve full reads. */
export default async function (): Promise<Figure> {
  const issues = plainIssues(OPEN);
  const pulls = issues.map(({ number }) => ({ number: number! + 100, head: `issue-${number}` }));
  await using stage = await distantStage({ issues, pulls, ci: "true", time: "fast" }, { latency: 0 });
  await stage.github.settled();
  await stage.start(["polako", "drain"], { timeout: 600_000 }).waitFor(/Waiting for/);
  const reads = ({ requests }: Report): number[] =>
    requests.flatMap(({ operation }, index) => operation === "Snapshot" ? [index] : []);
  const report = await stage.until((report) => reads(report).length > 15 ? report : undefined, 500_000);
  // The first three reads belong to the start.
  const hour = report.requests.slice(reads(report)[3], reads(report)[15]);
  const ours = hour.filter(({ status }) => status !== 304).length;
  return atMost(30, { what: `GitHub quota in an idle hour, with ${OPEN} open pull requests`, ours, unit: "requests" });
}
