export const ESTIMATES = ["S", "M", "L"] as const;

/** An issue to be. One that another names as its parent is an epic. */
export interface Proposal {
  id: string;
  title: string;
  body: string;
  estimate?: (typeof ESTIMATES)[number];
  parent?: string;
  blockedBy: string[];
}

export const MAX_PROPOSALS = 1_000;
/** GitHub's own limits. A body leaves room for what code adds to it. */
export const MAX = { title: 256, body: 60_000, children: 100, levels: 8, links: 50 };

export const FIELDS = {
  id: { type: "string", description: "Unique in this list; only parent and blockedBy use it" },
  title: { type: "string", maxLength: MAX.title, description: "Unique, and at most 70 characters" },
  body: { type: "string", maxLength: MAX.body, description: "Markdown, without an estimate or a footer" },
  estimate: { type: "string", enum: ESTIMATES },
  parent: { type: "string", description: "The id of the epic that this belongs to" },
  blockedBy: { type: "array", items: { type: "string" }, description: "Ids of proposals that must be merged first" },
};

/** What a drafting run returns. */
export const PROPOSALS_SCHEMA = {
  type: "object",
  required: ["proposals"],
  properties: {
    proposals: { type: "array", items: { type: "object", required: ["id", "title", "body"], properties: FIELDS } },
  },
};

/** A body in the form that every proposal has. */
export function proposalBody(
  parts: { summary: string; why: string; criteria: string[]; pointers: string[]; outOfScope: string },
): string {
  return [
    `## Summary\n\n${parts.summary}`,
    `## Why now\n\n${parts.why}`,
    `## Acceptance criteria\n\n${parts.criteria.map((line) => `- [ ] ${line}`).join("\n")}`,
    `## Pointers\n\n${parts.pointers.map((line) => `- ${line}`).join("\n")}`,
    `## Out of scope\n\n${parts.outOfScope}`,
  ].join("\n\n");
}

/** What two titles share when they differ only in case, spacing, code marks or a final stop. Markers hold its hash. */
export function foldedTitle(title: string): string {
  const letters = title.normalize("NFKC").toLowerCase().replace(/[`\p{Cf}]/gu, "");
  return letters.replace(/\s+/g, " ").trim().replace(/[.:]$/, "");
}
