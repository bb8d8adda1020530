import { join } from "node:path";
import type { Place } from "../confine/sandbox.ts";

/** Where the workspace of this name lies in a repository's state folder. */
export function placeOf(state: string, name: string): Place {
  return { workspace: join(state, "workspaces", name), aside: join(state, "aside", name) };
}

export function workspaceName(issue: number): string {
  return `issue-${issue}`;
}

/** The issue that a workspace of this name is for. */
export function issueOfWorkspace(name: string): number | undefined {
  const number = Number(name.replace(/\D/g, ""));
  return number > 0 && name === workspaceName(number) ? number : undefined;
}
