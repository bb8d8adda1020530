import { paragraphs } from "../../base/text/paragraphs.ts";
import type { Claim } from "../../core/attempt/judge.ts";
import type { Base } from "../../core/backlog/stack.ts";
import type { CommandResult } from "../../core/project/commands.ts";
import type { Change } from "../../core/proof/change/change.ts";
import { readPointer } from "../../core/proof/checks/pointer.ts";
import { sizeOf } from "../../core/proof/checks/size.ts";
import { authorsClaims, quotedRemoval } from "../../core/proof/checks/whole_verdict.ts";
import { type Finding, findingsOf } from "../../core/proof/finding.ts";
import { canBeMended, type Proof, proofOf, withFindings } from "../../core/proof/proof.ts";
import { allowanceOf } from "../../core/runs/task.ts";
import type { AgentTools } from "../agent/converse.ts";
import { checkChange, type CheckTools } from "../proof/check.ts";
import { review, REVIEW_SKILL } from "../proof/review.ts";
import { textsOf } from "../proof/texts.ts";
import type { Tools } from "../tools.ts";
import { book } from "./agent_turn.ts";
import type { Work } from "./work.ts";

export type GradeTools = CheckTools & AgentTools & Tools<"reviewer">;

/** A head that may be pushed. `from` is where its change starts, and `flags` are patterns in its diff. */
export interface Passed {
  from: Base;
  change: Change;
  flags: string[];
  gated?: CommandResult;
}

/** Grades a green head by the checks, by what its author says, and by the review. */
export async function grade(tools: GradeTools, work: Work, claim: Claim, passed: Passed): Promise<Proof> {
  const { id, head, signal, earlier } = work;
  const { from, change, gated, flags } = passed;
  const { verdict } = claim;
  const removal = (verdict && quotedRemoval(verdict, work.issueBrief)) ?? earlier?.removal;
  const isRefactor = verdict?.refactor || earlier?.isRefactor;
  const paths = verdict?.criteria?.map(({ evidence }) => readPointer(evidence).path) ?? [];
  const texts = await textsOf(tools.git.objects, head, change, paths);
  const checks = await checkChange(tools, { id, signal, base: from, head, change, gated, isRefactor, removal });

  const { criteria, findings } = authorsClaims(claim, { texts, earlier, canList: !tools.settings.buildCmd });
  const notes = flags.map((flag) => findingsOf("size").note(flag));
  const proof = proofOf([...findings, ...checks, ...notes], sizeOf(change), criteria);
  return withFindings(proof, await reviewOf(tools, work, claim, { ...passed, proof }));
}

async function reviewOf(
  tools: GradeTools,
  work: Work,
  claim: Claim,
  { from, change, proof }: Passed & { proof: Proof },
): Promise<Finding[]> {
  const { reviewer, settings } = tools;
  const { issue, head, signal, workspace, earlier } = work;
  const issueBrief = paragraphs(work.issueBrief, ...work.inbox.messages);
  const said = earlier?.findings.filter(({ check }) => check === "review") ?? [];
  // An approval does not cover what a person has pushed since.
  const standing = said.filter(({ weight }) => weight !== "holds" || earlier?.commit === work.published[0]);
  // What git did alone leaves the change as it was reviewed. A finding that stands is cleared only by another review.
  if (earlier && !claim.verdict && !claim.draft) return standing;
  const isSettled = proof.grade === "doubted" && (claim.isMended || claim.draft || !canBeMended(proof));
  const known = workspace.memo.review;
  if (known?.head === head) return known.findings;
  if (!reviewer || isSettled) return standing.filter(({ weight }) => weight === "doubt");

  const findings = await review({ ...tools, agent: reviewer }, {
    issue: issue.number,
    issueBrief,
    base: from,
    head,
    change,
    proof,
    signal,
    ...allowanceOf(settings, work, workspace.memo.spent),
    model: settings.reviewModel ?? settings.model,
    onRun: (run) => book(tools, work, { run, skill: REVIEW_SKILL, reason: "proof" }),
  });
  workspace.memorize({ review: { head, findings } });
  return findings;
}
