/** `scripts/dev demo`: drains the sample project on the stage, playing the human who merges. */
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { exitWith } from "../../lib/commands/entry.ts";
import { type Line, print, styled } from "../../lib/base/terminal.ts";
import { fatal } from "../../lib/base/stop.ts";
import { shellLine } from "../../lib/base/text/shell.ts";
import { PROJECT } from "../stage/environment.ts";
import type { Scenario } from "../stage/scenario.ts";
import { openStage, type Stage } from "../stage/stage.ts";
import { SAMPLE } from "./sample.ts";

/** How long the demo's human looks at a pull request. */
const REVIEW_MS = 1_000;

function section(title: string, ...texts: string[]): void {
  const lines = texts.flatMap((text) => text.trimEnd().split("\n")).map((line): Line => line && `  ${line}`);
  print("", styled("bold", `── ${title} `.padEnd(80, "─")), ...lines);
}

/** Runs drain on this terminal, and merges each pull request whose checks pass. Returns drain's exit code. */
async function drain(stage: Stage, flags: string[]): Promise<number> {
  const env = { ...stage.env, ...Deno.noColor && { NO_COLOR: "1" } };
  const child = new Deno.Command(join(stage.bin, "polako"), {
    args: ["drain", ...flags],
    cwd: stage.checkout,
    env,
    clearEnv: true,
  }).spawn();
  // Ctrl-C reaches drain too. Outliving it lets the stage be cleared away.
  Deno.addSignalListener("SIGINT", () => {});
  while (true) {
    const open = (await stage.report()).pulls.find(({ state }) => state === "open");
    const status = await Promise.race([child.status, delay(open ? REVIEW_MS : 50)]);
    if (status) return status.code;
    if (open?.checks.some(({ state }) => /failure/i.test(state))) child.kill();
    else if (open) {
      await stage.github.settled();
      stage.github.merge(open.number, "squash");
    }
  }
}

function backlogLine({ number, title, body = "", subIssues }: NonNullable<Scenario["issues"]>[number]): string {
  const note = subIssues ? `sub-issues #${subIssues.join(", #")}` : /Blocked by.*/.exec(body)?.[0].toLowerCase();
  return note ? `#${number} ${title} (${note})` : `#${number} ${title}`;
}

/** The pull request of the change that was lazy at first, and the comment on the one that was parked. */
async function showPosts(stage: Stage): Promise<void> {
  const { pulls, issues } = await stage.report();
  const visible = (body = ""): string => body.replace(/^(<!--.*-->|---)\n*/gm, "");
  const mended = pulls.find(({ head }) => head === "issue-5");
  if (mended) {
    section(
      `Pull request #${mended.number}, after its lazy first version was sent back`,
      mended.title,
      "",
      visible(mended.body),
    );
  }
  section("The comment on #4", visible(issues.find(({ number }) => number === 4)?.comments[0]?.body));
}

/** Returns the exit code of the sample's tests, of which only the total is shown. */
async function showCheckout(stage: Stage): Promise<number> {
  const script = "git log --format='%h %s'; echo; deno task -q test";
  const { stdout, code } = await stage.sh(script, { env: { NO_COLOR: "1" } });
  section("Your checkout now, and its tests", stdout.replace(/^running [^]*\n\n(?=\w+ \|)/m, ""));
  return code;
}

await exitWith(async () => {
  section(
    "The polako demo",
    "The model is scripted and GitHub is local: it needs no account, and the dollars",
    "are pretend. The rest is real: polako, Claude Code, gh, git and the tests.",
    "The demo also plays you, and merges each pull request. polako never does.",
  );
  await using stage = await openStage(SAMPLE);
  section("The backlog of a small bill-splitting library", ...SAMPLE.issues!.map(backlogLine));

  section("polako drain");
  const code = await drain(stage, ["--poll", "1s", ...Deno.args]);
  if (code !== 0) throw fatal("The demo stopped. Flags go on to drain, as in scripts/dev demo --unconfined.");

  await showPosts(stage);
  const testsCode = await showCheckout(stage);
  section(
    "On your own repository",
    `export PATH=${shellLine([join(PROJECT, ".tools/bin")])}:"$PATH"`,
    `alias polako=${shellLine([shellLine(["deno", "run", "-A", join(PROJECT, "main.ts")])])}`,
    "gh auth login && claude auth login    # unless you have already",
    "cd path/to/your/checkout",
    "polako drain --dry-run                # shows the next step; writes nothing",
    "polako drain --label ready            # works the issues that you label ready",
  );
  return testsCode;
});
