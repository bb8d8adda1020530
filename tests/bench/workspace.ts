import { setTimeout as delay } from "node:timers/promises";
import type { Stage } from "../stage/stage.ts";
import { succeed } from "../succeed.ts";
import { type Figure, within } from "./figure.ts";
import { median, timeOf } from "./measure.ts";
import { distantStage, onStage, plainIssues, polako } from "./rig.ts";

const [FILES, FOLDERS, ROUNDS] = [10_000, 100, 3];
const LIMIT = 120_000;

export default async function (): Promise<Figure> {
  await using stage = await distantStage({ issues: plainIssues(ROUNDS) }, { latency: 0 });
  await pushManyFiles(stage);
  const ours: number[] = [];
  const bare: number[] = [];
  for (let round = 1; round <= ROUNDS; round++) {
    const argv = ["git", "-c", "checkout.workers=0", "worktree", "add", "-q", "--detach", `../tree${round}`];
    bare.push(await timeOf(() => succeed(onStage(stage, argv))));
    await delay(500);
    ours.push(await pickupToBuild(stage, `${stage.root}/log${round}`));
  }
  const baseline = { what: "git worktree add, with the same parallel checkout", value: median(bare) };
  return within(1.3, { what: "A workspace in a 10,000-file repository", ours: median(ours), unit: "ms", baseline });
}

async function pushManyFiles(stage: Stage): Promise<void> {
  for (let file = 0; file < FILES; file++) {
    const folder = `${stage.checkout}/part${file % FOLDERS}`;
    if (file < FOLDERS) Deno.mkdirSync(folder);
    Deno.writeTextFileSync(`${folder}/file${file}.txt`, `Line of file ${file}\n`.repeat(40));
  }
  await succeed(onStage(stage, ["sh", "-ec", "git add -A; git -c gc.auto=0 commit -qm Many; git gc -q; git push -q"]));
}

/** The milliseconds from the pickup to the first line of `--build-cmd`, which then gives up. */
async function pickupToBuild(stage: Stage, logFolder: string): Promise<number> {
  const flags = ["--once", "--log", logFolder, "--build-cmd", "echo started; exit 1"];
  const drain = stage.start([...await polako(), "drain", ...flags]);
  await drain.waitFor(/#\d+ Task/);
  const pickedUp = performance.now();
  const log = /log +(\S+\.log)/.exec(drain.output)![1]!;
  while (!/^started$/m.test(Deno.readTextFileSync(log))) {
    if (performance.now() - pickedUp > LIMIT) throw new Error(`The build command never started:\n${drain.output}`);
    await delay(10);
  }
  const took = performance.now() - pickedUp;
  await drain.done;
  return took;
}
