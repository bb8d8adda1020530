import { atMost, type Figure } from "./figure.ts";
import { peakMemory } from "./measure.ts";
import { COMMIT, distantStage, onStage, plainIssues, polako } from "./rig.ts";

/** A hundred events of 10 MB each, read by the same code that reads Claude Code's. */
const STREAM = `for i in $(seq 100); do printf '{"type":"assistant","message":{"content":[{"type":"text","text":"'
  head -c 10000000 /dev/zero | tr '\\0' x; echo '"}]}}'; done; ${COMMIT}`;
const LOUD_GATE = "! test -e issue-1.txt || yes a line of a test suite that talks too much | head -c 1000000000";

export default async function (): Promise<Figure> {
  await using stage = await distantStage({ issues: plainIssues(1), maintainer: "merge" }, { latency: 0 });
  const ours = await peakMemory(
    onStage(stage, [...await polako(), "drain", "--build-cmd", STREAM, "--verify", LOUD_GATE]),
  );
  if ((await stage.report()).pulls[0]?.state !== "merged") throw new Error("The drain led to no pull request.");
  return atMost(200, { what: "Peak memory when the agent and the gate each print 1 GB", ours, unit: "MB" });
}
