import type { Hub, Label, Thread } from "./state.ts";

/** What a list goes by: the thread as it was `listLag` milliseconds ago. Undefined if it was not there yet. */
export function asListed(hub: Hub, thread: Thread): Pick<Thread, "state" | "labels"> | undefined {
  if (!hub.repo.listLag) return thread;
  const seen = Date.now() - hub.repo.listLag;
  if (thread.madeAt > seen) return undefined;
  let { state, labels } = thread;
  for (const { type, details } of thread.events.filter(({ madeAt }) => madeAt > seen).reverse()) {
    if (type === "ClosedEvent") state = "open";
    if (type === "ReopenedEvent") state = "closed";
    if (type === "LabeledEvent") labels = labels.filter((label) => label !== details.label);
    if (type === "UnlabeledEvent") labels = [...labels, details.label as Label];
  }
  return { state, labels };
}
