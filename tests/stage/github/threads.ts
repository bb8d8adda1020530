// Acts that take either an issue or a pull request.
import { closeIssue, editBody, rename, reopenIssue } from "./issues.ts";
import { closePull, relink, reopenPull, retarget } from "./pulls.ts";
import { type Hub, Refusal, type Thread } from "./state.ts";

export function close(hub: Hub, actor: string, thread: Thread, reason?: string): void {
  if (thread.kind === "issue") closeIssue(hub, actor, thread, reason);
  else closePull(hub, actor, thread);
}

export function reopen(hub: Hub, actor: string, thread: Thread): void {
  if (thread.kind === "issue") reopenIssue(hub, actor, thread);
  else reopenPull(hub, actor, thread);
}

export interface Update {
  title?: string | null;
  body?: string | null;
  base?: string | null;
  state?: string | null;
  stateReason?: string | null;
}

export function update(hub: Hub, actor: string, thread: Thread, changes: Update): void {
  const { title, body, base, stateReason } = changes, state = changes.state?.toLowerCase();
  if (state && state !== "open" && state !== "closed") throw new Refusal(422, `state cannot be "${state}"`);
  if (base && thread.kind === "pull") retarget(hub, actor, thread, base);
  if (typeof title === "string") rename(hub, actor, thread, title);
  if (typeof body === "string") editBody(hub, actor, thread, body);
  if (thread.kind === "pull" && thread.state !== "merged") relink(hub, thread);
  if (state === "closed") close(hub, actor, thread, stateReason ?? undefined);
  if (state === "open") reopen(hub, actor, thread);
}
