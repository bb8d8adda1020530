import { dirname } from "node:path";
import { converse, type Hooks } from "../../engine/agent/converse.ts";
import { describeEnding, type Ending } from "../../adapters/agents/ending.ts";
import { allowance } from "../../adapters/agents/invocation.ts";
import type { Host, Job } from "../../adapters/agents/run.ts";
import { fatal, messageOf } from "../../base/stop.ts";
import { makePrivateFolder } from "../../base/system/folders.ts";
import { postable, postableTitle, type Secrets } from "../../core/trust/outgoing.ts";
import { MAX, type Proposal, PROPOSALS_SCHEMA } from "./proposals.ts";
import { readDraft } from "./proposals_parse.ts";

export interface Drafting extends Pick<Job, "place" | "skill" | "argument" | "brief"> {
  /** The commit that the workspace is on. */
  commit: string;
  secrets: Secrets;
  /** Where the draft is written as soon as it exists, in the form that `--proposals` takes. It has been paid for. */
  file: string;
}

/** Runs a skill that can only read its workspace, and returns its proposals, checked and free of secrets. */
export async function draftProposals(host: Host, drafting: Drafting, hooks: Hooks): Promise<Proposal[]> {
  const { model, effort } = host.settings;
  const { place, skill, argument, brief, commit, secrets, file } = drafting;
  const { ending } = await converse(host, {
    place: { ...place, readOnly: true },
    readOnly: true,
    skill,
    argument,
    brief,
    schema: PROPOSALS_SCHEMA,
    model,
    effort,
    ...allowance(host.settings),
    onNews: (news) => {
      if (news.kind === "tool") host.log.detail(news.text);
      if (news.kind === "fallback") host.log.warn(news.text);
    },
  }, hooks);
  if (ending.kind !== "finished") {
    throw fatal(`The model ${describeEnding(ending)}, so nothing was filed.\n${remedyFor(ending, host.log.file)}`);
  }

  const clean = (key: string, value: unknown): unknown => {
    if (typeof value !== "string") return value;
    if (key === "title") return postableTitle(value, secrets);
    return key === "body" ? postable(value, secrets, MAX.body) : value;
  };
  const json = JSON.stringify({ ...ending.output as object, commit }, clean, 2);
  makePrivateFolder(dirname(file));
  Deno.writeTextFileSync(file, json, { mode: 0o600 });
  try {
    return readDraft(JSON.parse(json)).proposals;
  } catch (error) {
    throw fatal(`${messageOf(error)}\nThe draft is kept in ${file}.`, error);
  }
}

function remedyFor({ kind }: Ending, logFile: string | undefined): string {
  if (kind === "out_of_money") return "Raise --max-cost, or ask for less.";
  if (kind === "unknown_model") return "Check --model.";
  return logFile ? `Try again, or see ${logFile}.` : "Try again.";
}
