import { createHash } from "node:crypto";
import { join } from "node:path";
import { type Checkout, openCheckout, readFolder } from "../../adapters/git/checkout.ts";
import { Origin } from "../../adapters/git/origin.ts";
import { packageReader } from "../../adapters/git/package_files.ts";
import { seededPaths } from "../../adapters/git/seed.ts";
import { probe } from "../../adapters/sandbox/probe.ts";
import { startReaper } from "../../adapters/sandbox/reaper.ts";
import { fatal, usage } from "../../base/stop.ts";
import { stateFolder } from "../../base/system/folders.ts";
import { Trash } from "../../base/system/trash.ts";
import { printResult, say, styled, warn } from "../../base/terminal.ts";
import type { Invocation } from "../../config/args.ts";
import { CONFIG_FILE, loadSettings } from "../../config/settings.ts";
import { commandsOf } from "../../core/project/commands.ts";
import type { Emit } from "../../engine/events.ts";
import { GateQueue } from "../../engine/gate_queue.ts";
import { proveCommit } from "../../engine/proof/prove_commit.ts";
import { tryLock } from "../shift/lock.ts";
import { filesAt, gitOf, sandboxOf } from "../shift/wiring.ts";
import { defaultBranchOf, forkOf, headOf, tipsOf } from "./branch.ts";
import { proofJson, renderProof } from "./render.ts";

export async function start(invocation: Invocation): Promise<number> {
  const [ref = "HEAD", ...more] = invocation.operands;
  if (more.length > 0) throw usage("prove takes one branch or commit.\nName what it is compared with by --base.");
  const { settings: early } = await loadSettings(invocation);
  const checkout = await openCheckout(await readFolder(early.dir));
  const [head, defaultBranch] = await Promise.all([headOf(checkout, ref), defaultBranchOf(checkout)]);
  const resolved = await loadSettings(invocation, await configOf(checkout, [defaultBranch, early.base]));
  const { settings } = resolved;
  const base = await forkOf(checkout, head, ref, settings.base || defaultBranch);
  const files = await filesAt(checkout, base.commit);
  if (ref === "HEAD" && await checkout.git(["--no-optional-locks", "status", "--porcelain", "--untracked-files=no"])) {
    warn("Only commits are graded, and this checkout has uncommitted changes.");
  }

  const state = join(stateFolder(), "prove", createHash("sha256").update(checkout.root).digest("hex").slice(0, 16));
  const lock = tryLock(state);
  if (!lock) throw fatal("Another polako prove is running in this checkout.\nLet it finish first.");
  using _lock = lock;
  await using reaper = await startReaper(state);
  const origin = new Origin(checkout, defaultBranch ?? base.name, { patience: 0, onWait: warn });
  const local = { ...resolved, checkout, origin, state, repo: { files, viewer: "polako" } };
  const sandbox = sandboxOf(local, {
    mark: reaper.mark,
    warn,
    projectFiles: packageReader(checkout, () => [base.commit, base.commit]),
  });
  const { problems } = await probe(sandbox, local);
  if (problems.length > 0) throw fatal(problems.join("\n\n"));

  await using trash = new Trash(state);
  const git = gitOf(local, sandbox, await seededPaths(checkout, settings.seed), trash);
  const commands = commandsOf(resolved, files);
  const tools = { git, sandbox, settings, commands, emit, gates: new GateQueue(resolved), transcript: () => () => {} };
  const proof = await proveCommit(tools, base, head);

  const report = { ref, head, base: base.commit, commands, proof };
  printResult(settings.json, { data: proofJson(report), lines: renderProof(report) });
  return proof.grade === "doubted" ? 1 : 0;
}

const emit: Emit = (event) => {
  if (event.kind === "clean_up_failed") warn(`${event.result.name} ${event.result.how}.`);
  if (event.kind !== "activity_started" || event.activity.kind !== "command") return;
  say(styled("dim", `${event.activity.name}: ${event.activity.command}`));
};

/** The settings never come from the branch that is graded, which could weaken its own gate. */
async function configOf(checkout: Checkout, names: (string | undefined)[]): Promise<string | undefined> {
  for (const name of names) {
    const [tip] = name ? await tipsOf(checkout, name) : [];
    const config = tip && await checkout.file(tip, CONFIG_FILE);
    if (config !== undefined) return config;
  }
  return undefined;
}
