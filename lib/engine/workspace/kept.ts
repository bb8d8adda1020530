/** The workspaces that belong to issues, and outlast an attempt. */
import { shellLine } from "../../base/text/shell.ts";
import type { Whereabouts } from "../../core/attempt/outcome.ts";
import { branchOf, type Policy } from "../../core/backlog/policy.ts";
import { issueOfWorkspace, workspaceName } from "../../core/place.ts";
import type { Workspace } from "../ports/workspace.ts";
import type { Tools } from "../tools.ts";

type KeptTools = Tools<"git"> & { settings: Pick<Policy, "branchPrefix"> };

export function workspaceOf({ git, settings }: KeptTools, issue: number): Workspace {
  return git.workspace(workspaceName(issue), branchOf(issue, settings));
}

/** Ask only of an issue that the shift itself is not working. */
export function isVisited({ git }: Tools<"git">, issue: number): boolean {
  const claim = git.claim(workspaceName(issue));
  claim?.[Symbol.dispose]();
  return !claim;
}

/** The issues that have a workspace on this machine. */
export function keptWorkspaces(tools: KeptTools): Map<number, Workspace> {
  const issues = tools.git.workspaceNames().flatMap((name) => issueOfWorkspace(name) ?? []).sort((a, b) => a - b);
  const all = issues.map((issue) => [issue, workspaceOf(tools, issue)] as const);
  return new Map(all.filter(([, { note }]) => !note.isAhead));
}

/** Where a person finds an issue's unfinished work, and the command that takes them there safely. */
export function whereabouts(
  { git, settings }: Tools<"git" | "settings">,
  { name, path, memo }: Workspace,
): Whereabouts {
  const flags = [
    ...memo.takeOver ? [] : ["--shell"],
    ...settings.dir === "." ? [] : ["--dir", git.root],
    ...settings.unconfined ? ["--unconfined"] : [],
  ];
  return { workspace: path, resume: shellLine(["polako", "resume", String(issueOfWorkspace(name)), ...flags]) };
}
