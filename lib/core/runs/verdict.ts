import { isTable } from "../../config/value.ts";

const OUTCOMES = ["done", "question", "blocked", "already_done"] as const;

/** What the agent claims. The supervisor believes only what it can check. */
export interface Verdict {
  outcome: (typeof OUTCOMES)[number];
  title: string;
  summary: string;
  evidence: string;
  decisions: string[];
}

export const VERDICT_SCHEMA = {
  type: "object",
  required: ["outcome", "title", "summary"],
  properties: {
    outcome: { type: "string", enum: OUTCOMES },
    title: { type: "string", description: "The pull request's title" },
    summary: { type: "string", description: "Markdown for a human: the change, the question, or what is missing" },
    evidence: { type: "string", description: "For already_done: the hash of the commit on the base that did it" },
    decisions: {
      type: "array",
      items: { type: "string" },
      description: "Choices a reviewer might question, each with its reason",
    },
  },
};

export function readVerdict(output: unknown): Verdict | undefined {
  if (!isTable(output)) return undefined;
  const outcome = OUTCOMES.find((known) => known === output.outcome);
  const text = (value: unknown): string => typeof value === "string" ? value.trim() : "";
  const decisions = Array.isArray(output.decisions) ? output.decisions.map(text).filter(Boolean).slice(0, 30) : [];
  return outcome &&
    { outcome, title: text(output.title), summary: text(output.summary), evidence: text(output.evidence), decisions };
}
