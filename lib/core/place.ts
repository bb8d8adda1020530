import { join } from "node:path";
import { shortSha } from "../base/text/words.ts";

export interface Place {
  workspace: string;
  /** The workspace's private folder. Commands see some of the folders in it, never the folder itself. */
  aside: string;
  /** The workspace is only readable. */
  readOnly?: boolean;
  /** More paths to read, such as the objects that it borrows. */
  read?: string[];
}

/** Where the workspace of this name lies in a repository's state folder. */
export function placeOf(state: string, name: string): Place {
  return { workspace: join(state, "workspaces", name), aside: join(state, "aside", name) };
}

/** The file that is locked by whoever uses the workspace of this name. It outlasts the workspace, which they may remove. */
export function claimOf(state: string, name: string): string {
  return join(state, "claims", name);
}

export function workspaceName(issue: number): string {
  return `issue-${issue}`;
}

/** The issue that a workspace of this name is for. */
export function issueOfWorkspace(name: string): number | undefined {
  const number = Number(name.replace(/\D/g, ""));
  return number > 0 && name === workspaceName(number) ? number : undefined;
}

/** Whether a folder lies in an issue's workspace, under a state folder of the form `polako/HOST/OWNER/NAME`. */
export function isInWorkspace(path: string): boolean {
  return /\/polako(\/[^/]+){3}\/workspaces\/issue-\d+(\/|$)/.test(path);
}

/** Where the checkout keeps a commit that a workspace has moved off. */
export function keptRef(workspace: string, commit: string): string {
  return `refs/polako/kept/${workspace}-${shortSha(commit)}`;
}
