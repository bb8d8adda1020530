/** The workspaces that belong to issues, and outlast an attempt. */
import { oneLine } from "../../base/text/printable.ts";
import type { Whereabouts } from "../../core/attempt/outcome.ts";
import { branchOf, type Policy } from "../../core/backlog/policy.ts";
import { issueOfWorkspace, workspaceName } from "../../core/place.ts";
import type { Agent } from "../ports/agent.ts";
import type { Workspace } from "../ports/workspace.ts";
import type { Tools } from "../tools.ts";

type KeptTools = Tools<"git"> & { settings: Pick<Policy, "branchPrefix"> };

export function workspaceOf({ git, settings }: KeptTools, issue: number): Workspace {
  return git.workspace(workspaceName(issue), branchOf(issue, settings));
}

/** The issues that have a workspace on this machine. */
export function keptWorkspaces(tools: KeptTools): Map<number, Workspace> {
  const issues = tools.git.workspaceNames().flatMap((name) => issueOfWorkspace(name) ?? []).sort((a, b) => a - b);
  return new Map(issues.map((issue) => [issue, workspaceOf(tools, issue)]));
}

export function whereabouts(agent: Agent, { memo: { takeOver }, path, place }: Workspace): Whereabouts {
  if (!takeOver) return { workspace: path };
  return {
    workspace: path,
    resume: "text" in takeOver ? oneLine(takeOver.text) : agent.handOver(place, takeOver.session),
  };
}
