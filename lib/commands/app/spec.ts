import { fatal } from "../../base/stop.ts";

export const SPEC_FILE = "docs/spec.md";

export interface Criterion {
  /** `A3`. */
  id: string;
  statement: string;
  /** It is met when this exits with 0. */
  command: string;
  milestone: string;
  ticked: boolean;
  /** Counted from 1. */
  line: number;
}

const MAX_CRITERIA = 200;
const MAX_CHARACTERS = 1_000_000;
/** How far below its criterion a command may stand. */
const MAX_LINES_BELOW = 11;

/** A heading that ends a milestone. */
const HEADING = /^ {0,3}##?\s/;
const MILESTONE = /^ {0,3}##\s+(milestone\s+\d.*)$/i;
/** An item of a task list, in three parts: `- [`, what is in the box, and `]` with the rest. */
const BOX = /^(\s{0,8}(?:[-*+]|\d{1,4}[.)])\s+\[)([\sxX]?)(\].*)$/;
/** The third of those parts, if it is `] **A1** — statement`. */
const CRITERION = /^\]\s+[*_]{0,2}(A\d{1,4})[*_]{0,2}\s*(?:—|–|--?|:)[*_]{0,2}\s*(\S.*)$/i;
// Lines that were meant as criteria. Skipping one would let the build end without it.
const BAD_BOX = /^[^`]{0,30}\[.{0,3}\][\s*_]{0,9}A\d+\b/i;
const NO_BOX = /^[-*+]\s+\*\*A\d+\*\*/i;
/** A line that is one code span, perhaps after a bullet. */
const COMMAND = /^(?:[-*+][ \t]+)?(`{1,5})([^`].*)\1$/;
const FENCE = /^[ \t]{0,8}(`{3,20}(?!.*`)|~{3,})/;

/** Reads the criteria in linear time, or stops with the line that is wrong. `where` names the version that was read. */
export function parseSpec(text: string, where = SPEC_FILE): Criterion[] {
  if (text.length > MAX_CHARACTERS) throw fatal(`${where} is over ${MAX_CHARACTERS} characters.\nShorten it.`);
  const lines = linesOf(text);
  const criteria = new Map<string, Criterion>();
  let milestone: string | undefined;
  for (const [index, line] of outsideFences(lines, where)) {
    if (HEADING.test(line)) milestone = MILESTONE.exec(line)?.[1]?.replace(/ (?:–|--?) /, " — ");
    const found = readLine(line, milestone);
    if (!found) continue;
    const at = `${where}:${index + 1}`;
    if ("problem" in found) throw malformed(at, found.problem);

    const { id, ticked } = found;
    if (criteria.has(id)) throw malformed(at, `${id} is also on line ${criteria.get(id)!.line}`);
    if (criteria.size === MAX_CRITERIA) throw malformed(at, `there are more than ${MAX_CRITERIA} criteria`);
    const { more, command } = belowCriterion(lines.slice(index + 1, index + 1 + MAX_LINES_BELOW));
    if (!command) throw malformed(at, `${id} has no command`);
    const statement = [found.statement, ...more].join(" ");
    criteria.set(id, { id, statement, command, milestone: milestone!, ticked, line: index + 1 });
  }
  if (criteria.size === 0) {
    throw fatal(`${where} has no criteria.\nList them under "## Milestone 1 — title", as "- [ ] **A1** — statement".`);
  }
  return [...criteria.values()];
}

/** The lines that are in no code block, each with its index. */
function* outsideFences(lines: readonly string[], where: string): Generator<[number, string]> {
  let fence: { mark: string; line: number } | undefined;
  for (const [index, line] of lines.entries()) {
    const mark = FENCE.exec(line)?.[1];
    if (fence) {
      if (mark?.startsWith(fence.mark)) fence = undefined;
    } else if (mark) fence = { mark, line: index + 1 };
    else yield [index, line];
  }
  if (fence) {
    throw fatal(`${where}:${fence.line}: this code block is never closed, and hides all that follows.\nClose it.`);
  }
}

/** The first line of a criterion, what keeps it from being one, or nothing for any other line. */
function readLine(
  line: string,
  milestone: string | undefined,
): Pick<Criterion, "id" | "statement" | "ticked"> | { problem: string } | undefined {
  const [, , box, rest = ""] = BOX.exec(line) ?? [];
  const [, id, statement = ""] = CRITERION.exec(rest) ?? [];
  // Outside the milestones, task lists are the owner's own business.
  if (!milestone) return id ? { problem: `${id} is not under a milestone` } : undefined;
  if (id) return { id: id.toUpperCase(), statement, ticked: /x/i.test(box!) };
  if (box !== undefined) return { problem: "this box is not followed by an id, a dash and a statement" };
  if (BAD_BOX.test(line)) return { problem: 'this criterion does not start with "- [ ]"' };
  return NO_BOX.test(line) ? { problem: "this criterion has no box" } : undefined;
}

function malformed(at: string, problem: string): Error {
  return fatal(
    `${at}: ${problem}.\nUnder "## Milestone 1 — title", a criterion is "- [ ] **A1** — statement", ` +
      "then its `command` on the next line.",
  );
}

/** The spec with exactly these criteria ticked, and every other byte as it was. */
export function withTicks(text: string, passing: ReadonlySet<string>): string {
  // Lines and their endings alternate.
  const pieces = text.split(/(\r\n?|\n)/);
  for (const { id, line, ticked } of parseSpec(text)) {
    const at = (line - 1) * 2;
    if (ticked !== passing.has(id)) pieces[at] = pieces[at]!.replace(/\[[\sxX]?\]/, ticked ? "[ ]" : "[x]");
  }
  return pieces.join("");
}

/** The first line on which two versions differ in anything but their boxes and how they were saved. */
export function firstDrift(tagged: string, current: string): number | undefined {
  const neutral = (text: string): string[] => linesOf(text.trimEnd()).map((line) => line.replace(BOX, "$1 $3"));
  const [before, after] = [neutral(tagged), neutral(current)];
  const at = after.findIndex((line, index) => line !== before[index]);
  if (at >= 0) return at + 1;
  return before.length > after.length ? after.length + 1 : undefined;
}

function linesOf(text: string): string[] {
  return text.replace(/^\ufeff/, "").split(/\r\n?|\n/).map((line) => line.trimEnd());
}

/** A statement may be wrapped. Its command is the first line after it that is one code span. */
function belowCriterion(lines: readonly string[]): { more: string[]; command?: string } {
  const more: string[] = [];
  for (const line of lines.filter(Boolean)) {
    const [, ticks = "", command = ""] = COMMAND.exec(line.trim()) ?? [];
    if (command.trim() && !command.includes(ticks)) return { more, command: command.trim() };
    if (!/^\s/.test(line) || BOX.test(line)) break;
    more.push(line.trim());
  }
  return { more };
}
