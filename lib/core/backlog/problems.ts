/** What about a repository keeps a shift from starting. Each problem is what happened, a newline, and the fix. */
import { shellLine } from "../../base/text/shell.ts";
import { didYouMean } from "../../base/text/suggest.ts";
import type { Settings } from "../../config/options.ts";
import { slug } from "../address.ts";
import { hasLabel, NEEDS_HUMAN, PROPOSED } from "./labels.ts";
import type { Repository } from "./snapshot.ts";

/** A gate label has to exist, and a public repository has to have one. A dry run may look without. */
export function labelProblems(
  repo: Repository,
  { label, ungated, dryRun }: Pick<Settings, "label" | "ungated" | "dryRun">,
): string[] {
  if (label && [PROPOSED, NEEDS_HUMAN].some((name) => hasLabel({ labels: [label] }, name))) {
    return [
      `${label} keeps an issue out of the queue, so it cannot be the gate label.\nPick another, such as --label ready.`,
    ];
  }
  if (label && !repo.labels.has(label.toLowerCase())) {
    const create = shellLine(["gh", "label", "create", label]);
    return [
      `${slug(repo)} has no label "${label}".${didYouMean(label, repo.labels.keys())}\n` +
      `Correct --label, or run ${create} and put it on the issues to work.`,
    ];
  }
  if (!repo.isPublic || label || ungated || dryRun) return [];
  return [
    `${slug(repo)} is public, so anyone can open an issue there.\n` +
    "Pass --label ready to work only the issues a maintainer labelled, or --ungated to work them all.",
  ];
}

export function accessProblems(repo: Repository): string[] {
  return repo.canPush ? [] : [
    `${repo.viewer} cannot push to ${slug(repo)}.\n` +
    "Ask for write access, unarchive it if it is archived, or use another account: gh auth switch.",
  ];
}
