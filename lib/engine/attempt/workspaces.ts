/** Which workspace is which issue's. */
import { join } from "node:path";
import { Workspace, type Yard } from "../../adapters/git/workspace.ts";
import { ifPresent } from "../../base/system/look.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { branchOf, type Policy } from "../../core/backlog/policy.ts";
import { issueOfWorkspace, workspaceName } from "../../core/place.ts";
import type { Site } from "./command.ts";

export function workspaceOf(shift: Yard & Pick<Shift, "policy">, issue: number): Workspace {
  return new Workspace(shift, workspaceName(issue), branchOf(issue, shift.policy));
}

export function siteOf(shift: Shift, issue: number): Site {
  return { id: String(issue), workspace: workspaceOf(shift, issue) };
}

/** The issues that have a workspace on this machine. */
export function workspacesIn(yard: Yard, policy: Pick<Policy, "branchPrefix">): Map<number, Workspace> {
  const names = ifPresent(() => [...Deno.readDirSync(join(yard.state, "workspaces"))].map(({ name }) => name)) ?? [];
  const issues = names.flatMap((name) => issueOfWorkspace(name) ?? []).sort((a, b) => a - b);
  return new Map(issues.map((issue) => [issue, new Workspace(yard, workspaceName(issue), branchOf(issue, policy))]));
}
