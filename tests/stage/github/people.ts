// Who is to work on a thread, by when, and who is to review it.
import { demand, isBot, roleOf } from "./access.ts";
import { type Hub, type Milestone, type Pull, record, Refusal, register, type Thread } from "./state.ts";

/** The account behind a commit's address. On the stage, LOGIN@example.com belongs to LOGIN. */
export function loginByEmail(email: string): string | undefined {
  return email.match(/^(?:\d+\+)?([\w[\]-]+)@(?:example\.com|users\.noreply\.github\.com)$/)?.[1];
}

export function assign(hub: Hub, actor: string, thread: Thread, logins: string[]): void {
  demand(hub, actor, "triage", "AddAssigneesToAssignable");
  for (const assignee of logins.filter((login) => !thread.assignees.includes(login))) {
    thread.assignees.push(assignee);
    record(hub, thread, "AssignedEvent", actor, { assignee });
  }
}

export function unassign(hub: Hub, actor: string, thread: Thread, logins: string[]): void {
  demand(hub, actor, "triage", "RemoveAssigneesFromAssignable");
  for (const assignee of thread.assignees.filter((login) => logins.includes(login))) {
    thread.assignees.splice(thread.assignees.indexOf(assignee), 1);
    record(hub, thread, "UnassignedEvent", actor, { assignee });
  }
}

export const milestonesOf = (hub: Hub): Milestone[] => [...hub.milestones.values()];

/** Naming a milestone that does not exist creates it. */
export function milestoneNamed(hub: Hub, title: string): Milestone {
  const number = hub.milestones.size + 1;
  if (!hub.milestones.has(title)) {
    hub.milestones.set(title, register<Milestone>(hub, "MI", { kind: "milestone", number, title }));
  }
  return hub.milestones.get(title)!;
}

export function setMilestone(hub: Hub, actor: string, thread: Thread, title: string): void {
  demand(hub, actor, "triage", "UpdateIssue");
  thread.milestone = milestoneNamed(hub, title);
  record(hub, thread, "MilestonedEvent", actor, { milestoneTitle: title });
}

/** A reviewer is a login, or a team as `acme/slug`. One who cannot be asked fails the whole request. */
export function requestReviews(hub: Hub, actor: string, pull: Pull, reviewers: string[], union: boolean): void {
  demand(hub, actor, "triage", "RequestReviews");
  if (reviewers.includes(pull.author)) throw new Refusal(422, "Review cannot be requested from pull request author.");
  const canBeAsked = (name: string) =>
    name.includes("/") ? hub.repo.teams?.includes(name.split("/")[1]!) : isBot(name) || roleOf(hub, name) !== "read";
  if (!reviewers.every(canBeAsked)) {
    throw new Refusal(422, "Reviews may only be requested from collaborators.");
  }
  pull.reviewRequests = [...new Set([...union ? pull.reviewRequests : [], ...reviewers])];
}
