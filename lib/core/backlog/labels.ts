import { sameName } from "../../base/text/words.ts";

export interface Label {
  name: string;
  color: string;
  description: string;
}

export const NEEDS_HUMAN = "needs-human";
export const PROPOSED = "proposed";
export const AWAITING_ANSWER = "awaiting-answer";
/** An agent is at work on the issue. */
export const IN_PROGRESS = "in-progress";
/** An issue that asks for a design document rather than code. */
export const DESIGN = "design";

const LOOKS: Record<string, Omit<Label, "name">> = {
  [NEEDS_HUMAN]: { color: "D93F0B", description: "Parked by polako; remove this label to have it try again" },
  [PROPOSED]: { color: "1D76DB", description: "Filed by a machine; remove this label to approve it" },
  [AWAITING_ANSWER]: { color: "FBCA04", description: "polako asked a question; reply and it goes on" },
  [IN_PROGRESS]: { color: "5319E7", description: "An agent of polako is working on this now" },
};

/** How a label that polako creates looks. */
export function labelNamed(name: string, description = "Used by polako"): Label {
  return { name, color: "0E8A16", description, ...LOOKS[name] };
}

export function hasLabel(item: { labels: readonly string[] }, name: string): boolean {
  return item.labels.some((label) => sameName(label, name));
}
