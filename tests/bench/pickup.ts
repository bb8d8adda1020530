import { setTimeout as delay } from "node:timers/promises";
import { succeed } from "../succeed.ts";
import { atMost, type Figure } from "./figure.ts";
import { timeOf } from "./measure.ts";
import { COMMIT, distantStage, onStage, plainIssues, polako } from "./rig.ts";

/** The interval is that of `gh pr checks --watch`. */
const [MERGES, POLL_SECONDS] = [5, 10];
const POLL =
  `while state=$(gh api repos/acme/app/pulls/$1 --jq .state); [ $state = open ]; do sleep ${POLL_SECONDS}; done`;

/** Both sides wait for the same merges, which are spread evenly over the interval. */
export default async function (): Promise<Figure> {
  await using stage = await distantStage({ issues: plainIssues(MERGES + 1) });
  const drain = stage.start([...await polako(), "drain", "--build-cmd", COMMIT], { timeout: 600_000 });
  const ours: Promise<number>[] = [];
  const bare: Promise<number>[] = [];
  for (let issue = 1; issue <= MERGES; issue++) {
    const pull = MERGES + 1 + issue;
    await drain.waitFor(new RegExp(`Waiting for the merge of #${pull}`));
    const polling = succeed(onStage(stage, ["sh", "-ec", POLL, "sh", String(pull)]));
    await delay(1_000 * POLL_SECONDS * (issue - 0.5) / MERGES);
    stage.github.merge(pull, "squash");
    ours.push(timeOf(() => drain.waitFor(new RegExp(`#${issue + 1} Task`))));
    bare.push(timeOf(() => polling));
  }
  const mean = async (times: Promise<number>[]) => (await Promise.all(times)).reduce((a, b) => a + b) / MERGES;
  const baseline = { what: `a loop that asks gh every ${POLL_SECONDS} s`, value: await mean(bare) };
  return atMost(6_000, {
    what: "From a merge to the start of the next issue",
    ours: await mean(ours),
    unit: "ms",
    baseline,
  });
}
