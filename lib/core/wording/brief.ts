/** What an agent is told. Others' words are fenced as data, and only as a reader of the page saw them. */
import { lines, paragraphs } from "../../base/text/paragraphs.ts";
import { clip, count, shortSha } from "../../base/text/words.ts";
import { slug } from "../address.ts";
import type { Feedback } from "../backlog/feedback.ts";
import { isOurs } from "../backlog/markers.ts";
import { isTrusted, type Policy } from "../backlog/policy.ts";
import type { Comment, Issue, Snapshot } from "../backlog/snapshot.ts";
import type { Base } from "../backlog/stack.ts";
import type { CommandResult } from "../project/commands.ts";
import { fenced } from "../trust/markdown.ts";
import { visibleText, visibleTitle } from "../trust/visible.ts";

export interface Setting {
  branch: string;
  base: Base;
  setup?: string;
  gate?: string;
}

/** What a blocker's branch brings with it. */
export interface Delivery {
  issue: number;
  title: string;
  files: string[];
  summary: string;
}

/** The newest comments that fit in this many characters are kept. */
const MAX_THREAD = 120_000;
const MAX_FILES = 60;

/** The comments that may reach an agent: people with write access, named bots, and polako's own. */
function trustedComments(issue: Issue, snapshot: Snapshot, policy: Policy): Comment[] {
  return (snapshot.threads.get(issue.number)?.comments ?? []).filter(({ author }) =>
    isTrusted(author, snapshot, policy)
  );
}

export function issueBrief(
  issue: Issue,
  snapshot: Snapshot,
  policy: Policy,
  { branch, base, setup, gate }: Setting,
): string {
  const said = trustedComments(issue, snapshot, policy).map((comment) =>
    quoted(`${isOurs(comment, snapshot.repo.viewer) ? "polako" : comment.author}, ${comment.at}`, comment.body)
  );
  return paragraphs(
    "# polako brief",
    lines(
      `Issue: #${issue.number}`,
      `Repository: ${slug(snapshot.repo)}`,
      `Branch: ${branch}, on top of origin/${base.name} (${shortSha(base.commit)})`,
      setup && `Setup, already run: ${setup}`,
      `Gate: ${gate ?? "none is set, so find and run the project's own checks"}`,
    ),
    "## The issue",
    fenced(`${visibleTitle(issue.title)}\n\n${visibleText(issue.body)}`.trim()),
    said.length > 0 && thread(said),
  );
}

function thread(comments: readonly string[]): string {
  let length = 0;
  const firstTooMany = comments.findLastIndex((text) => (length += text.length) > MAX_THREAD);
  const dropped = firstTooMany + 1;
  const remark = dropped > 0 ? ` (the first ${count(dropped, "comment")} did not fit)` : "";
  return paragraphs(`## Its thread, oldest first${remark}`, ...comments.slice(dropped));
}

export function earlierWork(conflicts: string[] | undefined, command: string): string {
  return paragraphs(
    "## Earlier work",
    "The branch already holds commits for this issue. Read them and build on them.",
    conflicts && `They conflict with the base in ${fileList(conflicts)}. First run \`${command}\` and resolve that.`,
  );
}

export function deliveries(blockers: readonly Delivery[]): string {
  return paragraphs(
    "## What its blockers delivered",
    "The branch starts on top of this work. Use it as it is: do not redo or rename it.",
    ...blockers.map(({ issue, title, files, summary }) =>
      quoted(`#${issue}, in ${fileList(files)}`, `${title}\n\n${clip(summary, 4_000)}`)
    ),
  );
}

export function failedGate({ command, how, tail }: CommandResult, ranIn: "workspace" | "fresh clone"): string {
  const where = ranIn === "fresh clone"
    ? "In a fresh clone of the branch's last commit, which has none of your ignored files"
    : "On the branch's last commit";
  return paragraphs("## The gate failed", `${where}, \`${command}\` ${how}. Its output ended:`, fenced(tail));
}

export const REBASED_TASK = "## To repair\n\nThe branch has just been rebased onto its base.";

export function conflictTask(files: string[], command: string): string {
  return paragraphs(
    "## To repair: a conflict",
    `git alone could not rebase the branch: ${fileList(files)} conflict. Run \`${command}\` and resolve them.`,
  );
}

export function reviewTask(feedback: readonly Feedback[]): string {
  return paragraphs(
    "## To repair: review feedback",
    ...feedback.flatMap(({ kind, author, where, body, before = [] }) => [
      ...before.map((comment) => quoted(`${comment.author}, earlier on ${where}`, comment.body)),
      quoted(`${author}, a ${kind}${where ? ` on ${where}` : ""}`, body),
    ]),
  );
}

function quoted(who: string, body: string): string {
  return `${visibleTitle(who)}:\n${fenced(visibleText(body).trim())}`;
}

function fileList(files: readonly string[]): string {
  const more = files.length > MAX_FILES ? ` and ${files.length - MAX_FILES} more` : "";
  return visibleTitle(files.slice(0, MAX_FILES).join(", ")) + more || "some files";
}

export const CONVERSATION_LOST =
  "An earlier conversation on this was lost. Run git status and git log, and keep what it has done.";
