import { join } from "node:path";
import { clock } from "../clock.ts";
import { ifReadable } from "../confine/paths.ts";
import { makePrivateFolder } from "../system/folders.ts";
import { lineSplitter } from "../system/lines.ts";
import { run as runProcess, type Sink, stream } from "../system/process.ts";
import { oneLine } from "../text/printable.ts";
import { lastLines, tailKeeper } from "../text/tail.ts";
import type { Ending } from "./ending.ts";
import { nothingObserved, observe } from "./events.ts";
import { type Host, type Job, MAX_LINE_BYTES, type Run } from "./run.ts";
import { SKILLS } from "./skills.ts";

/** What `--build-cmd` is told, as `POLAKO_<NAME>` and as `AFK_<NAME>`. */
export interface BuildFacts {
  TICKET: string;
  TITLE: string;
  ATTEMPT: string;
  BRANCH: string;
  BASE: string;
  /** The end of the failed gate's output, on a retry. */
  gateLog?: string;
}

const WITHOUT_A_SCHEMA =
  "If you cannot return a structured result, end with your summary as plain text. For `blocked` or " +
  "`already_done`, make its last line `POLAKO: BLOCKED <what is missing>` or `POLAKO: ALREADY DONE <commit>`.";

/** Runs another coding agent in Claude Code's place, confined in the same way. Exit code 0 goes on to the gate. */
export async function runBuildCommand(
  host: Host,
  job: Job,
  { gateLog, ...facts }: BuildFacts,
): Promise<Run & { resume?: string }> {
  const temp = host.sandbox.tempOf(job.place);
  const folder = `build-${crypto.randomUUID()}`;
  const file = (name: string, text: string): string => {
    Deno.writeTextFileSync(join(makePrivateFolder(join(temp.outside, folder)), name), text);
    return join(temp.inside, folder, name);
  };
  const skill = SKILLS[job.skill.replace("polako:", "")]?.replace(/^---[^]*?---\n/, "").replaceAll(
    "$ARGUMENTS",
    job.argument,
  );
  const variables = {
    ...facts,
    PROMPT_FILE: file("prompt.md", [job.brief, skill, WITHOUT_A_SCHEMA].filter(Boolean).join("\n\n")),
    STATUS_FILE: file("status", ""),
    ...(gateLog !== undefined && { GATE_LOG: file("gate.log", gateLog) }),
  };
  const env = Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) => [[`POLAKO_${name}`, value], [`AFK_${name}`, value]]),
  );

  const [seen, said, complaints] = [nothingObserved(), tailKeeper(), tailKeeper(1_000)];
  const lines = lineSplitter((line) => observe(seen, line), MAX_LINE_BYTES);
  const all = (...sinks: Sink[]): Sink => (chunk) => sinks.forEach((sink) => sink(chunk));
  const started = clock.now();
  const command = host.sandbox.enclose(job.place, ["sh", "-c", host.settings.buildCmd!], {
    env: { ...job.env, ...env },
    model: true,
  });
  const exit = await stream(
    { ...command, limit: job.time },
    all(lines, said.add, host.log.sink()),
    all(complaints.add, host.log.sink()),
  );
  const ended = clock.now();
  const ending: Ending = exit.timedOut
    ? { kind: "out_of_time" }
    : exit.code !== 0
    ? { kind: "gave_up", why: oneLine(lastLines(complaints.text(), 1)) || `exit code ${exit.code}` }
    : { kind: "finished", output: seen.result?.output ?? verdictInText(seen.result?.text, said.text()) };
  // The file is the command's to change, so only a confined process reads it.
  const hasStatus = ifReadable(() => Deno.lstatSync(join(temp.outside, folder, "status")))?.size;
  const status = hasStatus
    ? await runProcess({
      ...host.sandbox.enclose(job.place, ["tail", "-c", "4000", variables.STATUS_FILE]),
      limit: 5_000,
    })
    : undefined;
  const resume = [...status?.stdout.matchAll(/^resume=(.+)$/gm) ?? []].at(-1)?.[1];
  return { ending, seen, cost: seen.result?.totalCost, exitCode: exit.code, started, ended, resume };
}

/** Only a session's own final text is a summary: the rest of standard output is raw, and is never posted. */
export function verdictInText(final: string | undefined, output: string): object {
  const [, word, rest = ""] = /^\W{0,4}(?:AFK|POLAKO): (ALREADY DONE|BLOCKED)\b(.*)$/m.exec(final ?? output) ?? [];
  const outcome = word === "BLOCKED" ? "blocked" : word ? "already_done" : "done";
  return { outcome, title: "", summary: final ?? rest.trim(), evidence: rest.trim() };
}
