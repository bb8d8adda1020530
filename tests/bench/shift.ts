import { rmSync } from "node:fs";
import { succeed } from "../succeed.ts";
import { type Figure, within } from "./figure.ts";
import { median } from "./measure.ts";
import { distantStage, opensPull, plainIssues, polako } from "./rig.ts";

const [ISSUES, BACKLOG, SAMPLE] = [500, 10, 50];
const BUILD = "echo $POLAKO_ISSUE > latest.txt && git add -A && git commit -qm Work";

/** The backlog is topped up as it drains, and files and refs do not pile up, so that only the shift grows. */
export default async function (): Promise<Figure[]> {
  const scenario = { issues: plainIssues(BACKLOG), maintainer: "squash", repo: { deleteBranchOnMerge: true } } as const;
  await using stage = await distantStage(scenario, { latency: 0 });
  const argv = [...await polako(), "drain", "--verify", "true", "--build-cmd", BUILD];
  const drain = stage.start(argv, { timeout: 3_600_000 });
  const memory: Promise<number>[] = [];
  const times: number[] = [];
  let openedAt = 0;
  stage.github.onRequest = (request, phase) => {
    // Writes are paced a second apart, which would hide any growth. So an issue is timed only up to its push.
    const isPush = request.method === "POST" && request.path.endsWith("git-receive-pack");
    if (phase === "after" && isPush && openedAt) times.push(performance.now() - openedAt);
    if (phase !== "before" || !opensPull(request)) return;
    // The stand-in's git reads the ref of every old pull request at each push.
    rmSync(`${stage.remote}/refs/pull`, { recursive: true, force: true });
    openedAt = performance.now();
    memory.push(residentMegabytes(drain.pid));
    const next = memory.length + BACKLOG;
    if (next <= ISSUES) stage.github.openIssue({ title: `Task ${next}` });
  };
  const { code, stderr } = await drain.done;
  if (code !== 0 || times.length < ISSUES - 1) {
    throw new Error(`The shift opened ${memory.length} pull requests:\n${stderr.slice(-2_000)}`);
  }
  return [growth("time an issue", times, "ms"), growth("memory", await Promise.all(memory), "MB")];
}

async function residentMegabytes(pid: number): Promise<number> {
  const { stdout } = await succeed({ argv: ["ps", "-o", "rss=", "-p", String(pid)] });
  return Number(stdout) / 1_000;
}

function growth(what: string, values: number[], unit: Figure["unit"]): Figure {
  return within(1.2, {
    what: `${ISSUES} issues in one shift: ${what} over the last ${SAMPLE}`,
    ours: median(values.slice(-SAMPLE)),
    unit,
    baseline: { what: `the first ${SAMPLE}`, value: median(values.slice(0, SAMPLE)) },
  });
}
