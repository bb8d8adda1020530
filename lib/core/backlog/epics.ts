/** Epics, whether made of sub-issues or written as a task list, and what their children take from them. */
import { proseLines } from "../trust/markdown.ts";
import { blockersInText, OPENS_ASIDE } from "./blocked_by.ts";
import { distinct, localNumbers, nameOf, parseReferences, REFERENCE } from "./references.ts";
import type { Issue, Reference, Snapshot } from "./snapshot.ts";

/** GitHub once wrapped the task lists that it tracked in this. */
const TASK_LIST_FENCE = /^```\[tasklist\]([^`]*)^```/gm;
const TASK = /^[\s>]{0,40}(?:[-*+]|\d{1,9}[.)])\s{1,4}\[([ x])\]\s(.*)/i;
/** `#2 Log in`, `Log in (#2)` or `Log in: #2` stands for an issue. `It works as in #2` only mentions one. */
const FIRST = new RegExp(String.raw`^[\s*_~[]{0,9}(?:issue )?(${REFERENCE.source})`, "i");
const LAST = new RegExp(
  String.raw`(?<!\b(?:of|in|from|by|see|like|as|with|to|for|on|than|after|before|per|fix(?:es)?|closes?) (?:issue )?)` +
    String.raw`(${REFERENCE.source})[\s*_~).\]]{0,9}$`,
  "i",
);

/**
 * The issues that a body's task list consists of. There are none if an unticked task is work of the issue's own.
 * A list of blockers or of related issues does not count.
 */
export function tasksInText(body: string, ownRepo: string): Reference[] {
  if (!/\[[ x]\]/i.test(body) || !REFERENCE.test(body)) return [];
  const found: string[] = [];
  let isAside = false;
  for (const line of proseLines(body.replace(TASK_LIST_FENCE, "$1"))) {
    const [, box, text] = TASK.exec(line) ?? [];
    if (text === undefined && /^[#*_ ]{0,9}\p{L}/u.test(line)) isAside = OPENS_ASIDE.test(line);
    if (text === undefined || isAside) continue;
    const reference = (FIRST.exec(text) ?? LAST.exec(text))?.[1];
    if (reference) found.push(reference);
    else if (box === " ") return [];
  }
  if (found.length === 0) return [];
  const blockers = new Set(blockersInText(body, ownRepo).map(nameOf));
  return parseReferences(found, ownRepo).filter((task) => !blockers.has(nameOf(task)));
}

/**
 * Counts each task list's issues as its children, and gives all descendants of an epic its blockers, except those that
 * are part of it. Call it whenever issues were read into the snapshot; a second call changes nothing.
 */
export function linkEpics({ issues, repo }: Pick<Snapshot, "issues" | "repo">): void {
  const subIssues = Map.groupBy(issues.values(), ({ parent }) => parent);
  const childrenOf = (epic: Issue): Issue[] => {
    // Else anyone could hold up a public backlog by listing it in an issue of their own.
    const isOutsiders = repo.isPublic && epic.isByOutsider && epic.author !== repo.viewer;
    const listed = localNumbers(isOutsiders ? [] : epic.tasks ?? []).flatMap((number) => issues.get(number) ?? []);
    return [...subIssues.get(epic.number) ?? [], ...listed];
  };
  for (const epic of issues.values()) {
    if (epic.tasks) {
      const closed = localNumbers(epic.tasks).filter((number) => !issues.has(number));
      epic.children = { total: epic.tasks.length, completed: closed.length };
    }
  }
  // An epic passes on what it had before this call: it may inherit more, which its descendants then inherit too.
  for (const [epic, blockers] of [...issues.values()].map((issue) => [issue, issue.blockers] as const)) {
    if (blockers.length === 0) continue;
    const family = new Set([epic]);
    // The loop also visits what it adds.
    for (const member of family) for (const child of childrenOf(member)) family.add(child);
    const outside = blockers.filter(({ repo, number }) => repo || !family.has(issues.get(number)!));
    family.delete(epic);
    for (const member of family) member.blockers = distinct([...member.blockers, ...outside]);
  }
}
