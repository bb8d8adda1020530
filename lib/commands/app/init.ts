import { converse } from "../../engine/agent/converse.ts";
import { describeEnding, type Ending } from "../../adapters/agents/ending.ts";
import { allowance } from "../../adapters/agents/invocation.ts";
import { rescueMessage } from "../../engine/attempt/attempt.ts";
import { describeFailure, failureOf, inThrowaway } from "../../engine/attempt/base.ts";
import { siteEnv } from "../../engine/attempt/command.ts";
import { moveTo } from "../../engine/attempt/prepare.ts";
import { publish } from "../../engine/attempt/publish.ts";
import type { Invocation } from "../../config/args.ts";
import { parseConfig } from "../../config/config.ts";
import type { OptionName } from "../../config/options.ts";
import { CONFIG_FILE, loadSettings } from "../../config/settings.ts";
import { type Base, Workspace } from "../../adapters/git/workspace.ts";
import { type Commands, commandsOf } from "../../core/project/commands.ts";
import { baseName } from "../shift/project.ts";
import { provePush } from "../shift/prove.ts";
import type { Shift } from "../shift/shift.ts";
import { fatal, Stop } from "../../base/stop.ts";
import { interrupted } from "../../base/system/interrupt.ts";
import { paragraphs } from "../../base/text/paragraphs.ts";
import { fenced } from "../../core/trust/markdown.ts";
import { hooksFor } from "./hooks.ts";
import { passingIn } from "./score.ts";
import { type Criterion, parseSpec, SPEC_FILE } from "./spec.ts";
import { filesAt, retag, TAG } from "./tag.ts";

/** All that the model may set in the config. These run confined; other keys open the sandbox or raise a limit. */
const OPEN_KEYS: OptionName[] = ["setup", "verify", "teardown", "integrationVerify", "gates"];

const SCHEMA = {
  type: "object",
  properties: { summary: { type: "string", description: "The stack, and the choices that the owner should check" } },
};

/**
 * Has the `spec` skill draft a spec and a skeleton, checks them, and puts them on the landing branch under the tag.
 * `landing` is that branch's commit, if origin has it already.
 */
export async function initSpec(
  shift: Shift,
  invocation: Invocation,
  idea: string,
  landing: string | undefined,
): Promise<Criterion[]> {
  const { origin } = shift;
  const name = landing ? baseName(shift) : origin.defaultBranch;
  const base: Base = { name, commit: (await origin.fetch([name]))[0]! };
  await provePush(shift, base);
  const workspace = new Workspace(shift, "spec", baseName(shift));
  const ending = await draft(shift, workspace, base, idea);
  const { head } = await workspace.collect(base.commit, rescueMessage(0));
  const kept = `Nothing was pushed. The draft is kept in ${workspace.path}: ` +
    "fix it there or leave it to the model, and run polako app init again.";
  if (ending.kind !== "finished") throw fatal(`The agent ${describeEnding(ending)}.\n${kept}`);
  const criteria = await check(shift, invocation, base, head).catch((error) => {
    throw error instanceof Stop && !interrupted.aborted ? fatal(`${error.message}\n${kept}`, error) : error;
  });

  const sent = await publish(shift, { workspace, head, from: base.commit, expected: landing, published: [] });
  if (sent.kind === "park") throw fatal(`${sent.park.what} ${sent.park.detail ?? ""}\n${kept}`);
  if (sent.kind === "overtaken") throw fatal(`Someone else has just pushed ${workspace.branch}.\n${kept}`);
  await workspace.remove();
  await origin.fetch([workspace.branch]);
  if ((await origin.push([{ branch: `refs/tags/${TAG}`, commit: sent.commit }])).kind !== "pushed") {
    throw fatal(
      `The spec is on ${workspace.branch}, but its tag was refused.\nTag it yourself: ${retag(TAG, sent.commit)}`,
    );
  }
  return criteria;
}

async function draft(shift: Shift, workspace: Workspace, base: Base, idea: string): Promise<Ending> {
  const { settings, board, log } = shift;
  const hasEarlier = workspace.exists && workspace.note.start !== undefined;
  if (!hasEarlier) await moveTo(shift, workspace, base.commit, base);
  const brief = paragraphs(
    "# polako brief",
    "## The idea",
    fenced(idea),
    hasEarlier && "An earlier run left work on this branch. Build on it.",
  );
  const job = {
    place: workspace.place,
    env: siteEnv({ workspace, id: "_spec" }),
    skill: "polako:spec",
    argument: "",
    brief,
    schema: SCHEMA,
    model: settings.model,
    effort: settings.effort,
    ...allowance(settings),
  };
  log.say("Drafting the spec and a skeleton.");
  const talk = await board.during({ who: "spec", doing: "agent" }, () => converse(shift, job, hooksFor(shift, "spec")));
  return talk.ending;
}

/** Returns the draft's criteria, or stops with what is wrong with it. */
async function check(shift: Shift, invocation: Invocation, base: Base, head: string): Promise<Criterion[]> {
  const { checkout } = shift;
  const text = await checkout.file(head, SPEC_FILE);
  if (text === undefined) throw fatal(`The agent wrote no ${SPEC_FILE}.`);
  const criteria = parseSpec(text);
  if (!criteria.some(({ id }) => id === "A0")) {
    throw fatal(`${SPEC_FILE} has no A0, the criterion that the skeleton starts.`);
  }

  const files = await filesAt(checkout, head);
  const config = files.get(CONFIG_FILE);
  const closed = changedKeys(await checkout.file(base.commit, CONFIG_FILE), config)
    .filter((key) => !OPEN_KEYS.includes(key));
  if (closed.length > 0) {
    throw fatal(`The agent changed ${closed.join(", ")} in ${CONFIG_FILE}, which only you may set.`);
  }

  await checkSkeleton(shift, base, head, commandsOf(await loadSettings(invocation, config), files), criteria);
  return criteria;
}

function changedKeys(oldConfig = "", newConfig = ""): OptionName[] {
  const before = parseConfig(oldConfig, CONFIG_FILE);
  const after = parseConfig(newConfig, CONFIG_FILE);
  const keys = Object.keys({ ...before, ...after }) as OptionName[];
  return keys.filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]));
}

/** The gate and A0 pass, and every other command fails for now: one that passes proves nothing. */
async function checkSkeleton(
  shift: Shift,
  base: Base,
  head: string,
  { setup, verify }: Commands,
  criteria: readonly Criterion[],
): Promise<void> {
  if (!verify) throw fatal(`The skeleton has no gate: ${CONFIG_FILE} needs "verify".`);
  const passing = await inThrowaway(shift, "_score", { commit: head, base, setup }, async (site) => {
    // The gate comes last: when they are scored, the criteria will not have what it builds.
    const found = await passingIn(shift, site, head, criteria);
    return await failureOf(shift, site, "gate", verify) ?? found;
  });
  if (!(passing instanceof Set)) throw fatal(describeFailure(passing, "the skeleton"));
  if (!passing.has("A0")) throw fatal("A0 fails on the skeleton.");
  const early = [...passing].filter((id) => id !== "A0");
  if (early.length > 0) throw fatal(`${early.join(", ")} passed on the bare skeleton, and so would prove nothing.`);
}
