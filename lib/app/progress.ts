/** The pure decisions of `app`: which issues are its own, what a wave is for, and when to stop. */
import { costLimitReached } from "../backlog/cost_limit.ts";
import type { Issue, Snapshot } from "../backlog/snapshot.ts";
import type { Proposal } from "../intake/proposals.ts";
import { count } from "../text/words.ts";
import type { Criterion } from "./spec.ts";

/** The most criteria that one wave takes on. */
const WAVE_SIZE = 6;

export function appFooter(spec: string, wave: number): string {
  return `Proposed by polako app for the spec @ ${spec} in wave ${wave} — it keeps \`proposed\`; only \`polako app\` works it.`;
}

/** The spec's commit and the wave that an issue was filed for. Only the operator's own account can have written that. */
export function originOf({ author, body }: Issue, { repo }: Snapshot): { spec: string; wave: number } | undefined {
  const [, commit, wave] =
    [...body.matchAll(/^Proposed by polako app for the spec @ ([0-9a-f]+) in wave (\d+) /gm)].at(-1) ?? [];
  return author === repo.viewer && commit ? { spec: commit, wave: Number(wave) } : undefined;
}

/** The open issues that `app` filed for this spec: the only ones that it works. */
export function ownIssues(snapshot: Snapshot, spec: string): Issue[] {
  return [...snapshot.issues.values()].filter((issue) => originOf(issue, snapshot)?.spec === spec);
}

/** The open issues that it filed before the owner moved the tag. */
export function outdatedIssues(snapshot: Snapshot, spec: string): number[] {
  return [...snapshot.issues.values()].filter((issue) => (originOf(issue, snapshot)?.spec ?? spec) !== spec).map((
    { number },
  ) => number);
}

/** The next few unticked criteria of the first milestone that has any. */
export function targetsOf(criteria: readonly Criterion[]): Criterion[] {
  const open = criteria.filter(({ ticked }) => !ticked);
  return open.filter(({ milestone }) => milestone === open[0]!.milestone).slice(0, WAVE_SIZE);
}

export interface Course {
  criteria: readonly Criterion[];
  /** How many criteria each wave of this shift ticked. */
  gains: readonly number[];
  waves: number;
  /** Set to the limit once `--max-session-cost` is spent. */
  spent?: number;
}

export function whyStop({ criteria, gains, waves, spent }: Course): string | undefined {
  if (criteria.every(({ ticked }) => ticked)) return "all criteria are ticked";
  if (gains.length >= 2 && gains.slice(-2).every((gain) => gain === 0)) return "two waves in a row ticked nothing";
  if (spent) return costLimitReached(spent).reason;
  return gains.length >= waves ? `the waves ran out after ${count(waves, "wave")} (--waves)` : undefined;
}

export function criteriaIn(text: string, criteria: readonly Criterion[]): Criterion[] {
  const named = new Set(text.match(/\bA\d+\b/g));
  return criteria.filter(({ id }) => named.has(id));
}

/** Why a preflight's revision may not replace the wave. It may reorder, resize and drop, and never touch a criterion. */
export function whyNotRevise(
  wave: readonly Proposal[],
  revised: readonly Proposal[],
  criteria: readonly Criterion[],
): string | undefined {
  const all = (proposals: readonly Proposal[]): string =>
    proposals.map(({ title, body }) => `${title}\n${body}`).join("\n");
  const boxes = (proposals: readonly Proposal[]): string[] =>
    [...all(proposals).matchAll(/^[ \t]*[-*+] \[[ xX]\] (.*)/gm)].map(([, line]) => line!.trim());
  const known = new Set(boxes(wave));
  if (boxes(revised).some((line) => !known.has(line))) return "it rewrote an acceptance criterion";
  const added = criteriaIn(all(revised), criteria).find((criterion) => !criteriaIn(all(wave), [criterion]).length);
  return added && `it added ${added.id}`;
}

/** A proposal with the spec's own words and commands for the criteria that it names, put there by code. */
export function withCriteria(proposal: Proposal, criteria: readonly Criterion[]): Proposal {
  const lines = criteriaIn(`${proposal.title}\n${proposal.body}`, criteria).map(({ id, statement, command }) =>
    `**${id}** — ${statement}\n\n    ${command}`
  );
  const rule =
    "These commands judge the work. Do not edit docs/spec.md or .polako.jsonc: a branch that does will not land.";
  return { ...proposal, parent: undefined, body: [proposal.body, "## From the spec", ...lines, rule].join("\n\n") };
}
