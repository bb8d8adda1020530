import { isTable } from "../../config/value.ts";

const OUTCOMES = ["done", "question", "blocked", "already_done"] as const;
const MAX_ITEMS = 30;

/** Something that the issue asks for, and where the change meets it. */
export interface Criterion {
  text: string;
  /** `PATH`, `PATH:LINE` or `PATH::TEST`. */
  evidence: string;
}

/** What the agent claims. The supervisor believes only what it can check. */
export interface Verdict {
  outcome: (typeof OUTCOMES)[number];
  title: string;
  summary: string;
  evidence: string;
  decisions: string[];
  /** A verdict that an earlier release kept lacks this and the next three. */
  criteria?: Criterion[];
  unmet?: string[];
  refactor?: boolean;
  /** The words that ask for tested behaviour to be removed. */
  removal?: string;
  /** These three are a repair's. A point is one of the brief's numbered pieces of feedback. */
  replies?: { point: number; text: string }[];
  newTitle?: string;
  newDescription?: string;
}

const list = (items: object, description: string): object => ({ type: "array", items, description });

export const VERDICT_SCHEMA = {
  type: "object",
  required: ["outcome", "title", "summary"],
  properties: {
    outcome: { type: "string", enum: OUTCOMES },
    title: { type: "string", description: "The pull request's title" },
    summary: { type: "string", description: "Markdown for a human: the change, the question, or what is missing" },
    criteria: list({
      type: "object",
      required: ["text", "evidence"],
      properties: { text: { type: "string" }, evidence: { type: "string", description: "PATH::TEST or PATH:LINE" } },
    }, "For done: each criterion of the issue that the branch meets"),
    unmet: list({ type: "string" }, "Each criterion that it does not meet"),
    refactor: { type: "boolean", description: "The change leaves behaviour as it was" },
    removal: {
      type: "string",
      description: "If you removed a test that now fails: the issue's exact words that ask for it",
    },
    evidence: { type: "string", description: "For already_done: the hash of the commit on the base that did it" },
    decisions: list({ type: "string" }, "Choices a reviewer might question, each with its reason"),
  },
};

export const REPAIR_SCHEMA = {
  ...VERDICT_SCHEMA,
  properties: {
    ...VERDICT_SCHEMA.properties,
    title: { type: "string", description: "One line on the repair" },
    replies: list({
      type: "object",
      required: ["point", "text"],
      properties: { point: { type: "integer" }, text: { type: "string" } },
    }, "The answer to each numbered point of feedback"),
    newTitle: { type: "string", description: "Only to correct the pull request's title" },
    newDescription: { type: "string", description: "Only to correct its description: the whole new text" },
  },
};

export function readVerdict(output: unknown): Verdict | undefined {
  if (!isTable(output)) return undefined;
  const outcome = OUTCOMES.find((known) => known === output.outcome);
  const texts = (value: unknown): string[] => itemsOf(value).map(textOf).filter(Boolean);
  const criteria = itemsOf(output.criteria).filter(isTable)
    .map(({ text, evidence }) => ({ text: textOf(text), evidence: textOf(evidence) })).filter(({ text }) => text);
  return outcome && {
    outcome,
    title: textOf(output.title),
    summary: textOf(output.summary),
    evidence: textOf(output.evidence),
    decisions: texts(output.decisions),
    criteria,
    // Some models fill an empty list with a word for nothing.
    unmet: texts(output.unmet).filter((text) => !/^(?:none|n\/a|nothing|-)\.?$/i.test(text)),
    refactor: output.refactor === true,
    removal: textOf(output.removal),
    replies: itemsOf(output.replies).filter(isTable).map(({ point, text }) => ({
      point: Number(point),
      text: textOf(text),
    })),
    newTitle: textOf(output.newTitle),
    newDescription: textOf(output.newDescription),
  };
}

/** A string in a model's structured result. Anything else reads as empty. */
export function textOf(value: unknown): string {
  return typeof value === "string" ? value.trim() : "";
}

export function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value.slice(0, MAX_ITEMS) : [];
}
