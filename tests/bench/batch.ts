import { succeed } from "../succeed.ts";
import { type Figure, within } from "./figure.ts";
import { timeOf } from "./measure.ts";
import { BARE_CALLS, COMMIT, distantStage, onStage, plainIssues, polako, seededRandom } from "./rig.ts";

const [ISSUES, JOBS, GATE_SECONDS] = [10, 4, 2];
const GATE = `sleep ${GATE_SECONDS}`;

type Issue = { number: number; blockedBy: number[] };

export default async function (): Promise<Figure> {
  const random = seededRandom();
  const issues = plainIssues(ISSUES).map((issue, index) => (
    { ...issue, number: index + 1, labels: ["ready-for-agent"], blockedBy: blockersAmong(index, random) }
  ));
  const seconds = issues.map(() => 3 + Math.round(random() * 40) / 10);
  const build = `set -- ${seconds.join(" ")}; shift $((POLAKO_ISSUE - 1)); sleep $1; ${COMMIT}`;
  return within(1.15, {
    what: `\`batch -j ${JOBS}\` on ${ISSUES} issues, with a gate of ${GATE_SECONDS} s`,
    ours: await timeBatch(issues, build),
    unit: "ms",
    baseline: { what: `a script with ${JOBS} jobs and that gate`, value: await timeScript(issues, build) },
  });
}

/** Up to two of the first so many issues. */
function blockersAmong(earlier: number, random: () => number): number[] {
  if (earlier === 0) return [];
  const draws = [0.5, 0.2].filter((odds) => random() < odds);
  return [...new Set(draws.map(() => 1 + Math.floor(random() * earlier)))];
}

async function timeBatch(issues: Issue[], build: string): Promise<number> {
  await using stage = await distantStage({ issues, ci: "true" });
  const argv = [...await polako(), "batch", "-j", String(JOBS), "--json", "--verify", GATE, "--build-cmd", build];
  return await timeOf(async () => {
    const { stdout, stderr } = await succeed(onStage(stage, argv));
    const green = JSON.parse(stdout).issues.filter(({ result }: { result: string }) => result === "green");
    if (green.length !== ISSUES) throw new Error(`Only ${green.length} of ${ISSUES} issues are green:\n${stderr}`);
  });
}

/** Each issue starts from its blockers' branches once they have pull requests. At the end, all are gated together. */
async function timeScript(issues: Issue[], build: string): Promise<number> {
  await using stage = await distantStage({ issues, ci: "true" });
  const gateOn = (branch: string, merged: number[], work: string, publish = ":") =>
    succeed(onStage(stage, [
      "sh",
      "-ec",
      `${BARE_CALLS}
      git clone -q . ../${branch} -b main; cd ../${branch}; git checkout -q -b ${branch}
      for n in ${merged.join(" ")}; do git pull -q --no-rebase --no-edit ../issue-$n issue-$n; done
      git remote set-url origin "$(git -C ${stage.checkout} remote get-url origin)"
      ${work}; ${GATE}; ${publish}`,
    ]));
  const done = new Set<number>();
  const running = new Map<number, Promise<unknown>>();
  const canStart = ({ number, blockedBy }: Issue): boolean =>
    !done.has(number) && !running.has(number) && blockedBy.every((blocker) => done.has(blocker));
  return await timeOf(async () => {
    while (done.size < ISSUES) {
      for (const { number, blockedBy } of issues.filter(canStart).slice(0, JOBS - running.size)) {
        const job = gateOn(`issue-${number}`, blockedBy, `POLAKO_ISSUE=${number}; ${build}`, `publish ${number}`);
        running.set(number, job.then(() => (done.add(number), running.delete(number))));
      }
      await Promise.race(running.values());
    }
    await gateOn("all", [...done], ":");
  });
}
