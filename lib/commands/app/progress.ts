/** The pure decisions of `app`: which issues are its own, what a wave is for, and when to stop. */
import { count } from "../../base/text/words.ts";
import type { Issue, Snapshot } from "../../core/backlog/snapshot.ts";
import { costLimitReached } from "../../core/wording/stops.ts";
import type { Proposal } from "../intake/proposals.ts";
import type { Criterion } from "./spec.ts";

/** The most criteria that one wave takes on. */
const WAVE_SIZE = 6;

export function appFooter(spec: string, wave: number): string {
  return `Proposed by polako app for the spec @ ${spec} in wave ${wave} — it keeps \`proposed\`; only \`polako app\` works it.`;
}

const FOOTER = /^Proposed by polako app for the spec @ ([0-9a-f]+) in wave (\d+) /gm;

/** The open issues that `app` filed. Only the operator's own account can have written a footer, and the last one counts. */
function filedIssues({ issues, repo }: Snapshot): (Issue & { spec: string; wave: number })[] {
  return [...issues.values()].filter(({ author }) => author === repo.viewer).flatMap((issue) => {
    const [, spec, wave] = [...issue.body.matchAll(FOOTER)].at(-1) ?? [];
    return spec ? [{ ...issue, spec, wave: Number(wave) }] : [];
  });
}

/** Those for this spec: the only ones that it works. */
export function ownIssues(snapshot: Snapshot, spec: string): (Issue & { wave: number })[] {
  return filedIssues(snapshot).filter((issue) => issue.spec === spec);
}

/** Those from before the owner moved the tag. */
export function outdatedIssues(snapshot: Snapshot, spec: string): number[] {
  return filedIssues(snapshot).filter((issue) => issue.spec !== spec).map(({ number }) => number);
}

/** The latest wave that still has an open issue, or 0. */
export function lastWave(snapshot: Snapshot, spec: string): number {
  return Math.max(0, ...ownIssues(snapshot, spec).map(({ wave }) => wave));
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
  if (spent) return costLimitReached(spent);
  return gains.length >= waves ? `the waves ran out after ${count(waves, "wave")} (--waves)` : undefined;
}

/** The criteria whose ids these proposals name. */
export function criteriaIn(proposals: readonly Proposal[], criteria: readonly Criterion[]): Criterion[] {
  const named = new Set(textOf(proposals).match(/\bA\d+\b/g));
  return criteria.filter(({ id }) => named.has(id));
}

/** The words after each `- [ ]`: a proposal's own acceptance criteria. */
function boxesIn(proposals: readonly Proposal[]): string[] {
  return [...textOf(proposals).matchAll(/^[ \t]*[-*+] \[[ xX]\] (.*)/gm)].map(([, words]) => words!.trim());
}

function textOf(proposals: readonly Proposal[]): string {
  return proposals.map(({ title, body }) => `${title}\n${body}`).join("\n");
}

/** Why a preflight's revision may not replace the wave. It may reorder, resize and drop, and never touch a criterion. */
export function whyNotRevise(
  wave: readonly Proposal[],
  revised: readonly Proposal[],
  criteria: readonly Criterion[],
): string | undefined {
  const boxes = new Set(boxesIn(wave));
  if (boxesIn(revised).some((words) => !boxes.has(words))) return "it rewrote an acceptance criterion";
  const named = criteriaIn(wave, criteria);
  const added = criteriaIn(revised, criteria).find((criterion) => !named.includes(criterion));
  return added && `it added ${added.id}`;
}

/** A proposal with the spec's own words and commands for the criteria that it names, put there by code. */
export function withCriteria(proposal: Proposal, criteria: readonly Criterion[]): Proposal {
  const lines = criteriaIn([proposal], criteria).map(({ id, statement, command }) =>
    `**${id}** — ${statement}\n\n    ${command}`
  );
  const rule =
    "These commands judge the work. Do not edit docs/spec.md or .polako.jsonc: a branch that does will not land.";
  return { ...proposal, parent: undefined, body: [proposal.body, "## From the spec", ...lines, rule].join("\n\n") };
}
