// Lists of issues and of pull requests, with their filters.
import { asListed } from "../lag.ts";
import { type Hub, issuesOf, type Pull, type Thread } from "../state.ts";
import { connection, ordered } from "./connection.ts";
import type { Context, Resolver } from "./view.ts";

/** As on GitHub, a list of labels matches a thread that has any of them. */
function filtered<T extends Thread>(hub: Hub, threads: T[], states?: string[], labels?: string[]): T[] {
  const wantedStates = states?.map((state) => state.toLowerCase()), wanted = labels?.map((name) => name.toLowerCase());
  return threads.filter((thread) => {
    const listed = asListed(hub, thread);
    return listed && (!wantedStates || wantedStates.includes(listed.state)) &&
      (!wanted || listed.labels.some((label) => wanted.includes(label.name.toLowerCase())));
  });
}

export function issueConnection({ hub, view }: Context): Resolver {
  return connection(({ states, labels, orderBy, filterBy }) => {
    const { createdBy, since, assignee, milestoneNumber, states: alsoStates, labels: alsoLabels } = filterBy ?? {};
    const issues = filtered(hub, issuesOf(hub), states ?? alsoStates, labels ?? alsoLabels)
      .filter(({ author }) => !createdBy || author === createdBy)
      .filter(({ assignees }) => !assignee || (assignee === "*" ? assignees.length > 0 : assignees.includes(assignee)))
      .filter(({ milestone }) =>
        !milestoneNumber || (milestone && ["*", `${milestone.number}`].includes(milestoneNumber))
      )
      .filter(({ updatedAt }) => !since || Date.parse(updatedAt) >= Date.parse(since));
    return ordered(hub, issues, orderBy);
  }, view);
}

export function pullConnection({ hub, view }: Context, all: () => Pull[]): Resolver {
  return connection(({ states, labels, headRefName, baseRefName, orderBy }) => {
    const pulls = filtered(hub, all(), states, labels)
      .filter(({ head, base }) => head === (headRefName ?? head) && base === (baseRefName ?? base));
    return ordered(hub, pulls, orderBy);
  }, view);
}
