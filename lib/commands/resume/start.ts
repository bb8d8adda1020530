import { buildCommand } from "../../adapters/agents/build_command.ts";
import type { Host } from "../../adapters/agents/claude_code.ts";
import { probe } from "../../adapters/sandbox/probe.ts";
import { startReaper } from "../../adapters/sandbox/reaper.ts";
import { fatal, usage } from "../../base/stop.ts";
import { which } from "../../base/system/which.ts";
import { say, warn } from "../../base/terminal.ts";
import { oneLine } from "../../base/text/printable.ts";
import { numbers } from "../../base/text/words.ts";
import type { Invocation } from "../../config/args.ts";
import { issueNumber } from "../../config/value.ts";
import { workspaceName } from "../../core/place.ts";
import type { Workspace } from "../../engine/ports/workspace.ts";
import { keptWorkspaces, workspaceOf } from "../../engine/workspace/kept.ts";
import { AGENT_BY_NAME } from "../shift/agents.ts";
import { refusal, toolProblems } from "../shift/preflight.ts";
import { openProject } from "../shift/project.ts";
import { gitOf, projectSandbox } from "../shift/wiring.ts";

export async function start(invocation: Invocation): Promise<number> {
  const [word = "", ...more] = invocation.operands;
  const issue = issueNumber(word);
  if (!issue || more.length > 0) throw usage("resume takes the number of one issue.\nRun it as in polako resume 12.");
  const project = await openProject(invocation);
  const { settings, state } = project;
  const git = gitOf(project);
  const kept = keptWorkspaces({ git, settings });
  const place = kept.get(issue)?.place;
  if (!place) {
    const others = numbers([...kept.keys()]);
    throw fatal(
      `This machine has no workspace for #${issue}.\n${
        others ? `It has one for ${others}.` : "It has none for this repository."
      }`,
    );
  }
  const claim = git.claim(workspaceName(issue));
  if (!claim) {
    throw fatal(
      `The workspace of #${issue} is in use by a shift or by another polako resume.\n` +
        "Wait until the issue is parked, stop the shift, or leave that visit.",
    );
  }
  using _claim = claim;
  await using reaper = await startReaper(place.aside);
  // They wait until the visit is over, or they would be written across the command's own screen.
  const warnings: string[] = [];
  const sandbox = projectSandbox(project, {
    mark: reaper.mark,
    reaped: place.aside,
    warn: (text) => warnings.push(text),
  });
  const workspace = workspaceOf({ git: gitOf(project, sandbox), settings }, issue);
  const { problems } = await probe(sandbox, project);
  if (problems.length > 0) throw refusal(problems);
  try {
    await workspace.reopen();
    return await visit({ settings, state, sandbox, transcript: () => () => {} }, workspace, issue);
  } finally {
    await sandbox.release(workspace.place);
    warnings.forEach((text) => warn(text));
  }
}

function visit(host: Host, { place, memo: { takeOver } }: Workspace, issue: number): Promise<number> {
  const { settings, sandbox } = host;
  const where = `in the workspace of #${issue}, ${sandbox.confined ? "inside the sandbox" : "with no sandbox"}`;
  if (settings.shell || !takeOver) {
    say(
      `${
        settings.shell ? "This" : "There is no conversation to continue. This"
      } is a shell ${where}. Leave it with exit.`,
    );
    return sandbox.attach({ place, argv: [which(Deno.env.get("SHELL") || "bash") ?? "sh"] });
  }
  if ("text" in takeOver) {
    say(`Running what --build-cmd left for you ${where}: ${oneLine(takeOver.text)}`);
    const buildCmd = settings.buildCmd ?? takeOver.text;
    return buildCommand({ ...host, settings: { ...settings, buildCmd } }, buildCmd).handOver(place, takeOver.text);
  }
  const { agent = "claude", session } = takeOver;
  const problems = toolProblems({ ...settings, agent, buildCmd: undefined, review: false });
  if (problems.length > 0) throw refusal(problems);
  say(`Continuing the conversation ${where}.`);
  return AGENT_BY_NAME[agent](host).handOver(place, session);
}
