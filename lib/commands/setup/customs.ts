/** The settings that a repository's own labels, files and history suggest. */
import { sameName } from "../../base/text/words.ts";
import type { Config } from "./config_text.ts";

export interface Customs {
  labels: readonly string[];
  /** The default branch's latest commit messages, merges aside. */
  messages: readonly string[];
  contributing?: string;
  codeowners?: string;
  hasDcoConfig: boolean;
  viewer: string;
}

const LEVELS = ["blocker", "critical", "urgent", "highest", "high", "important", "medium", "normal", "low", "lowest"];
const PREFIX = /^(?:priority|prio|pri)\W*|\W*priority$/i;
const NUMBERED = /^p?[ -]?(\d)\b/i;
const FOR_AGENTS = /^(?:ai|llm|agent|machine)[ -](?:generated|assisted|authored)$|^(?:polako|automated[ -]pr)$/i;
const ASKS_SIGNOFF = /signed-off-by|\bDCO\b|developer certificate of origin/i;
const ASKS_DRAFT =
  /\b(?:must|should|always|please)(?: be)? (?:open|start|creat|submit)\w*\b[^.\n]{0,50}\bas (?:a )?drafts?\b/i;
const CONDITION = /\b(?:if|when|unless|not|never)\b/i;

/** Only what it has found a sign of. */
export function customsOf(
  { labels, messages, contributing = "", codeowners = "", hasDcoConfig, viewer }: Customs,
): Config {
  const signed = messages.filter((message) => /^Signed-off-by: (?!\S*\[bot\])/m.test(message));
  const found = {
    priority: prioritiesIn(labels),
    pullLabels: labels.filter((label) => FOR_AGENTS.test(label)),
    reviewers: defaultOwners(codeowners).filter((name) => !sameName(name, viewer)),
    signoff: hasDcoConfig || ASKS_SIGNOFF.test(contributing) || signed.length > messages.length / 2,
    draft: contributing.split(/[.\n]/).some((sentence) => ASKS_DRAFT.test(sentence) && !CONDITION.test(sentence)),
  };
  return Object.fromEntries(
    Object.entries(found).filter(([, value]) => Array.isArray(value) ? value.length > 0 : value),
  );
}

/** `P0`, `priority: high` and `urgent`, highest first. */
function prioritiesIn(labels: readonly string[]): string[] {
  const ranked = labels.flatMap((label) => {
    const rest = label.replace(PREFIX, "");
    const isMarked = rest !== label;
    const number = isMarked || /^p/i.test(rest) ? NUMBERED.exec(rest)?.[1] : undefined;
    const level = LEVELS.indexOf(isMarked ? /^[a-z]*/i.exec(rest)![0].toLowerCase() : rest.toLowerCase());
    if (number) return { label, rank: Number(number) };
    return level >= 0 && (isMarked || level <= LEVELS.indexOf("urgent")) ? { label, rank: level } : [];
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ label }) => label);
}

/** The owners of everything. The last line that matches counts. */
function defaultOwners(codeowners: string): string[] {
  const line = codeowners.split("\n").findLast((text) => /^\s*\*\s/.test(text)) ?? "";
  return [...line.replace(/#.*/, "").matchAll(/\s@([\w-]+(?:\/[\w.-]+)?)/g)].map(([, name]) => name!);
}
