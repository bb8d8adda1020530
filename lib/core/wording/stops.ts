/** Why a whole shift stops. Each error says what happened, and on its next line what to do. */
import { fatal, type Stop } from "../../base/stop.ts";
import { lines } from "../../base/text/paragraphs.ts";
import { oneLine } from "../../base/text/printable.ts";
import { lastLines } from "../../base/text/tail.ts";
import { dollars, shortSha } from "../../base/text/words.ts";
import { type Address, slug } from "../address.ts";
import type { Base } from "../backlog/stack.ts";
import type { CommandResult } from "../project/commands.ts";
import { type AgentName, AGENTS } from "../runs/agents.ts";
import { describeEnding, type Ending, isBreak } from "../runs/ending.ts";

export function costLimitReached(limit: number): string {
  return `it has spent its ${dollars(limit)} (--max-session-cost)`;
}

export function describeFailure({ name, command, how, tail, hint }: CommandResult, where: string): string {
  const output = lastLines(tail, 15).replace(/^/gm, "  │ ");
  return lines(`${name === "gate" ? "The gate" : name} (${command}) ${how} on ${where}.`, tail && output, hint);
}

/** Every issue would fail there, or set about the same repair. */
export function redBaseError(base: Base, failure: CommandResult): Stop {
  return fatal(
    `The base is red. ${describeFailure(failure, `${base.name} at ${shortSha(base.commit)}`)}\n` +
      `Fix ${base.name}, or set the right commands with --setup and --verify. ` +
      "If an issue is there to fix it, pass --red-base.",
  );
}

export function cannotSetUpError(base: Base, failure: CommandResult): Stop {
  return fatal(
    `Nothing was graded. ${
      describeFailure(failure, `the base, ${shortSha(base.commit)}, as it does on the branch`)
    }\n` +
      'Install what it needs, or pass --setup with the right command, or with "" for none.',
  );
}

export function pushRefusedError(repo: Address, why: string): Stop {
  return fatal(
    `A push to ${slug(repo)} would be refused: ${why}\n` +
      "Give gh's token write access to its contents, or run gh auth refresh -s repo.",
  );
}

export function outageError(why: string): Stop {
  return fatal(`For 12 hours, ${why}.\nMend that and start again. No issue was blamed, and the work is kept.`);
}

export function unknownModelError(model: string | undefined, agent: AgentName): Stop {
  const { title, models } = AGENTS[agent];
  return fatal(
    `The model ${model ?? `that ${title} defaults to`} does not exist for this account.\n` +
      `Pass --model ${models}.`,
  );
}

/** The error for an ending that every other issue would meet too. `unanswered` is as the meter counts it. */
export function agentError(
  ending: Ending,
  { agent, skill, session, unanswered }: { agent: AgentName; skill: string; session?: string; unanswered: number },
): Stop | undefined {
  const { title, login, hello } = AGENTS[agent];
  if (ending.kind === "dead_login") {
    return fatal(
      `${title} was turned away: ${oneLine(ending.why)}\n` +
        `Run ${login}, or check the key, credit and spend limit, then start again.`,
    );
  }
  if (ending.kind === "no_skill") {
    return fatal(`Claude Code did not load the skill ${skill}.\nRun claude update.`);
  }
  if (ending.kind === "outage") {
    return fatal(`The model has been out of reach for hours: ${oneLine(ending.why)}\nStart again when it is back.`);
  }
  const why = "why" in ending ? oneLine(ending.why) : `it ${describeEnding(ending)}`;
  if (isBreak(ending) && !session) {
    return fatal(`${title} does not start: ${why}\nRun ${agent} update, and check --${agent}.`);
  }
  // Once may be the issue's fault. Twice in a row, the rest of the queue would be parked in seconds.
  if (unanswered > 1) {
    return fatal(`The model answers no request: ${why}\nCheck that ${hello} works, then start again.`);
  }
  return undefined;
}
