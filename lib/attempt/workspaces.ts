/** Which workspace is which issue's. */
import { join } from "node:path";
import { branchOf, type Policy } from "../backlog/policy.ts";
import { issueOfWorkspace, workspaceName } from "../confine/place.ts";
import { Workspace, type Yard } from "../git/workspace.ts";
import type { Shift } from "../shift/shift.ts";
import { ifPresent } from "../system/look.ts";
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
