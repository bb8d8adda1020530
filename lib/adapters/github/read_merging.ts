/** What stands between a pull request and its merge, by GitHub's own account. */
import type { Merging } from "../../core/backlog/snapshot.ts";
import { nodesOf, type Page } from "./fields.ts";

export interface RawMerging {
  mergeStateStatus: string;
  isInMergeQueue: boolean;
  isMergeQueueEnabled: boolean;
  reviewDecision: string | null;
  baseRef: RawRules | null;
}

interface RawRules {
  /** Classic protection, as far as someone who is no administrator may see it. */
  refUpdateRule?: {
    requiredStatusCheckContexts: string[] | null;
    requiresConversationResolution: boolean;
    requiresSignatures: boolean;
  } | null;
  rules?: Page<{ type: string; parameters: RawParameters | null }> | null;
}

interface RawParameters {
  requiredStatusChecks?: { context: string }[];
  requiredReviewThreadResolution?: boolean;
}

/** Fields of a pull request. */
export const MERGING = `mergeStateStatus isInMergeQueue isMergeQueueEnabled reviewDecision baseRef {
  refUpdateRule { requiredStatusCheckContexts requiresConversationResolution requiresSignatures }
  rules(first: 50) { nodes { type parameters {
    ... on RequiredStatusChecksParameters { requiredStatusChecks { context } }
    ... on PullRequestParameters { requiredReviewThreadResolution }
  } } }
}`;

export function toMerging(raw: RawMerging, isSigned: boolean): Merging {
  const [classic, rules] = [raw.baseRef?.refUpdateRule, nodesOf(raw.baseRef?.rules)];
  const checks = rules.flatMap(({ parameters }) => parameters?.requiredStatusChecks ?? []).map(({ context }) =>
    context
  );
  return {
    state: raw.mergeStateStatus,
    isQueued: raw.isInMergeQueue,
    review: raw.reviewDecision ?? undefined,
    isSigned,
    rules: {
      checks: [...new Set([...checks, ...classic?.requiredStatusCheckContexts ?? []])],
      resolvedThreads: classic?.requiresConversationResolution ||
        rules.some(({ parameters }) => parameters?.requiredReviewThreadResolution),
      signatures: classic?.requiresSignatures || rules.some(({ type }) => type === "REQUIRED_SIGNATURES"),
      queue: raw.isMergeQueueEnabled,
    },
  };
}
