import { foldedTitle, type Proposal, proposalBody } from "../intake/proposals.ts";
import { codeSpan } from "../../base/text/code_span.ts";
import { clip, count } from "../../base/text/words.ts";
import type { Duplicate, Span } from "./duplicates.ts";
import type { Measures, Norm } from "./measure.ts";

interface Finding {
  /** The file or folder that it is about. */
  path: string;
  /** How many times over its limit it is. */
  severity: number;
  /** It holds no number that an edit would change, because a title is how a proposal is recognised later. */
  title: string;
  summary: string;
  why: string;
  criteria: string[];
  pointers: string[];
  estimate: Proposal["estimate"];
}

/** Less than this between two places is cheaper to live with than to share. */
const MIN_DUPLICATED = 15;
const MAX_TITLE = 160;
const UNCHANGED = "Behaviour is unchanged, and the existing tests pass without being loosened.";
/** A folder of many things of one kind, such as `rules/`, is in order. These plurals name no kind. */
const GRAB_BAG = /(?:^|\/)(?:util(?:itie)?s|helpers|libs|sources|modules|scripts|tools|components|services|js|ts)\/$/i;

/** The outliers as proposals, worst first, and one a file: two pull requests on the same lines would collide. */
export function proposalsFrom(measures: Measures): Proposal[] {
  const findings = [longFunctions, deepNesting, duplication, longFiles, fullFolders, todoPiles]
    .flatMap((find) => find(measures)).sort((a, b) => b.severity - a.severity);
  const byPath = [...Map.groupBy(findings, ({ path }) => path).values()];
  // Paths that differ only in case, or only past the end of a title, would make two titles the same.
  const byTitle = Map.groupBy(byPath, (group) => foldedTitle(clip(group[0]!.title, MAX_TITLE)));
  return [...byTitle.values()].map((alike) => alike[0]!).map((group, index) => {
    const { title, estimate, summary, why, criteria, pointers } = group[0]!;
    const outOfScope = "New behaviour, changes to the public interface, and tidying elsewhere.";
    const also = group.slice(1, 6).map((other) => `Also measured here: ${other.summary}`);
    const body = proposalBody({ summary, why, criteria, pointers: [...pointers, ...also], outOfScope });
    return { id: `h${index + 1}`, title: clip(title, MAX_TITLE), body, estimate, blockedBy: [] };
  });
}

function longFunctions({ longFunctions, norms: { functionLines: norm } }: Measures): Finding[] {
  return longFunctions.map((found) => ({
    path: found.path,
    severity: found.lines / norm.limit,
    title: `refactor: break up ${found.name || "the longest function"} in ${found.path}`,
    summary: `${named(found)} has ${found.lines} lines of logic of its own.`,
    why: `${compared(found.lines, norm, "function")} Nobody can hold it in mind, or test one step of it alone.`,
    criteria: [`Its steps are functions with telling names, none over ${norm.limit} lines.`, UNCHANGED],
    pointers: [place(found)],
    estimate: found.lines > 3 * norm.limit ? "L" : "M",
  }));
}

function deepNesting({ deepNesting, norms: { nesting: norm } }: Measures): Finding[] {
  return deepNesting.map((found) => ({
    path: found.path,
    severity: (found.depth / norm.limit) ** 2,
    title: `refactor: flatten ${found.name || "the deepest function"} in ${found.path}`,
    summary: `${named(found)} nests conditions and loops ${found.depth} deep.`,
    why:
      `The median function here nests ${norm.median} deep. Each level is one more thing to know at every line in it.`,
    criteria: ["Early returns or helpers leave no function of it nested more than 4 deep.", UNCHANGED],
    pointers: [`${place(found)}, deepest at line ${found.deepest}`],
    estimate: "S",
  }));
}

function duplication({ duplicates }: Measures): Finding[] {
  const total = (blocks: Duplicate[]): number => blocks.reduce((sum, { lines }) => sum + lines, 0);
  const pairs = [...Map.groupBy(duplicates, ({ original, copy }) => `${original.path}\0${copy.path}`).values()];
  const worthSharing = pairs.filter((blocks) => total(blocks) >= MIN_DUPLICATED).flat();
  return [...Map.groupBy(worthSharing, ({ original }) => original.path)].map(([path, blocks]) => {
    const others = new Set(blocks.map(({ copy }) => copy.path).filter((other) => other !== path));
    return {
      path,
      severity: Math.sqrt(total(blocks) / MIN_DUPLICATED),
      title: `refactor: share the code duplicated from ${path}`,
      summary: `${total(blocks)} lines of ${codeSpan(path)} are repeated in ${filesNamed([...others])}, ` +
        `in ${count(blocks.length, "block")}.`,
      why: "The copies are the same line for line. A fix to one of them will miss the others.",
      criteria: ["Each block listed below exists once, and every former copy uses it.", UNCHANGED],
      pointers: blocks.slice(0, 12).map(({ original, copy }) => `${place(original)} and ${place(copy)}`),
      estimate: total(blocks) > 60 ? "M" : "S",
    };
  });
}

function longFiles({ longFiles, norms: { fileLines: norm } }: Measures): Finding[] {
  return longFiles.map(({ path, lines, functions }) => ({
    path,
    severity: lines / norm.limit,
    title: `refactor: split ${path}`,
    summary: `${codeSpan(path)} has ${lines} lines of logic, in ${count(functions, "function")}.`,
    why: `${compared(lines, norm, "file")} It is slow to find one's way in, and unrelated changes meet there.`,
    criteria: [
      `It is split by job into files named for what they do, none over ${norm.limit} lines of code.`,
      "Code is moved, not rewritten.",
      UNCHANGED,
    ],
    pointers: [codeSpan(path)],
    estimate: lines > 3 * norm.limit ? "L" : "M",
  }));
}

function fullFolders({ fullFolders, norms: { folderFiles: norm } }: Measures): Finding[] {
  return fullFolders.filter(({ path }) => !path.endsWith("s/") || GRAB_BAG.test(path)).map(({ path, files }) => ({
    path,
    severity: files / norm.limit,
    title: `refactor: group the files in ${path === "./" ? "the root folder" : path}`,
    summary: `${codeSpan(path)} holds ${files} source files side by side, not counting tests.`,
    why: `The median folder here holds ${norm.median}. The listing no longer shows what belongs together.`,
    criteria: [`The files are grouped by concern, with at most ${norm.limit} in a folder.`, UNCHANGED],
    pointers: [codeSpan(path)],
    estimate: "M",
  }));
}

function todoPiles({ todoPiles, norms: { fileTodos: norm } }: Measures): Finding[] {
  return todoPiles.map(({ path, count, first }) => ({
    path,
    severity: Math.sqrt(count / norm.limit),
    title: `chore: settle the TODOs in ${path}`,
    summary: `${codeSpan(path)} has ${count} TODO, FIXME, HACK or XXX comments.`,
    why: `The median file here has ${norm.median}. In a pile, the one that matters goes unseen.`,
    criteria: [
      "Each one that is small is done, and each one that is out of date is deleted.",
      "The pull request lists those that remain, with what each one needs.",
    ],
    pointers: first.map(({ line, text }) => `${codeSpan(`${path}:${line}`)}: ${codeSpan(clip(text, 120))}`),
    estimate: "M",
  }));
}

function named({ name, path, from }: Span & { name: string }): string {
  return `${name ? codeSpan(name) : `The function at line ${from}`} in ${codeSpan(path)}`;
}

function filesNamed(others: readonly string[]): string {
  if (others.length === 0) return "the same file";
  return others.length === 1 ? codeSpan(others[0]!) : "other files";
}

function place({ path, from, to }: Span): string {
  return codeSpan(`${path}:${from}-${to}`);
}

function compared(lines: number, { median }: Norm, what: string): string {
  return `That is ${Math.round(lines / Math.max(1, median))} times the median ${what} here, which has ${median}.`;
}
