import { commitFiles } from "../../adapters/git/commit_files.ts";
import { fatal } from "../../base/stop.ts";
import type { Base } from "../../core/backlog/stack.ts";
import { ownMessage } from "../../core/project/conventions.ts";
import { describeFailure } from "../../core/wording/stops.ts";
import type { Git } from "../../engine/ports/git.ts";
import { type CommandTools, type Context, runCommand } from "../../engine/workspace/command.ts";
import { withPreparedClone } from "../../engine/workspace/fresh_clone.ts";
import type { Shift } from "../shift/shift.ts";
import { committerOf } from "../shift/wiring.ts";
import { type Criterion, parseSpec, SPEC_FILE, withTicks } from "./spec.ts";
import { currentSpec, type Pinned } from "./tag.ts";

const CRITERION_LIMIT = 300_000;

/** The criteria whose commands pass on a workspace's commit. Each starts from its files and from what setup added. */
export async function passingIn(
  tools: CommandTools,
  context: Context,
  commit: string,
  criteria: readonly Criterion[],
): Promise<Set<string>> {
  const { workspace } = context;
  const limit = Math.min(CRITERION_LIMIT, tools.settings.commandTimeout);
  // Puts back the tracked files that setup changed, and leaves what it added.
  await workspace.disposably(commit, "keep", () => Promise.resolve());
  const dropNewIgnored = await workspace.markIgnored();
  const passing = new Set<string>();
  for (const { id, command } of criteria) {
    const { ok } = await workspace.disposably(
      commit,
      "clean",
      () => runCommand(tools, context, id, command, { limit }),
    );
    if (ok) passing.add(id);
    // An ignored data file or build that one command left could pass the next.
    await dropNewIgnored();
  }
  return passing;
}

/**
 * Runs every criterion's command, as the tag has it, on the landing branch, and pushes the boxes if they changed.
 * Nothing else ever ticks one. Returns the tag's criteria with today's ticks.
 */
export async function score(shift: Shift, spec: Pinned, landing: Base): Promise<Criterion[]> {
  const { project, tools, reporter: { log } } = shift;
  const { checkout } = project;
  const text = await currentSpec(checkout, spec, landing);
  const clone = { name: "_score", commit: landing.commit, base: landing };
  const passing = await withPreparedClone(
    tools,
    clone,
    (context) => passingIn(tools, context, landing.commit, spec.criteria),
  );
  if (!(passing instanceof Set)) {
    throw fatal(`${describeFailure(passing, landing.name)}\nNo criterion can be judged until that is fixed.`);
  }

  const flipped = parseSpec(text).filter(({ id, ticked }) => ticked !== passing.has(id)).map(({ id }) => id);
  const gained = flipped.filter((id) => passing.has(id)).join(", ");
  const lost = flipped.filter((id) => !passing.has(id)).join(", ");
  if (gained) log.say(`Ticked ${gained}.`);
  if (lost) log.warn(`Unticked ${lost}: a regression.`);
  if (gained || lost) {
    const subject = [gained && `Tick ${gained}`, lost && `Untick ${lost}`].filter(Boolean).join("; ");
    const message = ownMessage(subject, tools.house, tools.settings.signoff);
    const files = new Map([[SPEC_FILE, withTicks(text, passing)]]);
    const commit = await commitFiles(checkout, landing.commit, files, message, committerOf(project));
    if (!await pushLanding(tools.git, landing, commit)) {
      const [moved] = await tools.git.fetch([landing.name]);
      return await score(shift, spec, { ...landing, commit: moved! });
    }
  }
  return spec.criteria.map((criterion) => ({ ...criterion, ticked: passing.has(criterion.id) }));
}

/** False if someone else has moved the branch meanwhile. Where `landing` has no commit, the branch is created. */
export async function pushLanding(git: Git, landing: Base, commit: string): Promise<boolean> {
  const pushed = await git.push([{ branch: landing.name, commit, expected: landing.commit || undefined }]);
  if (pushed.kind === "refused") {
    throw fatal(
      `The push to ${landing.name} was refused: ${pushed.why}\nLet your account push to it, or pick another --base.`,
    );
  }
  return pushed.kind === "pushed";
}
